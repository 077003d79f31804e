import path from 'node:path'
import { triggerPath } from '#shared/triggers/file.ts'
import type { Store } from '../../store/store.ts'
import type { Approved, TriggerRow } from '../../store/triggers.ts'
import type { SeenFile } from '../../store/watched-files.ts'
import { digestsOf } from '../../service/triggers/dependencies.ts'
import { digestOfFile, looksTheSame, type ScannedFile, scanFiles } from './file-scan.ts'

// How the files that a trigger watches differ from what it has dealt with.

/** Some disks keep times to two seconds. */
const DISK_CLOCK_SLACK_MS = 2000

export interface FileChanges {
  found: Map<string, ScannedFile>
  seen: Map<string, SeenFile>
  /** Those that are new, or whose size or time has changed. Their bytes may yet be the same. */
  fresh: Map<string, ScannedFile>
}

const caseless = (file: string): string => file.normalize().toLowerCase()

/** Where the disk tells no identities, a file that has gone is known by its size and time. */
function renamesIn(
  seen: FileChanges['seen'],
  found: FileChanges['found'],
): [from: string, to: string, file: SeenFile][] {
  const isAt = (place: string, { identity }: SeenFile): boolean =>
    found.has(place) && (identity === null || identity === found.get(place)?.identity)
  const left = Map.groupBy(
    seen.entries().filter(([place, file]) => !isAt(place, file)),
    ([, { identity, version }]) => identity ?? `version ${version}`,
  )
  if (left.size === 0) return []
  return [...found].flatMap(([to, scanned]) => {
    if (looksTheSame(seen.get(to), scanned)) return []
    const { identity, version } = scanned
    const [from, file] = (left.get(identity ?? '') ?? left.get(`version ${version}`))?.shift() ?? []
    if (from === undefined || !file) return []
    // Two files may have one size and time, so the bytes decide where they are known.
    return [[from, to, file.identity === null && file.digest ? { ...file, version: '' } : file]]
  })
}

/** A file that was renamed, or that the trigger's own runs wrote, is noted as dealt with. */
export async function findChanges(
  { database, watched }: Store,
  { key, workspace }: TriggerRow,
  glob: string,
): Promise<FileChanges> {
  const finished = watched.outputs(key).filter(({ isRunning }) => !isRunning)
  const found = await scanFiles(workspace, glob)
  let seen = watched.seen(key)
  if (renamesIn(seen, found).length > 0) {
    seen = database.write(() => {
      const renames = renamesIn(watched.seen(key), found)
      for (const [from] of renames) watched.forget(key, from)
      for (const [, to, file] of renames) watched.see(key, to, file)
      return watched.seen(key)
    })
  }

  const outputs = Map.groupBy(watched.outputs(key), (output) => caseless(output.path))
  const [fresh, own] = [new Map<string, ScannedFile>(), new Map<string, SeenFile>()]
  for (const [file, scanned] of found) {
    if (looksTheSame(seen.get(file), scanned)) continue
    const writers = outputs.get(caseless(file)) ?? []
    if (writers.some(({ isRunning }) => isRunning)) continue
    if (writers.some(({ until }) => scanned.touched <= (until ?? 0) + DISK_CLOCK_SLACK_MS))
      own.set(file, { ...scanned, digest: null })
    else fresh.set(file, scanned)
  }
  if (own.size + finished.length > 0) {
    database.write(() => {
      for (const [file, written] of own) watched.see(key, file, written)
      for (const output of finished) watched.forgetOutput(output.key)
    })
  }
  return { found, seen: new Map([...seen, ...own]), fresh }
}

export function holdsTheSame(before: SeenFile | undefined, digest: string): boolean {
  return digest !== '' && before?.digest === digest
}

/**
 * The files that a trigger which is off has not dealt with, though nobody chose to pass them over: all of them if
 * Stepwell switched it off, and those that had landed by then if its user did.
 */
export async function backlogOf(store: Store, row: TriggerRow, glob: string): Promise<string[]> {
  const { fresh, seen } = await findChanges(store, row, glob)
  const place = triggerPath(row.name)
  const isEdited = !(JSON.parse(row.approved) as Approved)[place]?.includes(digestsOf(row)[place] ?? '')
  // An edit may have widened the glob, which does not reach back to before the trigger was on.
  const from = isEdited ? row.since - DISK_CLOCK_SLACK_MS : 0
  const until = row.notice === null ? (row.noticed ?? 0) : Number.POSITIVE_INFINITY
  const backlog: string[] = []
  for (const [file, { touched }] of fresh) {
    if (touched < from || touched >= until) continue
    const before = seen.get(file)
    if (!before || !holdsTheSame(before, await digestOfFile(path.join(row.workspace, file)))) backlog.push(file)
  }
  return backlog
}
