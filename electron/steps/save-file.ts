import fs from 'node:fs/promises'
import { structuredPatch } from 'diff'
import type { Detail } from '#shared/run/events.ts'
import { decode } from '../workspace/files.ts'
import { fileInWorkspace } from '../workspace/paths.ts'
import type { Executor } from './executor.ts'

const LARGEST_COMPARED = 1024 * 1024
const DIFF_TIME_MS = 200

export const saveFile: Executor<'save_file'> = async (context, { path, append }) => {
  const { input, signal } = context
  const { file, ...place } = fileInWorkspace(context.workspace, path)
  const { saveDocument, textToSave } = await import('../connectors/documents/save-document.ts')
  const save = { file, name: path.trim(), value: input, append }
  await context.permit({ kind: 'write', ...place }, async () => {
    const text = await textToSave(save, signal)
    return [append ? { label: 'What is added to its end', text } : await describeWrite(file, text)]
  })
  const write = (): Promise<null> => saveDocument(save, signal).then(() => null)
  await (append ? context.recordOnce('write', `Adding to the end of ${path}`, write) : context.record('write', write))
  return input
}

async function describeWrite(file: string, text: string): Promise<Detail> {
  const stats = await fs.stat(file).catch(() => undefined)
  const isComparable = stats?.isFile() && stats.size <= LARGEST_COMPARED
  const before = stats ? (isComparable ? decode(await fs.readFile(file)) : undefined) : ''
  if (stats && before === text) return { label: 'The file holds this already', text }

  const patch =
    before === undefined ? undefined : structuredPatch('', '', before, text, '', '', { timeout: DIFF_TIME_MS })
  if (!patch) return { label: stats ? 'The whole file is replaced by this' : 'A new file', text }
  const lines = patch.hunks.flatMap(({ newStart, lines }) => [...(stats ? [`@@ line ${newStart}`] : []), ...lines])
  return {
    label: stats ? 'The change' : 'A new file',
    text: lines.filter((line) => !line.startsWith('\\')).join('\n'),
    format: 'diff',
  }
}
