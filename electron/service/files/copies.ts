import fs from 'node:fs'
import path from 'node:path'
import type { OpenFile } from '#shared/files/access.ts'
import { scratchFolder } from '../../workspace/scratch.ts'

/** A copy under the file's own name, for another program. It is read-only, since a change to it would be lost. */
export async function copyToOpen({ path: stored, name }: OpenFile): Promise<string> {
  const copy = path.join(scratchFolder(), name)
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
