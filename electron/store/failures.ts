import { present } from '#shared/errors.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { Database } from './database.ts'
import { NEEDS_ATTENTION } from './run-marks.ts'
import type { TriggerId } from './triggers.ts'

const SAME_FOR_MS = 3_600_000

/** A run that failed or that a worker ended with failed items, or else a worker that Stepwell switched off or that could not start its run, as its `notice` says. */
export interface FailureRow {
  key: number
  workspace: string
  run: string | null
  /** The one that the notice is about, or whose job the run did. */
  worker: string | null
  notice: string | null
  /** The failed run that this one was started to tell of. */
  about: string | null
  /** When the worker could not start its run. */
  unstarted: number | null
}

/** Call this in the transaction that ends the run. Only one that did its workflow's real job, on this machine, counts. */
export function noteFailure(database: Database, run: number, start?: RunStart): void {
  if (start?.cluster !== undefined) return
  const about = start?.trigger?.run
  const sql = `INSERT INTO failures (workspace, run, worker, about)
    SELECT workspace, id, coalesce(?, head ->> 'worker'), ? FROM runs WHERE key = ? AND aside IS NULL`
  database.run(sql, start?.forWorker ?? null, typeof about === 'string' ? about : null, run)
}

/** What has gone wrong, in the order of its commits, so that a reader needs only a key to keep its place. */
export class Failures {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** Every process that runs the worker meets the same fault, so a reason counts once in an hour. */
  noteUnstarted({ workspace, name }: TriggerId, notice: string): void {
    const sql = `INSERT INTO failures (workspace, worker, notice, unstarted) SELECT @workspace, @name, @notice, @now
      WHERE NOT EXISTS (SELECT 1 FROM failures WHERE run IS NULL AND workspace = @workspace AND worker = @name
        AND notice = @notice AND abs(@now - unstarted) < ${SAME_FOR_MS})`
    this.#database.run(sql, { workspace, name, notice, now: Date.now() })
  }

  latest(): number {
    return present(this.#database.get<{ key: number }>('SELECT coalesce(max(key), 0) AS key FROM failures')).key
  }

  after(key: number, limit: number): FailureRow[] {
    return this.#database.all('SELECT * FROM failures WHERE key > ? ORDER BY key LIMIT ?', key, limit)
  }

  find(key: number): FailureRow | undefined {
    return this.#database.get('SELECT * FROM failures WHERE key = ?', key)
  }

  /** Whose job its run did, and the same for the failure that this was to tell of, and so on. */
  workersBehind(key: number): string[] {
    const sql = `WITH RECURSIVE chain (worker, about) AS (
        SELECT worker, about FROM failures WHERE key = ?
        UNION SELECT failures.worker, failures.about FROM chain JOIN failures ON failures.run = chain.about)
      SELECT worker FROM chain WHERE worker IS NOT NULL`
    return this.#database.all<{ worker: string }>(sql, key).map(({ worker }) => worker)
  }

  /** Its run was dismissed or gone on from. A worker is switched off again only after someone has seen to it. */
  isSeenTo(key: number): boolean {
    if (this.find(key)?.unstarted) return false
    const sql = `SELECT 1 FROM failures JOIN runs ON runs.id = run WHERE failures.key = ? AND ${NEEDS_ATTENTION}`
    return !this.#database.get(sql, key)
  }
}
