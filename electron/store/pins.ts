import type { Likeness, Pin } from '#shared/debug/pins.ts'
import { present } from '#shared/errors.ts'
import type { Value } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import type { Database } from './database.ts'

const PREVIEW = 200

/** Outputs that stand in for their steps on the canvas. Each is a copy, so it outlives the run that it came from. */
export class Pins {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  list(workspace: string, workflow: string): Pin[] {
    const sql = 'SELECT key, step, preview, at FROM pins WHERE workspace = ? AND workflow = ? ORDER BY key'
    return this.#database
      .all<Omit<Pin, 'step'> & { step: string }>(sql, workspace, workflow)
      .map((row) => ({ ...row, step: JSON.parse(row.step) }))
  }

  output(key: number): Value {
    const row = this.#database.get<{ output: string }>('SELECT output FROM pins WHERE key = ?', key)
    return JSON.parse(present(row, 'The pin').output)
  }

  /** It takes the place of the step's earlier pin, and gives its key. */
  add(workspace: string, workflow: string, step: Likeness, output: Value): number {
    const database = this.#database
    const values = [
      JSON.stringify(step),
      excerpt(output.text, PREVIEW).toWellFormed(),
      Date.now(),
      JSON.stringify(output),
    ]
    return database.write(() => {
      database.run(
        `DELETE FROM pins WHERE workspace = ? AND workflow = ? AND step ->> 'id' = ?`,
        workspace,
        workflow,
        step.id,
      )
      const sql = 'INSERT INTO pins (workspace, workflow, step, preview, at, output) VALUES (?, ?, ?, ?, ?, ?)'
      return present(database.get<{ key: number }>(`${sql} RETURNING key`, workspace, workflow, ...values)).key
    })
  }

  move(key: number, step: Likeness): void {
    this.#database.run('UPDATE pins SET step = ? WHERE key = ?', JSON.stringify(step), key)
  }

  remove(key: number): void {
    this.#database.run('DELETE FROM pins WHERE key = ?', key)
  }

  rename(workspace: string, from: string, to: string): void {
    this.#database.run('DELETE FROM pins WHERE workspace = ? AND workflow = ?', workspace, to)
    this.#database.run('UPDATE pins SET workflow = ? WHERE workspace = ? AND workflow = ?', to, workspace, from)
  }
}
