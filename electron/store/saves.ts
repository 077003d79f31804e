import type { SaveIntent, SaveLog, SaveOutcome } from '#shared/run/files.ts'
import type { Database } from './database.ts'

/** An id begins with its run's and a space. A trigger deletes a run's settled rows when it ends. */
export class Saves implements SaveLog {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  begin(file: string, intents: SaveIntent[]): void {
    this.#database.writeDurably(() => {
      for (const { id, start, bytes } of intents)
        this.#database.run('INSERT INTO saves (id, file, start, bytes) VALUES (?, ?, ?, ?)', id, file, start, bytes)
    })
  }

  unsettled(file: string): SaveIntent[] {
    return this.#database.all(
      'SELECT id, start, bytes FROM saves WHERE file = ? AND outcome IS NULL ORDER BY rowid',
      file,
    )
  }

  settle(ids: string[], outcome: SaveOutcome): void {
    const sql = 'UPDATE saves SET outcome = ?, file = NULL, bytes = NULL WHERE id = ?'
    this.#database.write(() => {
      for (const id of ids) this.#database.run(sql, outcome, id)
    })
  }

  outcomeOf(id: string): SaveOutcome {
    const row = this.#database.get<{ outcome: SaveOutcome | null }>('SELECT outcome FROM saves WHERE id = ?', id)
    return row ? (row.outcome ?? 'unknown') : 'undone'
  }
}
