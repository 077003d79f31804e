import fs from 'node:fs/promises'
import { z } from 'zod'
import { formatOf } from '#shared/file-formats.ts'
import type { StepContext } from '#shared/run/context.ts'
import { clipped, counted } from '#shared/wording.ts'
import { decode } from '../../workspace/files.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { listFiles } from '../list-files.ts'
import { readBytes, readFile } from '../read-file.ts'
import { saveFile } from '../save-file.ts'
import { defineTool, offset, pageOf } from './define.ts'

const MOST_MATCHES = 200
const LARGEST_SEARCHED = 5 * 1024 * 1024

const path = z.string().describe('From the top of the workspace.')
const glob = z.string().default('**/*').describe('Such as notes/**/*.md.')

export const readFileTool = defineTool(
  'read_file',
  'Gives the text of a file in the workspace: also of a PDF or a Word document, and of a picture by OCR.',
  { path, offset },
  async (context, input) => {
    const as = formatOf(input.path) === 'picture' ? 'text' : undefined
    return pageOf((await readFile(context, { path: input.path, as })).text, input.offset)
  },
)

export const listFilesTool = defineTool(
  'list_files',
  'Lists the workspace’s files that match a glob.',
  { path: glob },
  async (context, input) => (await listFiles(context, input)).text || 'No file matches.',
)

export const writeFileTool = defineTool(
  'write_file',
  'Writes a whole file in the workspace, or adds to its end.',
  { path, content: z.string(), append: z.boolean().optional() },
  async (context, { content, ...settings }) => {
    await saveFile(context.withInput(content), settings)
    return `Wrote ${counted(content.length, 'character')} to ${settings.path}.`
  },
)

/** Undefined for a file that is not text, is too large, or may not be read. */
async function searchableText(context: StepContext, name: string): Promise<string | undefined> {
  try {
    const { file, ...place } = fileInWorkspace(context.workspace, name)
    await context.permit({ kind: 'read', ...place })
    if ((await fs.stat(file)).size > LARGEST_SEARCHED) return undefined
    return decode(await readBytes(file, name, context.signal))
  } catch (error) {
    if (!(error instanceof Error) || context.isVetoed || context.signal.aborted) throw error
    return undefined
  }
}

export const searchFilesTool = defineTool(
  'search_files',
  'Finds the lines of the workspace’s files that hold a text, in any letter case.',
  { query: z.string().min(1).describe('Plain text, not a pattern.'), path: glob },
  async (context, input) => {
    const query = input.query.toLowerCase()
    const matches: string[] = []
    let passedOver = 0
    for (const name of (await listFiles(context, { path: input.path })).data as string[]) {
      const text = await searchableText(context, name)
      if (text === undefined) passedOver += 1
      for (const [index, line] of (text?.split('\n') ?? []).entries()) {
        const at = line.toLowerCase().indexOf(query)
        if (at < 0) continue
        if (matches.length === MOST_MATCHES) return `${matches.join('\n')}\n(There are more. Narrow the search.)`
        matches.push(`${name}:${index + 1}: ${clipped(line.slice(Math.max(0, at - 100)).trim(), 240).toWellFormed()}`)
      }
    }
    const rest = passedOver > 0 ? `\n(${counted(passedOver, 'file')} could not be searched.)` : ''
    return `${matches.join('\n') || 'No line matches.'}${rest}`
  },
)
