import fs from 'node:fs'
import path from 'node:path'
import type { RunFiles } from '#shared/files/access.ts'
import { mediaType } from '#shared/files/media-types.ts'
import { type FileRecord, LARGEST_FILE, safeName } from '#shared/files/record.ts'
import type { RunStart } from '#shared/run/events.ts'
import { landedField } from '#shared/triggers/inputs.ts'
import { storeFromDisk } from '../files/files.ts'

/** Stands for the bytes of a file that could not be read. */
const NO_DIGEST = '0'.repeat(64)

export async function recordOf(workspace: string, place: string, digest = NO_DIGEST): Promise<FileRecord> {
  const name = safeName(path.basename(place))
  const size = await fs.promises.stat(path.join(workspace, place)).then(
    (stats) => stats.size,
    () => 0,
  )
  return { $file: digest, name, type: await mediaType(name), size }
}

/** Most workflows go by the file's path, and a copy of it would only fill the disk. */
export function usesLanded({ workflow, workflows }: RunStart): boolean {
  return (
    landedField(workflows[workflow]?.inputs) !== undefined || /(\b|\\[nt])trigger\b/.test(JSON.stringify(workflows))
  )
}

/** False if these are no longer the bytes that landed. One that cannot be kept fails the step that opens it. */
export async function keepLanded(files: RunFiles, file: string, { $file, size }: FileRecord): Promise<boolean> {
  if ($file === NO_DIGEST || size > LARGEST_FILE) return true
  return fs.existsSync(file) && (await storeFromDisk(files, file)).$file === $file
}
