import { KEPT_VERSIONS, type VersionListing } from '#shared/api/versions.ts'
import type { Database } from './database.ts'
import type { Workflow } from './workflow-state.ts'

const OF_WORKFLOW = 'workspace = @workspace AND workflow = @workflow'

/** The texts that each workflow has had. */
export class Versions {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** Latest first. */
  list(workflow: Workflow): VersionListing[] {
    return this.#database.all(`SELECT key, at, origin FROM versions WHERE ${OF_WORKFLOW} ORDER BY key DESC`, workflow)
  }

  text(key: number): string | undefined {
    return this.#database.get<{ text: string }>('SELECT text FROM versions WHERE key = ?', key)?.text
  }

  /** What the file held at that moment, as far as it was seen. */
  onDisk(workflow: Workflow, at = Number.MAX_SAFE_INTEGER): string | undefined {
    const sql = `SELECT text FROM versions WHERE ${OF_WORKFLOW} AND origin != 'unsaved' AND at <= @at ORDER BY key DESC LIMIT 1`
    return this.#database.get<{ text: string }>(sql, { ...workflow, at })?.text
  }

  /** The oldest go to make room. */
  add(workflow: Workflow, version: Omit<VersionListing, 'key'> & { text: string }): void {
    const database = this.#database
    database.write(() => {
      const sql = 'INSERT INTO versions VALUES (NULL, @workspace, @workflow, @at, @origin, @text)'
      database.run(sql, { ...workflow, ...version })
      database.run(
        `DELETE FROM versions WHERE key IN (SELECT key FROM (
          SELECT key, count(*) OVER newer AS count, sum(octet_length(text)) OVER newer AS bytes
          FROM versions WHERE ${OF_WORKFLOW} WINDOW newer AS (ORDER BY key DESC)
        ) WHERE count > @count OR bytes > @bytes)`,
        { ...workflow, ...KEPT_VERSIONS },
      )
    })
  }

  /** Changes those of a workspace's versions that have the word in them. */
  rewrite(workspace: string, word: string, change: (text: string) => string): void {
    const sql = 'SELECT key FROM versions WHERE workspace = ? AND instr(text, ?)'
    for (const { key } of this.#database.all<{ key: number }>(sql, workspace, word))
      this.#database.run('UPDATE versions SET text = ? WHERE key = ?', change(this.text(key) ?? ''), key)
  }

  /** What a deleted workflow of the new name has left is not this one's. */
  rename(workspace: string, from: string, to: string): void {
    this.#database.run('DELETE FROM versions WHERE workspace = ? AND workflow = ?', workspace, to)
    this.#database.run('UPDATE versions SET workflow = ? WHERE workspace = ? AND workflow = ?', to, workspace, from)
  }
}
