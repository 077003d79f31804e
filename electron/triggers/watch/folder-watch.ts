import fs from 'node:fs'
import path from 'node:path'
import { codeOf, present } from '#shared/errors.ts'
import type { SeenFile } from '#shared/triggers/records.ts'
import { isFolder } from '../../workspace/paths.ts'
import type { TriggerEvent } from '../context.ts'
import { type FileChanges, findChanges, holdsTheSame, type WatchContext } from './file-changes.ts'
import { digestOfFile, folderOf, isAsScanned, looksTheSame, type ScannedFile } from './file-scan.ts'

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
 * Finds each file that differs from what the trigger last dealt with. It looks, and does not listen: the
 * system's events are lost in sleep, in downtime, on network drives and when too many come at once.
 */
export class FolderWatch {
  /** The files that are new or changed, and since when each has been as it is. */
  #fresh = new Map<string, ScannedFile & { since: number }>()
  /** Since when each file has been missing. Many programs remove a file to write it again. */
  #missing = new Map<string, number>()
  #ready: [file: string, scanned: ScannedFile][] = []
  #restsUntil = 0

  get hasReady(): boolean {
    return this.#ready.length > 0
  }

  async look(context: WatchContext): Promise<void> {
    const began = performance.now()
    if (began < this.#restsUntil) return
    const changes = await findChanges(context)
    const [before, now] = [this.#fresh, Date.now()]
    this.#fresh = new Map()
    for (const [file, scanned] of changes.fresh) {
      const known = before.get(file)
      const isSteady = known && looksTheSame(known, scanned) && known.since <= now
      this.#fresh.set(file, isSteady ? known : { ...scanned, since: now })
    }
    this.#ready = [...this.#fresh]
      .filter(([, { since }]) => now - since >= SETTLE_MS)
      .sort(([, a], [, b]) => a.since - b.since)
    this.#forgetGone(context, changes, now)
    this.#restsUntil = began + Math.min((performance.now() - began) * REST_PER_LOOK, LONGEST_REST_MS)
    await this.#addDigests(context, changes)
  }

  /** While the whole folder is away, as on a drive that is unplugged, its files are not gone. */
  #forgetGone(
    { workspace, config, files, transaction }: WatchContext,
    { seen, found }: FileChanges,
    now: number,
  ): void {
    const isGone = (file: string): boolean => !found.has(file) && isMissing(path.join(workspace, file))
    const missing = isFolder(path.join(workspace, folderOf(config.glob))) ? [...seen.keys()].filter(isGone) : []
    this.#missing = new Map(missing.map((file) => [file, this.#missing.get(file) ?? now]))
    const gone = [...this.#missing].filter(([, since]) => now - since >= SETTLE_MS)
    if (gone.length === 0) return
    transaction(() => {
      for (const [file] of gone) files.forget(file)
    })
  }

  /** For the files that were noted as dealt with and not read. */
  async #addDigests({ workspace, files, transaction }: WatchContext, { seen, found }: FileChanges): Promise<void> {
    const isUnread = (known: SeenFile | undefined, scanned: ScannedFile): boolean =>
      known?.digest === null && looksTheSame(known, scanned)
    for (const [file, scanned] of found
      .entries()
      .filter(([file, scanned]) => isUnread(seen.get(file), scanned))
      .take(DIGESTS_PER_LOOK)) {
      const place = path.join(workspace, file)
      const digest = await digestOfFile(place)
      transaction(() => {
        if (isAsScanned(place, scanned) && isUnread(files.find(file), scanned)) files.see(file, { ...scanned, digest })
      })
    }
  }

  /** As many of the files that are ready as there is room for. One that cannot start is offered again. */
  async *events({ workspace, files, countRunning, transaction }: WatchContext): AsyncIterable<TriggerEvent> {
    const hasRoom = (): boolean => countRunning() < RUNS_AT_ONCE
    while (this.hasReady && hasRoom()) {
      const [file, scanned] = present(this.#ready.shift())
      const place = path.join(workspace, file)
      // Firefox holds the name with an empty file while it downloads beside it.
      const isDue = (): boolean =>
        isAsScanned(place, scanned) && !fs.existsSync(`${place}.part`) && !looksTheSame(files.find(file), scanned)
      if (!isDue()) continue
      const digest = await digestOfFile(place)
      const claim = (): boolean => {
        if (!isDue()) return false
        files.see(file, { ...scanned, digest })
        return true
      }
      if (holdsTheSame(files.find(file), digest)) transaction(claim)
      else yield { input: file, digest: digest || undefined, claim: () => hasRoom() && claim() }
    }
  }
}
