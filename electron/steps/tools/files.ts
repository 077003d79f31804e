import { z } from 'zod'
import { formatOf } from '#shared/file-formats.ts'
import { USUAL_HITS } from '#shared/steps/search.ts'
import { counted } from '#shared/wording.ts'
import type { Hit, Line } from '../../connectors/search/finding.ts'
import { listFiles } from '../list-files.ts'
import { readFile } from '../read-file.ts'
import { saveFile } from '../save-file.ts'
import { passagesText, unreadText } from '../search.ts'
import { defineTool, offset, pageOf } from './define.ts'

const MOST_LINES = 200
const SHORT_PASSAGE = 80

const path = z.string().describe('From the top of the workspace.')
const glob = z.string().default('**/*').describe('Such as notes/**/*.md.')

export const readFileTool = defineTool(
  'read_file',
  'Gives the text of a file in the workspace: also of a PDF or a Word document, and of a picture by OCR.',
  { path, offset },
  async (context, input) => {
    const as = ['picture', 'workbook'].includes(formatOf(input.path)) ? 'text' : undefined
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

function lineText({ target, page, heading, line, text }: Line): string {
  const place = heading ? ` › ${heading}` : page === null ? `:${line}` : `, page ${page}`
  return `${target}${place}: ${text}`
}

export const searchFilesTool = defineTool(
  'search_files',
  'Searches the workspace’s files, also PDFs, Office documents and scans. Gives the lines that hold a text, in any letter case, and the passages that best answer it, each under the link to cite it with.',
  { query: z.string().min(1).describe('A question, words or plain text. Not a pattern.'), path: glob },
  async (context, input) => {
    const { searchDocuments } = await import('../searching.ts')
    const { lines, hits, unread } = await searchDocuments(context, {
      ...input,
      limit: USUAL_HITS,
      mostLines: MOST_LINES + 1,
    })
    const shown = lines.slice(0, MOST_LINES)
    const more = lines.length > MOST_LINES ? '\n(There are more. Narrow the search.)' : ''
    // Such a passage would add little to its line.
    const isShown = ({ target, text }: Hit): boolean =>
      text.length <= SHORT_PASSAGE && shown.some((line) => line.target === target && text.includes(line.text))
    const passages = passagesText(hits.filter((hit) => !isShown(hit)))
    const found = [shown.map(lineText).join('\n') + more, passages && `The best passages:\n\n${passages}`]
    return [found.some(Boolean) ? found : 'No line matches.', unreadText(unread)].flat().filter(Boolean).join('\n\n')
  },
)
