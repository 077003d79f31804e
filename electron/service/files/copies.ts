import fs from 'node:fs'
import path from 'node:path'
import type { OpenFile } from '#shared/files/access.ts'
import { homeFolder } from '../../workspace/home.ts'

const KEPT_MS = 86_400_000

const copiesFolder = (): string => path.join(homeFolder(), 'files', 'opened')

/** A copy under the file's own name, for another program. It is read-only, since a change to it would be lost. */
export async function copyToOpen({ path: stored, name }: OpenFile): Promise<string> {
  fs.mkdirSync(copiesFolder(), { recursive: true, mode: 0o700 })
  const copy = path.join(fs.mkdtempSync(copiesFolder() + path.sep), name)
  await fs.promises.copyFile(stored, copy, fs.constants.COPYFILE_FICLONE)
  markAsDownloaded(copy)
  fs.chmodSync(copy, 0o400)
  return copy
}

/** Windows then has Office open it in Protected View, and asks before it runs. */
export function markAsDownloaded(file: string): void {
  if (process.platform !== 'win32') return
  try {
    fs.writeFileSync(`${file}:Zone.Identifier`, '[ZoneTransfer]\r\nZoneId=3\r\n')
  } catch {
    // Only NTFS has such marks.
  }
}

export function removeOpenedCopies(): void {
  for (const name of fs.existsSync(copiesFolder()) ? fs.readdirSync(copiesFolder()) : []) {
    const folder = path.join(copiesFolder(), name)
    try {
      if (fs.statSync(folder).mtimeMs < Date.now() - KEPT_MS) fs.rmSync(folder, { recursive: true })
    } catch {
      // Another program still has it open.
    }
  }
}
