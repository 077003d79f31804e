import fs from 'node:fs'
import path from 'node:path'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { HISTORY_CALLS, HistoryUse } from '#shared/api/history.ts'
import type { Handlers } from '#shared/api.ts'
import { damagedFolder } from '../../store/damage.ts'
import type { Store } from '../../store/store.ts'
import { homeFolder } from '../../workspace/home.ts'
import { removeOldScratch } from '../../workspace/scratch.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'

const DAY_MS = 86_400_000
const WORK_MS = 25
/** Long enough for a process that is waiting to write to get its turn. */
const PAUSE_MS = 30

/** How long runs are kept, and the room that they take. */
export class History {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  use(): HistoryUse {
    const { database, retention, files } = this.#store
    const sizeOf = (file: string): number => fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0
    const damaged = damagedFolder(homeFolder())
    return {
      runs: retention.countRuns(),
      bytes: sizeOf(database.file) + sizeOf(`${database.file}-wal`) + files.bytes(),
      damaged: fs.existsSync(damaged) && fs.readdirSync(damaged).length > 0,
    }
  }

  countOlderThan(days: number): number {
    return this.#store.retention.countExpired(Date.now() - days * DAY_MS)
  }

  /** Removes the runs that the settings no longer keep, and gives their number. Settings that do not parse keep all. */
  async prune(): Promise<number> {
    const { database, retention } = this.#store
    const removeSome = (): number => {
      const days = settingsOrDefaults().history.keep_days
      return days && database.isOpen ? retention.removeSome(Date.now() - days * DAY_MS, WORK_MS) : 0
    }
    let removed = 0
    for (let some = removeSome(); some > 0; some = removeSome()) {
      removed += some
      await sleep(PAUSE_MS)
    }
    while (removed > 0 && database.isOpen && retention.shrink()) await sleep(PAUSE_MS)
    for (const sweep = this.#store.files.sweep(); database.isOpen && !sweep.next().done; ) await nextTurn()
    removeOldScratch()
    return removed
  }

  /** Where this very process moved a damaged database to as it started. */
  get setAsideIn(): string | undefined {
    return this.#store.setAside && path.dirname(this.#store.setAside)
  }

  /** The folder that a damaged database was moved to, until the person has been told. */
  untoldDamage(): string | null {
    const file = this.#store.appState.get('setAside')
    return file ? path.dirname(file) : null
  }

  damageWasTold(): void {
    this.#store.appState.set('setAside', null)
  }
}

export function historyCalls(history: History): Handlers<keyof typeof HISTORY_CALLS> {
  return {
    'history.use': () => history.use(),
    'history.countOlderThan': ({ days }) => history.countOlderThan(days),
    'history.prune': () => history.prune(),
    'history.untoldDamage': () => history.untoldDamage(),
    'history.damageWasTold': () => history.damageWasTold(),
  }
}
