import type { Database } from './database.ts'
import { isLocal, type RunRow } from './runs.ts'

/** The condition of the index `tasks_budget`. */
export const IS_FOR_BUDGET = `instr(summary, '"kind":"budget"')`
export const BUDGET_TASKS = `FROM tasks INDEXED BY tasks_budget CROSS JOIN runs ON runs.key = tasks.run WHERE ${IS_FOR_BUDGET}`

const SIGNALLED = `FROM signals CROSS JOIN runs ON runs.key = signals.run WHERE status = 'waiting'`
const IS_ITS_TURN = `(workspace, workflow) NOT IN (SELECT workspace, workflow FROM runs INDEXED BY runs_by_status
  WHERE status = 'running' AND ${isLocal('runs')})`

export type HeldRun = Pick<RunRow, 'key' | 'id' | 'workspace' | 'workflow'> & { task: string }

/**
 * Runs that are held since their workspace's budget is spent. Once they are let go, a workflow's go one after another,
 * as they would have: each may read what the one before has remembered.
 */
export class HeldRuns {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** Oldest first. */
  all(workspace: string): HeldRun[] {
    const sql = `SELECT runs.key, runs.id, workspace, workflow, tasks.id AS task ${BUDGET_TASKS} AND workspace = ? ORDER BY tasks.key`
    return this.#database.all(sql, workspace)
  }

  /** The oldest of each workflow that has none running, and none about to. */
  first(): HeldRun[] {
    const sql = `SELECT min(runs.key) AS key, runs.id, workspace, workflow, tasks.id AS task ${BUDGET_TASKS}
      AND ${IS_ITS_TURN} AND (workspace, workflow) NOT IN (SELECT workspace, workflow ${SIGNALLED}) GROUP BY workspace, workflow`
    return this.#database.all(sql)
  }

  /** Of those that were let go. */
  inTurn(): RunRow[] {
    const sql = `SELECT * FROM runs WHERE key IN (
      SELECT min(runs.key) ${SIGNALLED} AND body ->> 'inTurn' AND ${IS_ITS_TURN} GROUP BY workspace, workflow)`
    return this.#database.all(sql)
  }
}
