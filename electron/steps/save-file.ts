import { existsSync } from 'node:fs'
import fs from 'node:fs/promises'
import { Refusal } from '#shared/errors.ts'
import { fileFormats, formatOf, knownFormat } from '#shared/file-formats.ts'
import type { OpenFile } from '#shared/files/access.ts'
import { fileOf, filesInText } from '#shared/files/record.ts'
import { lineDiff } from '#shared/line-diff.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Detail } from '#shared/run/events.ts'
import { LARGEST_COMPARED } from '#shared/run/saves.ts'
import { toValue } from '#shared/value.ts'
import { counted } from '#shared/wording.ts'
import type { Save } from '../connectors/saving/save.ts'
import { decode } from '../workspace/files.ts'
import { fileInWorkspace, isFolder } from '../workspace/paths.ts'
import { versionOnDisk } from '../workspace/versions.ts'
import type { Executor } from './executor.ts'

export const saveFile: Executor<'save_file'> = async (context, { path, sheet, append }) => {
  const { input, signal, workspace, saveLog: log } = context
  const { file, ...place } = fileInWorkspace(workspace, path)
  const { target } = place
  const saving = await import('../connectors/saving/saving.ts')
  const name = path.trim()
  const source = await fileToSave(context, name, append)
  const rows = ['csv', 'workbook'].includes(formatOf(name)) ? context.rowsWithFailures : undefined
  const save: Save = {
    file,
    name,
    value: rows ? toValue(rows) : input,
    source,
    sheet: sheet?.trim() || undefined,
    signal,
    log,
    mayKeep: (bytes) => context.mayKeep(bytes),
    tell: (notice) => context.note('sheet', 'notice', notice),
  }
  if (save.sheet) refuseSheet(save)
  if (!append) await refuseEmptying(context, save)

  await context.permit({ kind: 'write', ...place }, async () => {
    const cells = !source && formatOf(name) === 'workbook' ? await saving.sheetToSave(save, append) : undefined
    const text = cells?.after ?? (source ? input.text : await saving.textToSave(save, append))
    if (append) return [{ label: cells?.notice ? `A new sheet, "${save.sheet}"` : 'What is added to its end', text }]
    if (context.fileView(target).seen === undefined)
      context.noteFile({ did: 'shown', target, version: await versionOnDisk(file) })
    if (source) return [{ label: existsSync(file) ? 'The whole file is replaced by this' : 'A new file', text }]
    if (cells && existsSync(file))
      return [{ label: 'The change to the sheet', text: lineDiff(cells.before, text), format: 'diff' }]
    return [await describeWrite(file, text)]
  })

  const write = async (id: string): Promise<null> => {
    if (!isFolder(workspace)) throw new Refusal(`${save.name} is not saved, since the workspace’s folder has gone.`)
    if (append) context.noteFile({ did: 'appended', target, ...(await saving.appendToFile(save, id)) })
    else {
      // Items may each have a sheet of their own in one workbook.
      const part = save.sheet ? `${target}/${save.sheet.toLowerCase()}` : target
      await saving.replaceFile(save, id, {
        view: () => ({ ...context.fileView(target), savedByItem: context.fileView(part).savedByItem }),
        saved(version) {
          for (const one of new Set([target, part])) context.noteFile({ did: 'replaced', target: one, version })
        },
      })
    }
    return null
  }
  const action = append ? `Adding to the end of ${path}` : `Saving ${path}`
  const inTurn = (id: string): Promise<null> =>
    log.inTurn?.({ target, file, isAppend: Boolean(append) }, signal, () => write(id)) ?? write(id)
  await context.recordSave('write', action, inTurn, (id) => saving.outcomeOf(save, id))
  return input
}

/** Undefined where the input is text or data. */
async function fileToSave({ input, files }: StepContext, name: string, append = false): Promise<OpenFile | undefined> {
  const [record, wanted] = [fileOf(input), knownFormat(name)]
  if (!record) {
    // In a text or a table, a file's record is data like any other.
    const inside = wanted && fileFormats[wanted].saves ? [] : filesInText(input.text).filter(files.has)
    if (inside.length === 0) return undefined
    throw new Refusal(
      `${name} can be only one file, but the step’s input has ${counted(inside.length, 'file')} inside it. Pick one with "input", or repeat the step for each.`,
    )
  }
  const source = await files.open(record)
  if (append)
    throw new Refusal(
      `${source.name} is a file, which cannot be added to the end of ${name}. Put a Parse step before this one to get its text or its rows.`,
    )
  const given = formatOf(source.name, source.type)
  if (
    wanted &&
    wanted !== given &&
    knownFormat(source.name, source.type) &&
    !(fileFormats[wanted].isText && fileFormats[given].isText)
  )
    throw new Refusal(
      `${name} would not open, since it would hold the bytes of ${source.name}. Keep that file’s extension, or put a Parse step before this one to get its text or its rows.`,
    )
  return source
}

function refuseSheet({ name, source }: Save): void {
  if (formatOf(name) !== 'workbook')
    throw new Refusal(`${name} has no sheets. Name a .xlsx file, or leave "sheet" out.`)
  if (source)
    throw new Refusal(
      `${source.name} is a file, which cannot be one sheet of ${name}. Put a Parse step before this one to get its rows.`,
    )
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
