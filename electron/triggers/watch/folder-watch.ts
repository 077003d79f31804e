import fs from 'node:fs'
import path from 'node:path'
import { codeOf, present } from '#shared/errors.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerRow } from '../../store/triggers.ts'
import type { SeenFile } from '../../store/watched-files.ts'
import { isFolder } from '../../workspace/paths.ts'
import { type FileChanges, findChanges, holdsTheSame } from './file-changes.ts'
import { digestOfFile, folderOf, isAsScanned, looksTheSame, type ScannedFile } from './file-scan.ts'
import type { Launcher } from '../../service/triggers/launching.ts'

/** A file that has stayed the same for this long has finished being written, and one that has stayed away is gone. */
export const SETTLE_MS = 2000
export const RUNS_AT_ONCE = 4
/** Looking takes no more than a twentieth of the time, however many files there are. */
const REST_PER_LOOK = 20
const LONGEST_REST_MS = 30_000
const DIGESTS_PER_LOOK = 500

/** A file that cannot be reached for now, as on a failing network drive, is no new one when it is back. */
function isMissing(file: string): boolean {
  try {
    return fs.statSync(file, { throwIfNoEntry: false }) === undefined
  } catch (error) {
    return codeOf(error) === 'ENOTDIR'
  }
}

/**
 * Starts a run for each file that differs from what the trigger last dealt with. It looks, and does not listen: the
 * system's events are lost in sleep, in downtime, on network drives and when too many come at once.
 */
export class FolderWatch {
  readonly glob: string
  readonly #store: Store
  readonly #launcher: Launcher
  /** The files that are new or changed, and since when each has been as it is. */
  #fresh = new Map<string, ScannedFile & { since: number }>()
  /** Since when each file has been missing. Many programs remove a file to write it again. */
  #missing = new Map<string, number>()
  #ready: [file: string, scanned: ScannedFile][] = []
  #restsUntil = 0

  constructor(store: Store, launcher: Launcher, glob: string) {
    this.glob = glob
    this.#store = store
    this.#launcher = launcher
  }

  get hasBacklog(): boolean {
    return this.#ready.length > 0
  }

  async look(row: TriggerRow): Promise<void> {
    const began = performance.now()
    if (began < this.#restsUntil) return
    const files = await findChanges(this.#store, row, this.glob)
    const [before, now] = [this.#fresh, Date.now()]
    this.#fresh = new Map()
    for (const [file, scanned] of files.fresh) {
      const known = before.get(file)
      const isSteady = known && looksTheSame(known, scanned) && known.since <= now
      this.#fresh.set(file, isSteady ? known : { ...scanned, since: now })
    }
    this.#ready = [...this.#fresh]
      .filter(([, { since }]) => now - since >= SETTLE_MS)
      .sort(([, a], [, b]) => a.since - b.since)
    this.#forgetGone(row, files, now)
    this.#restsUntil = began + Math.min((performance.now() - began) * REST_PER_LOOK, LONGEST_REST_MS)
    await this.#addDigests(row, files)
  }

  /** While the whole folder is away, as on a drive that is unplugged, its files are not gone. */
  #forgetGone({ key, workspace }: TriggerRow, { seen, found }: FileChanges, now: number): void {
    const { database, watched } = this.#store
    const isGone = (file: string): boolean => !found.has(file) && isMissing(path.join(workspace, file))
    const missing = isFolder(path.join(workspace, folderOf(this.glob))) ? [...seen.keys()].filter(isGone) : []
    this.#missing = new Map(missing.map((file) => [file, this.#missing.get(file) ?? now]))
    const gone = [...this.#missing].filter(([, since]) => now - since >= SETTLE_MS)
    if (gone.length === 0) return
    database.write(() => {
      for (const [file] of gone) watched.forget(key, file)
    })
  }

  /** For the files that were noted as dealt with and not read. */
  async #addDigests({ key, workspace }: TriggerRow, { seen, found }: FileChanges): Promise<void> {
    const { database, watched } = this.#store
    const isUnread = (known: SeenFile | undefined, scanned: ScannedFile): boolean =>
      known?.digest === null && looksTheSame(known, scanned)
    for (const [file, scanned] of found
      .entries()
      .filter(([file, scanned]) => isUnread(seen.get(file), scanned))
      .take(DIGESTS_PER_LOOK)) {
      const place = path.join(workspace, file)
      const digest = await digestOfFile(place)
      database.write(() => {
        if (isAsScanned(place, scanned) && isUnread(watched.find(key, file), scanned))
          watched.see(key, file, { ...scanned, digest })
      })
    }
  }

  /** Starts as many of the files that are ready as there is room for. One that cannot start is offered again. */
  async startRuns(row: TriggerRow): Promise<void> {
    const { database, triggers, watched } = this.#store
    const hasRoom = (): boolean => triggers.countRunning(row) < RUNS_AT_ONCE
    while (this.hasBacklog && hasRoom()) {
      const [file, scanned] = present(this.#ready.shift())
      const place = path.join(row.workspace, file)
      // Firefox holds the name with an empty file while it downloads beside it.
      const isDue = (): boolean =>
        isAsScanned(place, scanned) &&
        !fs.existsSync(`${place}.part`) &&
        !looksTheSame(watched.find(row.key, file), scanned)
      if (!isDue()) continue
      const digest = await digestOfFile(place)
      const claim = (): boolean => {
        if (!isDue()) return false
        watched.see(row.key, file, { ...scanned, digest })
        return true
      }
      if (holdsTheSame(watched.find(row.key, file), digest)) database.write(claim)
      else
        await this.#launcher.launch(row, {
          input: file,
          digest: digest || undefined,
          claim: () => hasRoom() && claim(),
        })
    }
  }
}
