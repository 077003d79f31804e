import path from 'node:path'
import type { SeenFile } from '#shared/triggers/records.ts'
import type { TriggerContext } from '../context.ts'
import type { Period } from '../define.ts'
import { digestOfFile, looksTheSame, type ScannedFile, scanFiles } from './file-scan.ts'

// How the files that a trigger watches differ from what it has dealt with.

/** Some disks keep times to two seconds. */
const DISK_CLOCK_SLACK_MS = 2000

export type WatchContext = TriggerContext<{ glob: string }>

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
export async function findChanges({
  workspace,
  config: { glob },
  files,
  transaction,
}: WatchContext): Promise<FileChanges> {
  const finished = files.outputs().filter(({ isRunning }) => !isRunning)
  const found = await scanFiles(workspace, glob)
  let seen = files.all()
  if (renamesIn(seen, found).length > 0) {
    seen = transaction(() => {
      const renames = renamesIn(files.all(), found)
      for (const [from] of renames) files.forget(from)
      for (const [, to, file] of renames) files.see(to, file)
      return files.all()
    })
  }

  const outputs = Map.groupBy(files.outputs(), (output) => caseless(output.path))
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
    transaction(() => {
      for (const [file, written] of own) files.see(file, written)
      for (const output of finished) files.forgetOutput(output.key)
    })
  }
  return { found, seen: new Map([...seen, ...own]), fresh }
}

export function holdsTheSame(before: SeenFile | undefined, digest: string): boolean {
  return digest !== '' && before?.digest === digest
}

/** The files that a trigger which is off has not dealt with, of those that landed in the period. */
export async function backlogOf(context: WatchContext, { from, until }: Period): Promise<string[]> {
  const { fresh, seen } = await findChanges(context)
  const backlog: string[] = []
  for (const [file, { touched }] of fresh) {
    if (touched < from - DISK_CLOCK_SLACK_MS || touched >= until) continue
    const before = seen.get(file)
    if (!before || !holdsTheSame(before, await digestOfFile(path.join(context.workspace, file)))) backlog.push(file)
  }
  return backlog
}
