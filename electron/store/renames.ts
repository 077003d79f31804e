import type { Rename } from '#shared/references.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { Database } from './database.ts'

/** What has been renamed in the app. A journal keeps the names that its run began with, and these lead on to today's. */
export class Renames {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  add(workspace: string, { kind, from, to }: Rename): void {
    this.#database.run('INSERT INTO renames VALUES (NULL, ?, ?, ?, ?, ?)', workspace, Date.now(), kind, from, to)
  }

  /** In the order in which they were made. */
  since({ workspace, at }: Pick<RunStart, 'workspace' | 'at'>, until = Number.MAX_SAFE_INTEGER): Rename[] {
    const sql = `SELECT kind, old AS "from", new AS "to" FROM renames WHERE workspace = ? AND at BETWEEN ? AND ? ORDER BY key`
    return this.#database.all(sql, workspace, at, until)
  }
}
