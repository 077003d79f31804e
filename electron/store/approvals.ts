import type { Database } from './database.ts'

/** Effects approved with "always". */
export class Approvals {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  has(workspace: string, effect: string): boolean {
    return (
      this.#database.get('SELECT 1 FROM approvals WHERE workspace = ? AND effect = ?', workspace, effect) !== undefined
    )
  }

  list(workspace: string): string[] {
    const sql = 'SELECT effect FROM approvals WHERE workspace = ? ORDER BY effect'
    return this.#database.all<{ effect: string }>(sql, workspace).map(({ effect }) => effect)
  }

  add(workspace: string, effect: string): void {
    this.#database.run('INSERT OR IGNORE INTO approvals VALUES (?, ?)', workspace, effect)
  }

  remove(workspace: string, effect: string): void {
    this.#database.run('DELETE FROM approvals WHERE workspace = ? AND effect = ?', workspace, effect)
  }
}
