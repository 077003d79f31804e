import fs from 'node:fs/promises'
import { Refusal } from '#shared/errors.ts'
import { lineDiff } from '#shared/line-diff.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Detail } from '#shared/run/events.ts'
import type { Save } from '../connectors/saving/save.ts'
import { decode } from '../workspace/files.ts'
import { fileInWorkspace, isFolder } from '../workspace/paths.ts'
import { versionOnDisk } from '../workspace/versions.ts'
import type { Executor } from './executor.ts'

const LARGEST_COMPARED = 1024 * 1024

export const saveFile: Executor<'save_file'> = async (context, { path, append }) => {
  const { input, signal, workspace, saveLog: log } = context
  const { file, ...place } = fileInWorkspace(workspace, path)
  const { target } = place
  const saving = await import('../connectors/saving/saving.ts')
  const save: Save = { file, name: path.trim(), value: input, signal, log }
  if (!append) await refuseEmptying(context, save)

  await context.permit({ kind: 'write', ...place }, async () => {
    const text = await saving.textToSave(save, append)
    if (append) return [{ label: 'What is added to its end', text }]
    if (context.fileView(target).seen === undefined)
      context.noteFile({ did: 'shown', target, version: await versionOnDisk(file) })
    return [await describeWrite(file, text)]
  })

  const write = async (id: string): Promise<null> => {
    if (!isFolder(workspace)) throw new Refusal(`${save.name} is not saved, since the workspace’s folder has gone.`)
    if (append) context.noteFile({ did: 'appended', target, bytes: await saving.appendToFile(save, id) })
    else {
      await saving.replaceFile(save, id, {
        view: () => context.fileView(target),
        saved: (version) => context.noteFile({ did: 'replaced', target, version }),
      })
    }
    return null
  }
  const action = append ? `Adding to the end of ${path}` : `Saving ${path}`
  await context.recordSave('write', action, write, (id) => saving.outcomeOf(save, id))
  return input
}

async function refuseEmptying({ takesRunInput, input }: StepContext, { file, name }: Save): Promise<void> {
  if (!takesRunInput || input.text.trim() !== '') return
  const stats = await fs.stat(file).catch(() => undefined)
  if (stats?.isFile() && stats.size > input.text.length)
    throw new Refusal(
      `${name} would be emptied, since no link leads to this step and the run has no input. Link a step to it.`,
    )
}

async function describeWrite(file: string, text: string): Promise<Detail> {
  const stats = await fs.stat(file).catch(() => undefined)
  const isComparable = stats?.isFile() && stats.size <= LARGEST_COMPARED
  const before = stats ? (isComparable ? decode(await fs.readFile(file)) : undefined) : ''
  if (stats && before === text) return { label: 'The file holds this already', text }
  if (before === undefined) return { label: 'The whole file is replaced by this', text }
  return { label: stats ? 'The change' : 'A new file', text: lineDiff(before, text), format: 'diff' }
}
