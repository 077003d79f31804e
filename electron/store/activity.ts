import type { RunMark } from '#shared/run/marks.ts'
import type { Database } from './database.ts'
import { MARK, NEEDS_ATTENTION, SEQUELS } from './run-marks.ts'
import type { RunRow } from './runs.ts'

export type GroupId = { workspace: string; workflow: string; cause: string }

const IN_GROUP = `workspace = @workspace AND workflow = @workflow AND cause = @cause AND ${NEEDS_ATTENTION}`

/** What the home asks of the runs. Each answer comes from an index, so the number of runs hardly matters. */
export class RunActivity {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** Of a workflow's real runs, newest first. */
  marks(workspace: string, workflow: string, limit: number): { mark: RunMark; started: number }[] {
    const sql = `SELECT ${MARK} AS mark, started FROM runs INDEXED BY runs_by_workflow
      WHERE workspace = ? AND workflow = ? AND aside IS NULL ORDER BY key DESC LIMIT ?`
    return this.#database.all(sql, workspace, workflow, limit)
  }

  countSince(workspace: string, moment: number): number {
    const sql = `SELECT count(*) AS count FROM runs INDEXED BY runs_by_quiet WHERE workspace = ? AND started >= ? AND aside IS NULL`
    return this.#database.get<{ count: number }>(sql, workspace, moment)?.count ?? 0
  }

  /** Failures before flaws, and then the newest first. */
  groups(workspace: string, mark?: RunMark): (Omit<GroupId, 'workspace'> & { count: number })[] {
    const sql = `SELECT workflow, cause, count(*) AS count FROM runs INDEXED BY runs_by_cause
      WHERE workspace = @workspace AND ${NEEDS_ATTENTION} GROUP BY workflow, cause
      HAVING @mark IS NULL OR @mark = iif(cause GLOB 'warning *' OR cause GLOB 'failed_items *', 'flawed', 'failed')
      ORDER BY cause GLOB 'warning *', cause GLOB 'failed_items *', max(key) DESC`
    return this.#database.all(sql, { workspace, mark: mark ?? null })
  }

  /** Newest first. */
  inGroup({ workspace, workflow, cause }: GroupId, limit = -1): RunRow[] {
    const sql = `SELECT * FROM runs INDEXED BY runs_by_cause WHERE ${IN_GROUP} ORDER BY key DESC LIMIT @limit`
    return this.#database.all(sql, { workspace, workflow, cause, limit })
  }

  dismiss({ workspace, workflow, cause }: GroupId, newest: number): void {
    const sql = `UPDATE runs INDEXED BY runs_by_cause SET dismissed = 1 WHERE ${IN_GROUP} AND key <= @newest`
    this.#database.run(sql, { workspace, workflow, cause, newest })
  }

  isTakenUp(run: string): boolean {
    return Boolean(this.#database.get(`SELECT 1 FROM runs WHERE id = ? AND EXISTS (SELECT 1 ${SEQUELS})`, run))
  }
}

/** Someone who runs a workflow from the canvas again, with the same input, has seen to its earlier tries. */
export function dismissEarlierTries(database: Database, run: number): void {
  const sql = `UPDATE runs INDEXED BY runs_by_cause SET dismissed = 1 FROM runs AS later
    WHERE later.key = ? AND later.aside IS NULL AND later.family IS NULL AND runs.key < later.key
      AND runs.workspace = later.workspace AND runs.workflow = later.workflow
      AND ${NEEDS_ATTENTION} AND runs.family IS NULL AND runs.head ->> 'origin' = 'canvas'
      AND runs.head -> 'subject' = later.head -> 'subject'
      AND runs.head -> 'input' = later.head -> 'input' AND runs.head -> 'inputs' = later.head -> 'inputs'`
  database.run(sql, run)
}
