import { present } from '#shared/errors.ts'
import type { Arrival, Received } from '#shared/triggers/records.ts'
import type { Database } from './database.ts'

/** Longer than a messenger keeps what it has not delivered, so that nothing is taken for new a second time. */
const KEPT_MS = 7 * 86_400_000

/** What messengers have delivered, for any number of readers. Each keeps its own place, by `key`. */
export class InboxRows {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** Durably, since the messenger forgets them next. One that is here already is left out. */
  add(feed: string, arrivals: Arrival[]): void {
    const database = this.#database
    const isNew = ({ id }: Arrival): boolean => !database.get('SELECT 1 FROM inbox WHERE feed = ? AND id = ?', feed, id)
    if (!arrivals.some(isNew)) return
    database.writeDurably(() => {
      const sql = 'INSERT OR IGNORE INTO inbox (feed, id, at, body) VALUES (?, ?, ?, ?)'
      for (const { id, body } of arrivals) database.run(sql, feed, id, Date.now(), JSON.stringify(body))
    })
  }

  prune(): void {
    const [old, before] = ['FROM inbox WHERE at < ?', Date.now() - KEPT_MS]
    if (this.#database.get(`SELECT 1 ${old}`, before)) this.#database.run(`DELETE ${old}`, before)
  }

  latest(): number {
    return present(this.#database.get<{ key: number }>('SELECT coalesce(max(key), 0) AS key FROM inbox')).key
  }

  after(feed: string, key: number): Received[] {
    const sql = 'SELECT key, body FROM inbox NOT INDEXED WHERE key > ? AND feed = ? ORDER BY key'
    return this.#database
      .all<{ key: number; body: string }>(sql, key, feed)
      .map((row) => ({ key: row.key, body: JSON.parse(row.body) }))
  }
}
