import { present } from '#shared/errors.ts'
import type { Answer } from '#shared/forms/form.ts'
import type { Database } from './database.ts'

export type PhoneButton = Omit<Answer, 'data'> & { label: string; token: string }

/** A task as it goes to the phone. Each of its buttons' tokens begins with its `code`. */
export interface PhoneTask {
  task: string
  code: string
  buttons: PhoneButton[]
  /** What the messenger calls its message. Null until that is sent. */
  message: string | null
}

const COLUMNS = 'task, code, buttons, message'
const IS_OPEN = 'EXISTS (SELECT 1 FROM tasks WHERE id = task)'

/** The tasks that are on the phone, or on their way there. */
export class PhoneTasks {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  #where(condition: string, ...values: unknown[]): PhoneTask[] {
    const sql = `SELECT ${COLUMNS} FROM phone_tasks WHERE ${condition} ORDER BY rowid`
    return this.#database
      .all<Omit<PhoneTask, 'buttons'> & { buttons: string }>(sql, ...values)
      .map((row) => ({ ...row, buttons: JSON.parse(row.buttons) }))
  }

  add({ task, code, buttons }: Omit<PhoneTask, 'message'>): void {
    const sql = 'INSERT OR IGNORE INTO phone_tasks (task, code, buttons, at) VALUES (?, ?, ?, ?)'
    this.#database.run(sql, task, code, JSON.stringify(buttons), Date.now())
  }

  has(task: string): boolean {
    return this.#where('task = ?', task).length > 0
  }

  find(code: string): PhoneTask | undefined {
    return this.#where('code = ?', code)[0]
  }

  unsent(): PhoneTask[] {
    return this.#where('message IS NULL')
  }

  noteSent(task: string, message: string): void {
    this.#database.run('UPDATE phone_tasks SET message = ? WHERE task = ?', message, task)
  }

  /** Those that were answered or withdrawn. */
  closed(): PhoneTask[] {
    return this.#where(`NOT ${IS_OPEN}`)
  }

  countOpenSince(moment: number): number {
    const sql = `SELECT count(*) AS count FROM phone_tasks WHERE at > ? AND ${IS_OPEN}`
    return present(this.#database.get<{ count: number }>(sql, moment)).count
  }

  /** With no task, all of them. */
  remove(task?: string): void {
    this.#database.run('DELETE FROM phone_tasks WHERE task = coalesce(?, task)', task ?? null)
  }

  /** The key of the newest task that is open, on the phone or not. */
  latestKey(): number {
    return present(this.#database.get<{ key: number }>('SELECT coalesce(max(key), 0) AS key FROM tasks')).key
  }
}
