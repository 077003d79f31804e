import { present } from '#shared/errors.ts'
import type { RunStart, RunStatus } from '#shared/run/events.ts'
import type { Miss } from '#shared/triggers/records.ts'
import type { Database } from './database.ts'
import { isSuccess } from './runs.ts'

const MOST_KEPT = 20

export interface TriggerId {
  workspace: string
  name: string
}

/** For each file that a trigger depends on, its digest as it was approved, and then any that the app has since saved. */
export type Approved = Record<string, string[]>

/** A trigger has none until it is first switched on. */
export interface TriggerRow extends TriggerId {
  key: number
  enabled: 0 | 1
  approved: string
  /** Its schedule has been seen to up to this moment. */
  since: number
  notice: string | null
  /** When it was switched off. */
  noticed: number | null
}

/** A kind's state is a row of the table of named values, so a new kind needs no table. */
const stateName = (key: number): string => `trigger:${key}`

/** Keeps the time of a trigger's success. A run with pins, or of only some steps, has not done the trigger's job. */
export function noteSuccess(
  database: Database,
  run: number,
  { worker, forWorker = worker?.name, facts }: RunStart,
): void {
  if (forWorker === undefined) return
  const sql = `INSERT INTO worker_successes SELECT workers.key, workflow, ? FROM runs JOIN workers USING (workspace)
    WHERE runs.key = ? AND name = ? AND ${isSuccess('runs')}
    ON CONFLICT DO UPDATE SET started = max(started, excluded.started)`
  database.run(sql, Date.parse(String(facts.started)), run, forWorker)
}

/** Which triggers are on, and what they have started and missed. */
export class TriggerStates {
  /** Set in a runner's working copy, whose triggers are that queue's. */
  queue: string | undefined
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  find({ workspace, name }: TriggerId): TriggerRow | undefined {
    return this.#database.get('SELECT * FROM workers WHERE workspace = ? AND name = ?', workspace, name)
  }

  /** With no workspace, those of all. */
  all(workspace?: string): TriggerRow[] {
    return this.#database.all('SELECT * FROM workers WHERE workspace = coalesce(?, workspace)', workspace ?? null)
  }

  switchOn({ workspace, name }: TriggerId, approved: Approved, since: number): void {
    const isNew = !this.find({ workspace, name })
    const sql = `INSERT INTO workers (workspace, name, enabled, approved, since) VALUES (?, ?, 1, ?, ?)
      ON CONFLICT DO UPDATE SET enabled = 1, approved = excluded.approved, since = excluded.since, notice = NULL, noticed = NULL
      RETURNING key`
    const { key } = present(this.#database.get<{ key: number }>(sql, workspace, name, JSON.stringify(approved), since))
    // Named values are saved from a damaged database and triggers are not, so the key may have been another's.
    if (isNew) this.#forgetState(key)
  }

  switchOff(key: number, notice: string | null = null): void {
    const noting = `INSERT INTO failures (workspace, worker, notice) SELECT workspace, name, ? FROM workers WHERE key = ? AND enabled`
    if (notice !== null) this.#database.run(noting, notice, key)
    const sql = 'UPDATE workers SET enabled = 0, notice = ?, noticed = iif(enabled, ?, noticed) WHERE key = ?'
    this.#database.run(sql, notice, Date.now(), key)
  }

  approve(key: number, approved: Approved): void {
    this.#database.run('UPDATE workers SET approved = ? WHERE key = ?', JSON.stringify(approved), key)
  }

  /** False if another process got there first. */
  advance({ key, since }: TriggerRow, to: number): boolean {
    return (
      this.#database.run('UPDATE workers SET since = ? WHERE key = ? AND since = ? AND enabled', to, key, since) > 0
    )
  }

  state(key: number): string | undefined {
    return this.#database.get<{ value: string }>('SELECT value FROM memory WHERE name = ?', stateName(key))?.value
  }

  /** False if another process got there first. */
  swapState(key: number, from: string | undefined, to: string): boolean {
    if (from === undefined)
      return this.#database.run('INSERT OR IGNORE INTO memory VALUES (?, ?)', stateName(key), to) > 0
    return this.#database.run('UPDATE memory SET value = ? WHERE name = ? AND value = ?', to, stateName(key), from) > 0
  }

  #forgetState(key: number): void {
    this.#database.run('DELETE FROM memory WHERE name = ?', stateName(key))
  }

  forget(key: number): void {
    this.#forgetState(key)
    for (const table of ['worker_runs', 'worker_misses', 'worker_files', 'worker_outputs', 'worker_successes'])
      this.#database.run(`DELETE FROM ${table} WHERE worker = ?`, key)
    this.#database.run('DELETE FROM workers WHERE key = ?', key)
  }

  /** Runs that wait are not counted. */
  countRunning({ workspace, name }: TriggerId): number {
    const sql = `SELECT count(*) AS count FROM runs INDEXED BY runs_by_status
      WHERE status = 'running' AND workspace = ? AND head ->> '$.worker' = ?`
    return this.#database.get<{ count: number }>(sql, workspace, name)?.count ?? 0
  }

  /** Whether one of its runs that is running has this value at that field of its `trigger`. */
  isRunning({ workspace, name }: TriggerId, field: string, value: string | number): boolean {
    const sql = `SELECT 1 FROM runs INDEXED BY runs_by_status JOIN events ON events.run = runs.key AND number = 0
      WHERE status = 'running' AND workspace = ? AND head ->> '$.worker' = ? AND body ->> ? = ?`
    return this.#database.get(sql, workspace, name, `$.trigger.${field}`, value) !== undefined
  }

  addRun(key: number, run: string, isLate: boolean): void {
    this.#database.run('INSERT INTO worker_runs (worker, run, late) VALUES (?, ?, ?)', key, run, Number(isLate))
    this.#trim('worker_runs', key)
  }

  /** Latest first. */
  runs(key: number, limit: number): { run: string; status: RunStatus; started: number; late: 0 | 1 }[] {
    const sql = `SELECT run, status, started, late FROM worker_runs JOIN runs ON runs.id = run
      WHERE worker = ? ORDER BY worker_runs.key DESC LIMIT ?`
    return this.#database.all(sql, key, limit)
  }

  addMiss(key: number, { time, count, reason }: Miss): void {
    const sql = 'INSERT INTO worker_misses (worker, time, count, reason) VALUES (?, ?, ?, ?)'
    this.#database.run(sql, key, time, count, reason)
    this.#trim('worker_misses', key)
  }

  /** Latest first. */
  misses(key: number, limit: number): Miss[] {
    const sql = 'SELECT time, count, reason FROM worker_misses WHERE worker = ? ORDER BY key DESC LIMIT ?'
    return this.#database.all(sql, key, limit)
  }

  #trim(table: 'worker_runs' | 'worker_misses', key: number): void {
    const newestOld = `SELECT key FROM ${table} WHERE worker = ? ORDER BY key DESC LIMIT 1 OFFSET ${MOST_KEPT}`
    this.#database.run(`DELETE FROM ${table} WHERE worker = ? AND key <= (${newestOld})`, key, key)
  }
}
