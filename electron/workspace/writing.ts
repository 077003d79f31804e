import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { moveSync } from './moving.ts'
import { realPath } from './paths.ts'

// Each write is whole or changes nothing. They are not async, so that they can be part of a transaction.

/** Runs `write` once the file's folder is there, and takes the folders that it made away again if that fails. */
function inFolder(file: string, write: () => void): void {
  const made = fs.mkdirSync(path.dirname(file), { recursive: true })
  try {
    write()
  } catch (error) {
    for (let folder = path.dirname(file); made && folder.length >= made.length; folder = path.dirname(folder))
      if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder)
    throw error
  }
}

/** Undefined if there is none. Fails for a folder, and for a pipe or a device, which might never answer. */
export function ordinaryFile(file: string): fs.Stats | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false })
  if (stats && !stats.isFile()) throw new Error(`it is ${stats.isDirectory() ? 'a folder' : 'no ordinary file'}`)
  return stats
}

/** Fails with EEXIST if the name is taken. */
export function createWhole(file: string, content: string | Uint8Array, mode?: number): void {
  inFolder(file, () => {
    const descriptor = fs.openSync(file, 'wx', mode)
    try {
      try {
        // Unlike one call of `write`, this goes on after a short write, and so hears that the disk is full.
        fs.writeFileSync(descriptor, content, { flush: true })
      } finally {
        fs.closeSync(descriptor)
      }
    } catch (error) {
      fs.rmSync(file, { force: true })
      throw error
    }
  })
}

/** The name under which a file is written before it takes its place. */
export function temporaryBeside(file: string, id: string): string {
  return path.join(path.dirname(file), `.stepwell-${id}.tmp`)
}

/** A reader, or a crash, finds either the whole old file or the whole new one, which keeps the old one's permissions. */
export function writeWhole(
  target: string,
  content: string | Uint8Array,
  { mode, id = randomUUID() }: { mode?: number; id?: string } = {},
): void {
  const file = realPath(target)
  const old = ordinaryFile(file)
  // A rename would replace a read-only file too.
  if (old) fs.accessSync(file, fs.constants.W_OK)
  const temporary = temporaryBeside(file, id)
  inFolder(file, () => {
    createWhole(temporary, content, mode ?? old?.mode)
    try {
      if (old && process.getuid?.() === 0) fs.chownSync(temporary, old.uid, old.gid)
      if (old) fs.chmodSync(temporary, mode ?? old.mode)
      moveSync(temporary, file)
    } finally {
      fs.rmSync(temporary, { force: true })
    }
  })
}

/**
 * As `writeWhole`, for a file too large to hold. It waits while it copies, so `beforeRename` has the last word.
 * Folders that it made stay if it fails.
 */
export async function copyWhole(target: string, source: string, id: string, beforeRename?: () => void): Promise<void> {
  const file = realPath(target)
  const old = ordinaryFile(file)
  if (old) fs.accessSync(file, fs.constants.W_OK)
  const temporary = temporaryBeside(file, id)
  createWhole(temporary, '')
  try {
    // A copy gets the permissions of its source.
    const { mode } = old ?? fs.statSync(temporary)
    await fs.promises.copyFile(source, temporary, fs.constants.COPYFILE_FICLONE)
    const handle = await fs.promises.open(temporary, 'r+')
    await handle.sync().finally(() => handle.close())
    if (old && process.getuid?.() === 0) fs.chownSync(temporary, old.uid, old.gid)
    fs.chmodSync(temporary, mode)
    beforeRename?.()
    moveSync(temporary, file)
  } finally {
    fs.rmSync(temporary, { force: true })
  }
}

/** With `flush`, what was added survives a power cut. */
export function appendWhole(
  file: string,
  content: string | Uint8Array,
  options: { mode?: number; flush?: true },
): void {
  const old = ordinaryFile(file)
  inFolder(file, () => {
    try {
      fs.appendFileSync(file, content, options)
    } catch (error) {
      if (!old) fs.rmSync(file, { force: true })
      else if (fs.statSync(file).size > old.size) fs.truncateSync(file, old.size)
      throw error
    }
  })
}
