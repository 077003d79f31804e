import fs from 'node:fs'
import path from 'node:path'
import { mediaType } from '#shared/files/media-types.ts'
import { type FileRecord, LARGEST_FILE, safeName, UNREAD } from '#shared/files/record.ts'
import type { RunStart } from '#shared/run/events.ts'
import { landedField } from '#shared/triggers/inputs.ts'
import { mayReadTrigger } from '#shared/triggers/needs.ts'
import type { StoredFiles } from '../../store/files.ts'
import { storeFromDisk } from '../files/files.ts'

export async function recordOf(workspace: string, place: string, digest = UNREAD): Promise<FileRecord> {
  const name = safeName(path.basename(place))
  const size = await fs.promises.stat(path.join(workspace, place)).then(
    (stats) => stats.size,
    () => 0,
  )
  return { $file: digest, name, type: await mediaType(name), size }
}

/** Most workflows go by the file's path, and a copy of it would only fill the disk. */
export function usesLanded({ workflow, workflows }: RunStart): boolean {
  return landedField(workflows[workflow]?.inputs) !== undefined || mayReadTrigger({ workflows })
}

/** False if these are no longer the bytes that landed. One that cannot be kept fails the step that opens it. */
export async function keepLanded(files: StoredFiles, start: RunStart, { $file, size }: FileRecord): Promise<boolean> {
  const [run, file] = [`run ${start.run}` as const, path.join(start.workspace, start.input)]
  if ($file !== UNREAD && size <= LARGEST_FILE)
    return fs.existsSync(file) && (await storeFromDisk(files.of(run), file)).$file === $file
  files.hold(run, $file)
  return true
}
