import type { RunSummary } from '#shared/api.ts'
import { withFileNames } from '#shared/files/record.ts'
import type { Undone } from '#shared/run/changes.ts'
import type { RunStatus } from '#shared/run/events.ts'
import type { RunMark } from '#shared/run/marks.ts'
import type { ReceiptHead } from '#shared/run/receipt.ts'
import { subjectOf } from '#shared/run/subject.ts'
import { excerpt } from '#shared/wording.ts'
import type { Database } from './database.ts'
import { unpacker } from './packing.ts'
import { type Aside, MARK, MENDS, SEQUELS } from './run-marks.ts'

export type Progress = Pick<RunSummary, 'usage' | 'steps' | 'stepsOver' | 'cluster'>

export interface RunRow {
  key: number
  id: string
  /** Follows the folder when it is moved. */
  workspace: string
  /** Follows the file when it is renamed in the app. */
  workflow: string
  status: RunStatus
  owner: string | null
  started: number
  ended: number | null
  wake_at: number | null
  progress: string
  head: string
  quiet: 0 | 1
  aside: Aside
  /** Set where it went wrong, and the same for those that did so alike. */
  cause: string | null
}

/** The file that a run was started from, or null for a workflow of its workspace. The two may have the same name. */
export function fileOf(row: string): string {
  return `(SELECT body ->> '$.file' FROM events WHERE events.run = ${row}.key ORDER BY number LIMIT 1)`
}

const FILE = fileOf('runs')

/** A trial, or a run with pins or of only some steps, has not done its workflow's job. Nor has one that left items to another. */
export function isSuccess(row: string): string {
  const start = `FROM events WHERE events.run = ${row}.key AND number = 0`
  return `(${row}.status = 'done' AND ${row}.head ->> 'left_items' IS NULL AND (SELECT coalesce(body -> '$.trial', body -> '$.pins', body -> '$.until') IS NULL ${start}))`
}

/** It is no copy of a cluster's run. */
export function isLocal(row: string): string {
  return `(${row}.progress -> 'cluster' IS NULL)`
}

/** It is no rerun. */
export function isFresh(row: string): string {
  return `${row}.head ->> 'rerun_of' IS NULL`
}

const OF_WORKFLOW = `workspace = ? AND workflow = ? AND ${FILE} IS NULL`

/** The table of runs, which lists read in place of the journals. */
export class Runs {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  find(id: string): RunRow | undefined {
    return this.#database.get('SELECT * FROM runs WHERE id = ?', id)
  }

  /** Newest first. */
  list(workspace: string, workflow: string | undefined, limit = -1): RunRow[] {
    const where = workflow === undefined ? 'workspace = ?' : OF_WORKFLOW
    const values = workflow === undefined ? [workspace] : [workspace, workflow]
    return this.#database.all(`SELECT * FROM runs WHERE ${where} ORDER BY key DESC LIMIT ?`, ...values, limit)
  }

  running(): RunRow[] {
    return this.#database.all(`SELECT * FROM runs WHERE status = 'running' ORDER BY key DESC`)
  }

  /** Of this machine's own. */
  countWaiting(): number {
    const sql = `SELECT count(*) AS count FROM runs WHERE status = 'waiting' AND owner IS NULL`
    return this.#database.get<{ count: number }>(sql)?.count ?? 0
  }

  underWay(workspace: string, workflow: string): RunRow | undefined {
    const sql = `SELECT * FROM runs INDEXED BY runs_by_status
      WHERE status IN ('running', 'waiting') AND ${OF_WORKFLOW} ORDER BY status, key DESC LIMIT 1`
    return this.#database.get(sql, workspace, workflow)
  }

  /**
   * When the latest run that ended as done was started, so that nothing which came during it is missed. For one that
   * reused steps, that is when the run that did them was.
   */
  lastSuccess(workspace: string, workflow: string, file?: string): number | undefined {
    const successes = `FROM runs INDEXED BY runs_by_workflow
      WHERE workspace = @workspace AND workflow = @workflow AND ${isSuccess('runs')} AND ${isLocal('runs')} AND ${FILE} IS @file`
    // A rerun may be of a run from before the latest fresh one.
    const sql = `SELECT max((SELECT body ->> '$.facts.started' FROM events WHERE events.run = runs.key AND number = 0)) AS started
      ${successes} AND key >= coalesce((SELECT key ${successes} AND ${isFresh('runs')} ORDER BY key DESC LIMIT 1), 0)`
    const row = this.#database.get<{ started: string | null }>(sql, { workspace, workflow, file: file ?? null })
    return row?.started ? Date.parse(row.started) : undefined
  }

  /** As `lastSuccess`, of one worker's runs. It outlasts the run. */
  lastSuccessOfTrigger(workspace: string, workflow: string, trigger: string): number | undefined {
    const sql = `SELECT started FROM worker_successes JOIN workers ON workers.key = worker
      WHERE workspace = ? AND name = ? AND workflow = ?`
    return this.#database.get<{ started: number }>(sql, workspace, trigger, workflow)?.started
  }

  failedSince(moment: number): RunRow[] {
    // Those that are done with failed items are few among the done, so they are looked for in the log of failures.
    const sql = `SELECT * FROM runs WHERE status = 'failed' AND ended >= @moment
      UNION ALL SELECT runs.* FROM (SELECT run FROM failures ORDER BY key DESC LIMIT 100) AS latest
        CROSS JOIN runs ON runs.id = latest.run WHERE status = 'done' AND ended >= @moment
      ORDER BY ended`
    return this.#database.all(sql, { moment })
  }

  /** Waiting runs that have a timer due, or a signal that its sender did not live to deliver. One may come twice. */
  due(now: number, limit: number): RunRow[] {
    const sql = `SELECT * FROM runs WHERE wake_at <= ?
      UNION ALL SELECT runs.* FROM signals CROSS JOIN runs ON runs.key = signals.run WHERE status = 'waiting' AND body ->> 'inTurn' IS NULL LIMIT ?`
    return this.#database.all(sql, now, limit)
  }

  /** Runs that are held until their workspace is back. */
  stranded(): Pick<RunRow, 'id' | 'workspace'>[] {
    const sql = `SELECT runs.id, workspace FROM tasks INDEXED BY tasks_missing CROSS JOIN runs ON runs.key = tasks.run
      WHERE instr(summary, '"kind":"missing"')`
    return this.#database.all(sql)
  }

  nextWake(): number | undefined {
    return this.#database.get<{ wake_at: number }>(
      'SELECT wake_at FROM runs WHERE wake_at IS NOT NULL ORDER BY wake_at LIMIT 1',
    )?.wake_at
  }

  undone(id: string): Undone | undefined {
    const sql = `SELECT head ->> 'undone' AS undone FROM runs WHERE id = ?`
    return this.#database.get<{ undone: Undone | null }>(sql, id)?.undone ?? undefined
  }

  noteUndone(id: string, undone: Undone | undefined): void {
    if (this.undone(id) === undone) return
    const head = `iif(@undone IS NULL, json_remove(head, '$.undone'), json_set(head, '$.undone', @undone))`
    this.#database.run(`UPDATE runs SET head = ${head} WHERE id = @id`, { id, undone: undone ?? null })
  }

  rename(workspace: string, from: string, to: string): void {
    this.#database.run(`UPDATE runs SET workflow = ? WHERE ${OF_WORKFLOW}`, to, workspace, from)
    this.#database.run('UPDATE spend SET workflow = ? WHERE workspace = ? AND workflow = ?', to, workspace, from)
    const ofWorkspace = 'worker IN (SELECT key FROM workers WHERE workspace = ?)'
    const sql = `UPDATE OR REPLACE worker_successes SET workflow = ? WHERE ${ofWorkspace} AND workflow = ?`
    this.#database.run(sql, to, workspace, from)
  }

  head({ head, status, progress, workspace, workflow }: RunRow): ReceiptHead {
    const stored = unpacker(this.#database)<ReceiptHead>(head)
    const { usage, cluster } = JSON.parse(progress) as Progress
    return {
      ...stored,
      subject: subjectOf(stored),
      workspace,
      workflow,
      status,
      usage,
      ...(cluster && { cluster }),
    }
  }

  /** How it stands now. `sequel` is the run that mended it, or else the latest to have taken its work up. */
  standing({ key, status, quiet, cause }: RunRow): Pick<RunSummary, 'mark' | 'sequel'> {
    if (cause === null) return { mark: quiet ? 'quiet' : status }
    const sql = `SELECT ${MARK} AS mark, coalesce((SELECT sequel.id ${SEQUELS} AND ${MENDS} ORDER BY sequel.key LIMIT 1),
      (SELECT sequel.id ${SEQUELS} ORDER BY sequel.key DESC LIMIT 1)) AS sequel FROM runs WHERE key = ?`
    const { mark = status, sequel } = this.#database.get<{ mark: RunMark; sequel: string | null }>(sql, key) ?? {}
    return { mark, ...(sequel && { sequel }) }
  }

  summary(row: RunRow): RunSummary {
    const { id, workspace, workflow, status, started, ended, wake_at, head, progress } = row
    const stored = unpacker(this.#database, { previews: true })<ReceiptHead>(head)
    const { subject, origin, worker, input, error, failed_items, warnings, trouble, trial, undone } = stored
    const texts = { input: excerpt(withFileNames(input ?? ''), 200), error: error && excerpt(error, 400) }
    return {
      run: id,
      workspace,
      workflow,
      subject: subject ?? this.head(row).subject,
      status,
      ...this.standing(row),
      ...(row.aside === 'test' && { isTest: true }),
      ...(trial && { trial }),
      ...(undone && { undone }),
      origin,
      worker,
      failed_items,
      warnings,
      trouble,
      started,
      ended,
      wakeAt: status === 'waiting' ? wake_at : null,
      ...texts,
      ...(JSON.parse(progress) as Progress),
    }
  }
}
