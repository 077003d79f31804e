import { randomUUID } from 'node:crypto'
import { type BrowserWindow, dialog } from 'electron'
import { Refusal } from '#shared/errors.ts'
import type { OpenFile } from '#shared/files/access.ts'
import { isSafeToOpen } from '#shared/files/opening.ts'
import { copyToOpen, markAsDownloaded } from '../service/files/copies.ts'
import { fileFault } from '../workspace/files.ts'
import { copyWhole, writeWhole } from '../workspace/writing.ts'
import { openWithSystem } from './opening.ts'

export async function openFile(file: OpenFile): Promise<void> {
  if (!isSafeToOpen(file.name))
    throw new Refusal(
      `${file.name} is of a kind that can hold a program. If you trust it, save it and open it yourself.`,
    )
  await openWithSystem(await copyToOpen(file))
}

/** Gives where it went, or null if the person thought better of it. */
async function saveAs(
  name: string,
  caller: BrowserWindow | null,
  write: (target: string) => Promise<void>,
): Promise<string | null> {
  const options: Electron.SaveDialogOptions = { defaultPath: name, properties: ['showOverwriteConfirmation'] }
  const { filePath } = await (caller ? dialog.showSaveDialog(caller, options) : dialog.showSaveDialog(options))
  if (!filePath) return null
  await write(filePath).catch((error: unknown) => {
    throw new Refusal(`${filePath} cannot be written: ${fileFault(error)}.`)
  })
  return filePath
}

export async function saveFileAs(file: OpenFile, caller: BrowserWindow | null): Promise<string | null> {
  const saved = await saveAs(file.name, caller, (target) => copyWhole(target, file.path, randomUUID()))
  if (saved) markAsDownloaded(saved)
  return saved
}

/** Excel reads it as UTF-8 only after a byte-order mark. */
export function saveCsvAs(
  name: string,
  pieces: AsyncIterable<string>,
  caller: BrowserWindow | null,
): Promise<string | null> {
  return saveAs(name, caller, async (target) => writeWhole(target, `\uFEFF${(await Array.fromAsync(pieces)).join('')}`))
}
