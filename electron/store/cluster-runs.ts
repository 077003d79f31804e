import type { ClusterStanding } from '#shared/cluster.ts'
import { present } from '#shared/errors.ts'
import type { EventOf, RunStatus } from '#shared/run/events.ts'
import type { Run } from '#shared/run/state.ts'
import type { Database } from './database.ts'
import type { Batch, Journals } from './journals.ts'
import { bodyOf } from './large-values.ts'
import { CLUSTER, type Presence } from './presence.ts'
import { isSuccess, type RunRow } from './runs.ts'

/** Undefined for a run of this machine's own. */
export function standingOf({ progress }: RunRow): ClusterStanding | undefined {
  return JSON.parse(progress).cluster
}

/** The runs that a cluster owns. They are in the tables of all runs, with an owner that never dies. */
export class ClusterRuns {
  readonly #database: Database
  readonly #presence: Presence
  readonly #journals: Journals

  constructor(database: Database, presence: Presence, journals: Journals) {
    this.#database = database
    this.#presence = presence
    this.#journals = journals
  }

  /** Those that have not ended, newest first. */
  open(workspace?: string): RunRow[] {
    const sql = `SELECT * FROM runs INDEXED BY runs_by_status
      WHERE status IN ('running', 'waiting') AND owner = ? AND workspace = coalesce(?, workspace) ORDER BY key DESC`
    return this.#database.all(sql, CLUSTER, workspace ?? null)
  }

  /** Makes the run the cluster's. Its timer is the cluster's too, so it is kept only to be shown. True if anything is new. */
  stand(run: number, standing: ClusterStanding): boolean {
    const sql = `UPDATE runs SET owner = iif(ended IS NULL, @owner, NULL), wake_at = NULL,
        status = iif(ended IS NULL, iif(@phase = 'waiting', 'waiting', 'running'), status),
        progress = json_set(progress, '$.cluster', json(@standing), '$.wakeAt', coalesce(wake_at, progress ->> 'wakeAt'))
      WHERE key = @run AND progress -> 'cluster' IS NOT json(@standing)`
    return (
      this.#database.run(sql, { run, owner: CLUSTER, phase: standing.phase, standing: JSON.stringify(standing) }) > 0
    )
  }

  /** Adds what a runner has done. */
  append(key: number, run: Run, batch: Batch): void {
    const database = this.#database
    database.write(() => {
      const row = present(
        database.get<RunRow>('UPDATE runs SET owner = ? WHERE key = ? RETURNING *', this.#presence.name, key),
      )
      this.#journals.append(key, run, batch)
      const phase = run.status === 'running' || run.status === 'waiting' ? run.status : 'ended'
      this.stand(key, { runner: standingOf(row)?.runner, phase })
    })
  }

  /** For a runner, whose engine may then claim it. */
  free(run: number): void {
    this.#database.run('UPDATE runs SET owner = NULL WHERE key = ?', run)
  }

  startOf(run: number): EventOf<'run.started'> {
    return this.#journals.read(run, { limit: 1 })[0] as EventOf<'run.started'>
  }

  /** Events as they are stored. */
  rows(run: number, from: number): string[] {
    const sql = 'SELECT body FROM events WHERE run = ? AND number >= ? ORDER BY number'
    return this.#database.all<{ body: string }>(sql, run, from).map(({ body }) => body)
  }

  largeValue(hash: string): string {
    return bodyOf(this.#database, hash)
  }

  openTasks(run: number): string[] {
    return this.#database.all<{ id: string }>('SELECT id FROM tasks WHERE run = ?', run).map(({ id }) => id)
  }

  /** The values of the records called `asked` whose steps have none called `answered`. */
  unansweredRecords(run: number, asked: string, answered: string): string[] {
    const named = `FROM events WHERE run = @run AND instr(body, '"type":"recorded"') AND body ->> 'name' GLOB '*:' ||`
    const sql = `SELECT body ->> 'value' AS value ${named} @asked AND body ->> 'path' NOT IN (SELECT body ->> 'path' ${named} @answered)`
    return this.#database.all<{ value: string }>(sql, { run, asked, answered }).map(({ value }) => value)
  }

  /** A worker's latest. */
  ofWorker(
    workspace: string,
    workflow: string,
    worker: string,
    limit: number,
  ): { run: string; status: RunStatus; started: number; late: 0 | 1 }[] {
    const sql = `SELECT id AS run, status, started, coalesce(head ->> 'late', 0) AS late FROM runs INDEXED BY runs_by_workflow
      WHERE workspace = ? AND workflow = ? AND head ->> 'worker' = ? ORDER BY key DESC LIMIT ?`
    return this.#database.all(sql, workspace, workflow, worker, limit)
  }

  isSuccess(run: number): boolean {
    return Boolean(this.#database.get(`SELECT 1 FROM runs WHERE key = ? AND ${isSuccess('runs')}`, run))
  }

  dropSignals(run: number): void {
    this.#database.run('DELETE FROM signals WHERE run = ?', run)
  }
}
