import { randomUUID } from 'node:crypto'
import { homedir } from 'node:os'
import path from 'node:path'
import { type BrowserWindow, dialog } from 'electron'
import { Refusal } from '#shared/errors.ts'
import type { OpenFile } from '#shared/files/access.ts'
import { isSafeToOpen } from '#shared/files/opening.ts'
import { copyToOpen, markAsDownloaded } from '../service/files/copies.ts'
import type { Service } from '../service/service.ts'
import { fileFault } from '../workspace/files.ts'
import { starterFolder } from '../workspace/home.ts'
import { isFolder, realPath } from '../workspace/paths.ts'
import { copyWhole, writeWhole } from '../workspace/writing.ts'
import { openWithSystem } from './opening.ts'

export async function openFile(file: OpenFile): Promise<void> {
  if (!isSafeToOpen(file.name))
    throw new Refusal(
      `${file.name} is of a kind that can hold a program. If you trust it, save it and open it yourself.`,
    )
  await openWithSystem(await copyToOpen(file))
}

// Left to itself, each of Electron's dialogs starts in Downloads every time.

/** It starts beside the person's latest workspace. The starter lies in Stepwell's own folder, and does not count. */
export async function askForWorkspace(
  { workspaces }: Service,
  caller: BrowserWindow | null,
): Promise<string | undefined> {
  const latest = workspaces.list().recent.find((folder) => folder !== realPath(starterFolder()))
  const options: Electron.OpenDialogOptions = {
    title: 'Open a folder as a workspace',
    defaultPath: latest ? path.dirname(latest) : homedir(),
    properties: ['openDirectory', 'createDirectory'],
  }
  return (await (caller ? dialog.showOpenDialog(caller, options) : dialog.showOpenDialog(options))).filePaths[0]
}

/** Gives where it went, or null if the person thought better of it. */
async function saveAs(
  { appState }: Service,
  name: string,
  caller: BrowserWindow | null,
  write: (target: string) => Promise<void>,
): Promise<string | null> {
  const folder = appState.get('saveFolder')
  const defaultPath = folder && isFolder(folder) ? path.join(folder, name) : name
  const options: Electron.SaveDialogOptions = { defaultPath, properties: ['showOverwriteConfirmation'] }
  const { filePath } = await (caller ? dialog.showSaveDialog(caller, options) : dialog.showSaveDialog(options))
  if (!filePath) return null
  await write(filePath).catch((error: unknown) => {
    throw new Refusal(`${filePath} cannot be written: ${fileFault(error)}.`)
  })
  appState.set('saveFolder', path.dirname(filePath))
  return filePath
}

export async function saveFileAs(
  service: Service,
  file: OpenFile,
  caller: BrowserWindow | null,
): Promise<string | null> {
  const saved = await saveAs(service, file.name, caller, (target) => copyWhole(target, file.path, randomUUID()))
  if (saved) markAsDownloaded(saved)
  return saved
}

/** Excel reads it as UTF-8 only after a byte-order mark. */
export function saveCsvAs(
  service: Service,
  name: string,
  pieces: AsyncIterable<string>,
  caller: BrowserWindow | null,
): Promise<string | null> {
  return saveAs(service, name, caller, async (target) =>
    writeWhole(target, `\uFEFF${(await Array.fromAsync(pieces)).join('')}`),
  )
}
