import fs from 'node:fs'
import path from 'node:path'
import { codeOf } from '#shared/errors.ts'
import type { Store } from '../../store/store.ts'
import type { WorkerRow } from '../../store/workers.ts'
import { fileInWorkspace, isFolder } from '../../workspace/paths.ts'
import type { Launcher } from './launching.ts'

/** A file that has stayed the same for this long has finished being written. */
export const SETTLE_MS = 2000
export const RUNS_AT_ONCE = 4
/** Looking takes no more than a twentieth of the time, however many files there are. */
const REST_PER_LOOK = 20
const LONGEST_REST_MS = 30_000
/** Some disks keep times to two seconds. */
const DISK_CLOCK_SLACK_MS = 2000
const STATS_AT_ONCE = 200

/** What browsers, editors and office programs write on the way to the real file. */
const UNFINISHED = /\.(part|partial|crdownload|download|tmp|swp)$|~$|(^|\/)~\$[^/]*$/i

interface Sighting {
  /** Leaves out what changes with the file's permissions or tags. */
  version: string
  touched: number
}

function sightingOf({ size, mtimeMs, ctimeMs }: fs.Stats): Sighting {
  return { version: `${size}:${mtimeMs}`, touched: ctimeMs }
}

/** The files that a glob matches, by their paths in the workspace. */
export async function lookAt(workspace: string, glob: string): Promise<Map<string, Sighting>> {
  const { listFiles } = await import('../../connectors/documents/list-files.ts')
  const pattern = !/[*?{[]/.test(glob) && isFolder(path.join(workspace, glob)) ? glob.replace(/[/\\]?$/, '/') : glob
  // Scanners and cameras write SCAN.PDF.
  const files = await listFiles(workspace, pattern, new AbortController().signal, [], { caseSensitiveMatch: false })
  const found = new Map<string, Sighting>()
  for (let from = 0; from < files.length; from += STATS_AT_ONCE) {
    const some = files
      .slice(from, from + STATS_AT_ONCE)
      .filter((file) => UNFINISHED.test(glob) || !UNFINISHED.test(file))
    const stats = await Promise.all(some.map((file) => fs.promises.stat(path.join(workspace, file)).catch(() => null)))
    for (const [index, file] of some.entries()) if (stats[index]?.isFile()) found.set(file, sightingOf(stats[index]))
  }
  return found
}

/** A file that cannot be reached for now, as on a failing network drive, is no new one when it is back. */
function isMissing(file: string): boolean {
  try {
    return fs.statSync(file, { throwIfNoEntry: false }) === undefined
  } catch (error) {
    return codeOf(error) === 'ENOTDIR'
  }
}

/** Makes the folder that a glob begins with, so that there is somewhere to drop a file. */
export function makeWatchedFolder(workspace: string, glob: string): void {
  const fixed = glob.replaceAll('\\', '/').replace(/[*?[{(].*/s, '')
  const folder = fixed.slice(0, fixed.lastIndexOf('/') + 1)
  try {
    fs.mkdirSync(path.dirname(fileInWorkspace(workspace, `${folder}any`).file), { recursive: true })
  } catch {
    // The watch is as good without it, and sees the folder when someone else makes it.
  }
}

const caseless = (file: string): string => file.normalize().toLowerCase()

/**
 * Starts a run for each file that differs from what the worker last dealt with. It looks, and does not listen: the
 * system's events are lost in sleep, in downtime, on network drives and when too many come at once.
 */
export class FolderWatch {
  readonly glob: string
  readonly #store: Store
  readonly #launcher: Launcher
  /** The files that are new or changed, and since when each has been as it is. */
  #fresh = new Map<string, { version: string; since: number }>()
  #ready: [file: string, version: string][] = []
  #restsUntil = 0

  constructor(store: Store, launcher: Launcher, glob: string) {
    this.glob = glob
    this.#store = store
    this.#launcher = launcher
  }

  get hasBacklog(): boolean {
    return this.#ready.length > 0
  }

  async look({ key, workspace }: WorkerRow): Promise<void> {
    const began = performance.now()
    if (began < this.#restsUntil) return
    const { database, watched } = this.#store
    const finished = watched.outputs(key).filter(({ isRunning }) => !isRunning)
    const found = await lookAt(workspace, this.glob)
    const [seen, now] = [watched.seen(key), Date.now()]
    const outputs = Map.groupBy(watched.outputs(key), (output) => caseless(output.path))

    const [before, own] = [this.#fresh, new Map<string, string>()]
    this.#fresh = new Map()
    for (const [file, { version, touched }] of found) {
      const writers = outputs.get(caseless(file)) ?? []
      if (seen.get(file) === version || writers.some(({ isRunning }) => isRunning)) continue
      if (writers.some(({ until }) => touched <= (until ?? 0) + DISK_CLOCK_SLACK_MS)) own.set(file, version)
      else {
        const known = before.get(file)
        this.#fresh.set(file, known?.version === version && known.since <= now ? known : { version, since: now })
      }
    }
    this.#ready = [...this.#fresh]
      .filter(([, { since }]) => now - since >= SETTLE_MS)
      .sort(([, a], [, b]) => a.since - b.since)
      .map(([file, { version }]) => [file, version])

    const isGone = (file: string): boolean => !found.has(file) && isMissing(path.join(workspace, file))
    const gone = isFolder(workspace) ? [...seen.keys()].filter(isGone) : []
    if (own.size + gone.length + finished.length > 0) {
      database.write(() => {
        for (const [file, version] of own) watched.see(key, file, version)
        for (const file of gone) watched.forget(key, file)
        for (const output of finished) watched.forgetOutput(output.key)
      })
    }
    this.#restsUntil = began + Math.min((performance.now() - began) * REST_PER_LOOK, LONGEST_REST_MS)
  }

  /** Starts as many of the files that are ready as there is room for. One that cannot start is offered again. */
  async startRuns(row: WorkerRow): Promise<void> {
    const { workers, watched } = this.#store
    const hasRoom = (): boolean => workers.countRunning(row) < RUNS_AT_ONCE
    while (this.hasBacklog && hasRoom()) {
      const [file = '', version = ''] = this.#ready.shift() ?? []
      const place = path.join(row.workspace, file)
      const isAsSeen = (): boolean => {
        const stats = fs.statSync(place, { throwIfNoEntry: false })
        // Firefox holds the name with an empty file while it downloads beside it.
        return stats !== undefined && sightingOf(stats).version === version && !fs.existsSync(`${place}.part`)
      }
      if (isAsSeen())
        await this.#launcher.launch(row, {
          input: file,
          claim: () => hasRoom() && isAsSeen() && watched.see(row.key, file, version),
        })
    }
  }
}
