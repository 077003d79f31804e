import type { TaskSummary } from '#shared/api.ts'
import type { SignInName } from '#shared/connections/sign-in.ts'
import type { OpenTask, ReceiptHead } from '#shared/run/receipt.ts'
import { subjectOf, subjectOfTask } from '#shared/run/subject.ts'
import type { JsonObject } from '#shared/value.ts'
import { counted } from '#shared/wording.ts'
import type { Database } from './database.ts'
import { BUDGET_TASKS, IS_FOR_BUDGET } from './held-runs.ts'
import { unpacker } from './packing.ts'

type SummaryRow = { key: number; summary: string; workspace: string; workflow: string; head: string | null }
type WholeRow = SummaryRow & { content: string }

const WITH_RUNS = 'FROM tasks CROSS JOIN runs ON runs.key = tasks.run'
/** A task that version 0.1 stored has no subject, and takes its run's. */
const SUMMARY = `summary, workspace, workflow, iif(summary ->> 'subject' IS NULL, head, NULL) AS head`

const IS_SIGN_IN = `instr(summary, '"kind":"sign_in"')`
/** A workspace's tasks for one sign-in count as the first of them, and so do those for its budget. */
const IS_LISTED = `(NOT ${IS_SIGN_IN} OR tasks.key IN
  (SELECT min(tasks.key) ${WITH_RUNS} WHERE ${IS_SIGN_IN} GROUP BY workspace, summary ->> 'signIn'))
  AND (NOT ${IS_FOR_BUDGET} OR tasks.key IN (SELECT min(tasks.key) ${BUDGET_TASKS} GROUP BY workspace))`

/** Real runs may wait behind a trial's task of those two kinds. */
const IS_TRIALS = `(aside IS 'trial' AND NOT ${IS_SIGN_IN} AND NOT ${IS_FOR_BUDGET})`

/** The tasks that are open, oldest first. The journal adds them. */
export class Tasks {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  #summary({ summary, workspace, workflow, head }: SummaryRow): TaskSummary {
    const task: TaskSummary = { ...JSON.parse(summary), workspace, workflow }
    if (task.kind === 'budget') return { ...task, subject: this.#heldText(workspace) ?? task.subject }
    if (head === null) return task
    const items = (task.items ?? []).map((number) => `Item ${number}`)
    return { ...task, subject: subjectOfTask(subjectOf(unpacker(this.#database)<ReceiptHead>(head)), items) }
  }

  #heldText(workspace: string): string | undefined {
    const sql = `SELECT count(*) AS count ${BUDGET_TASKS} AND workspace = ? HAVING count > 1`
    const held = this.#database.get<{ count: number }>(sql, workspace)
    return held && counted(held.count, 'run')
  }

  /** But for the budget's, which is no one workflow's. */
  countByWorkflow(workspace: string): Map<string, number> {
    const sql = `SELECT workflow, count(*) AS count ${WITH_RUNS}
      WHERE workspace = ? AND NOT ${IS_FOR_BUDGET} AND ${IS_LISTED} GROUP BY workflow`
    const rows = this.#database.all<{ workflow: string; count: number }>(sql, workspace)
    return new Map(rows.map(({ workflow, count }) => [workflow, count]))
  }

  /** By run, the title of its first. */
  titles(runs: string[]): Map<string, string> {
    const sql = `SELECT runs.id, summary ->> 'title' AS title, min(tasks.key) ${WITH_RUNS}
      WHERE runs.id IN (SELECT value FROM json_each(?)) GROUP BY runs.id`
    const rows = this.#database.all<{ id: string; title: string }>(sql, JSON.stringify(runs))
    return new Map(rows.map(({ id, title }) => [id, title]))
  }

  /** `latest` grows with every task that is opened. */
  tally(): { count: number; latest: number } {
    const sql = `SELECT (SELECT count(*) FROM tasks WHERE ${IS_LISTED}) AS count, coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'tasks'), 0) AS latest`
    return this.#database.get(sql) ?? { count: 0, latest: 0 }
  }

  summaries({ after = 0, limit = -1, withTrials = true } = {}): TaskSummary[] {
    const sql = `SELECT ${SUMMARY}, ${IS_TRIALS} AS isTrials ${WITH_RUNS}
      WHERE tasks.key > ? AND ${IS_LISTED} AND (? OR NOT ${IS_TRIALS}) ORDER BY tasks.key LIMIT ?`
    return this.#database
      .all<SummaryRow & { isTrials: 0 | 1 }>(sql, after, Number(withTrials), limit)
      .map((row) => ({ ...this.#summary(row), ...(row.isTrials === 1 && { trial: true }) }))
  }

  get(id: string): OpenTask | undefined {
    return this.#whole('tasks.id = ?', id)[0]
  }

  inWorkspace(workspace: string): OpenTask[] {
    return this.#whole(`workspace = ? AND ${IS_LISTED}`, workspace)
  }

  #whole(where: string, ...values: string[]): OpenTask[] {
    const unpack = unpacker(this.#database)
    const sql = `SELECT ${SUMMARY}, content ${WITH_RUNS} WHERE ${where} ORDER BY tasks.key`
    return this.#database
      .all<WholeRow>(sql, ...values)
      .map((row) => ({ ...this.#summary(row), ...unpack<Pick<OpenTask, 'form' | 'details'>>(row.content) }))
  }

  /** With no workspace, those of every workspace. */
  waitingFor({
    kind,
    name,
    workspace,
  }: SignInName & { workspace?: string }): { id: string; run: string; key: number }[] {
    const sql = `SELECT tasks.id, runs.id AS run, runs.key ${WITH_RUNS} WHERE ${IS_SIGN_IN} AND workspace = coalesce(?, workspace)
      AND summary ->> '$.signIn.kind' = ? AND summary ->> '$.signIn.name' = ? ORDER BY tasks.key`
    return this.#database.all(sql, workspace ?? null, kind, name)
  }

  /** Those that ask for this approval, which an "always" would remember. */
  askingFor(workspace: string, approval: string): OpenTask[] {
    return this.#whole("workspace = ? AND summary ->> '$.remembers.approval' = ?", workspace, approval)
  }

  /** What was changed in its form. It goes with the task. */
  draft(id: string): JsonObject {
    const row = this.#database.get<{ draft: string | null }>('SELECT draft FROM tasks WHERE id = ?', id)
    return JSON.parse(row?.draft ?? '{}')
  }

  keepDraft(id: string, draft: JsonObject): void {
    this.#database.run('UPDATE tasks SET draft = ? WHERE id = ?', JSON.stringify(draft), id)
  }

  /** True for the one caller who finds it still open. */
  close(id: string): boolean {
    return this.#database.run('DELETE FROM tasks WHERE id = ?', id) === 1
  }
}
