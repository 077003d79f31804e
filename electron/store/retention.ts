import { AppState } from './app-state.ts'
import type { Database } from './database.ts'
import { fileOf, isFresh, isLocal, isSuccess } from './runs.ts'

/** Notes which large values a packed record of a run refers to, so that each goes with the last run that needs it. */
export function noteLargeValues(database: Database, run: number, packed: string): string {
  if (packed.includes('"$large":[{')) {
    const sql = `INSERT OR IGNORE INTO large_uses SELECT ?, value ->> 'hash' FROM json_each(?, '$."$large"')`
    database.run(sql, run, packed)
  }
  return packed
}

/** A run that goes on from an earlier one reads that one's journal until it has ended. */
const STILL_REUSED = `SELECT coalesce(body ->> '$.reuses.run', '') FROM runs AS open JOIN events ON events.run = open.key
  WHERE open.status IN ('running', 'waiting') AND number = 0`

const TRIGGERS_LATEST = 'SELECT run FROM worker_runs WHERE key IN (SELECT max(key) FROM worker_runs GROUP BY worker)'

/**
 * A run that has not ended has no `ended`. A workflow's latest run stays, so no key is ever used twice, and so do
 * the successes that `run.last_success` reads. A conversation's turns stay for as long as it does.
 */
const EXPIRED = `FROM runs INDEXED BY runs_by_status
  WHERE status IN ('done', 'failed', 'stopped', 'rejected') AND ended < ?
    AND NOT EXISTS (SELECT 1 FROM chat_turns WHERE chat_turns.run = runs.id) AND EXISTS (
    SELECT 1 FROM runs AS later INDEXED BY runs_by_workflow
    WHERE later.workspace = runs.workspace AND later.workflow = runs.workflow AND later.key > runs.key
      AND ((${isSuccess('later')} AND ${isFresh('later')} AND ${isLocal('later')}) OR NOT (${isSuccess('runs')} AND ${isLocal('runs')}))
      AND ${fileOf('later')} IS ${fileOf('runs')})
    AND id NOT IN (${STILL_REUSED} UNION ALL ${TRIGGERS_LATEST})`

/** Going on from a run reads what its reruns did, so they go only after it. */
const HAS_NO_EARLIER = `NOT EXISTS (SELECT 1 FROM runs AS earlier WHERE earlier.id = runs.head ->> 'rerun_of')`

const PAGES_FREED_AT_ONCE = 2000

/** Takes old runs out of the database, a few at a time, since every other writer waits meanwhile. */
export class Retention {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  #number(sql: string, ...values: unknown[]): number {
    return Object.values(this.#database.get<Record<string, number>>(sql, ...values) ?? {})[0] ?? 0
  }

  countRuns(): number {
    return this.#number('SELECT count(*) FROM runs')
  }

  countExpired(endedBefore: number): number {
    return this.#number(`SELECT count(*) ${EXPIRED}`, endedBefore)
  }

  /** Gives how many it removed, which is 0 once none is left. */
  removeSome(endedBefore: number, forMs: number): number {
    const database = this.#database
    const expired = (): { key: number; workspace: string; ended: number; isCopy: 0 | 1 }[] =>
      database.all(
        `SELECT key, workspace, ended, NOT ${isLocal('runs')} AS isCopy ${EXPIRED} AND ${HAS_NO_EARLIER} LIMIT 500`,
        endedBefore,
      )
    if (expired().length === 0) return 0
    return database.write(() => {
      database.checkVersion()
      const until = performance.now() + forMs
      let removed = 0
      for (const { key, workspace, ended, isCopy } of expired()) {
        if (isCopy) this.#notePruned(workspace, ended)
        this.#remove(key)
        removed += 1
        if (performance.now() > until) break
      }
      database.run('DELETE FROM worker_runs WHERE NOT EXISTS (SELECT 1 FROM runs WHERE id = worker_runs.run)')
      return removed
    })
  }

  /** Whether or not it has ended. For a runner's working copy. */
  removeRun(id: string): void {
    const database = this.#database
    database.write(() => {
      const row = database.get<{ key: number }>('SELECT key FROM runs WHERE id = ?', id)
      if (!row) return
      for (const table of ['tasks', 'signals', 'streams']) database.run(`DELETE FROM ${table} WHERE run = ?`, row.key)
      this.#remove(row.key)
    })
  }

  /** The cluster still has the run, and a new copy of it must not add to the spend again. */
  #notePruned(workspace: string, ended: number): void {
    const appState = new AppState(this.#database)
    const pruned = appState.get('clusterPruned') ?? {}
    appState.set('clusterPruned', { ...pruned, [workspace]: Math.max(ended, pruned[workspace] ?? 0) })
  }

  #remove(run: number): void {
    const database = this.#database
    for (const { hash } of database.all<{ hash: string }>('DELETE FROM large_uses WHERE run = ? RETURNING hash', run)) {
      const sql = 'DELETE FROM large_values WHERE hash = ? AND NOT EXISTS (SELECT 1 FROM large_uses WHERE hash = ?)'
      database.run(sql, hash, hash)
    }
    database.run('DELETE FROM events WHERE run = ?', run)
    database.run('DELETE FROM runs WHERE key = ?', run)
  }

  /** Gives some of the emptied room back to the disk. False once there is no more to give. */
  shrink(): boolean {
    const before = this.#number('PRAGMA freelist_count')
    if (before > 0) this.#database.exec(`PRAGMA incremental_vacuum(${PAGES_FREED_AT_ONCE})`)
    if (this.#number('PRAGMA freelist_count') < before) return true
    this.#database.withoutWaiting(() => this.#database.exec('PRAGMA wal_checkpoint(TRUNCATE)'))
    return false
  }
}
