import {
  type Contents,
  KEPT,
  type LoggedSave,
  type Rewriting,
  type SaveHistory,
  type SaveIntent,
  type SaveOutcome,
} from '#shared/run/saves.ts'
import type { Database } from './database.ts'

const RUN = `substr(id, 1, instr(id, ' ') - 1)`
const OF_RUN = `id > @run || ' ' AND id < @run || '!'`
const MADE = `outcome IS NOT 'undone'`
const LOGGED = `SELECT key, id, ${RUN} AS run, kind, start, bytes, before, after, outcome FROM saves`

/** What a run did to one file. `before` is from its first save, and `after` from its last. */
export interface SavedFile {
  file: string
  before: string | null
  after: string | null
  onlyAdds: number
  isSure: number
  isUndone: number
}

/** A run's saves, and the contents that it keeps, go when it does. */
export class Saves implements SaveHistory {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  begin(file: string, intents: SaveIntent[], contents?: Contents): void {
    const sql = 'INSERT INTO saves (id, file, kind, start, bytes, before, after) VALUES (?, ?, ?, ?, ?, ?, ?)'
    this.#database.writeDurably(() => {
      for (const intent of intents) {
        const [start, after] = intent.kind === 'append' ? [intent.start, null] : [null, intent.after]
        this.#database.run(sql, intent.id, file, intent.kind, start, intent.bytes ?? null, intent.before, after)
        if (contents && intent.kind !== 'append') this.#keepFor(file, intent, contents)
      }
    })
  }

  #keepFor(file: string, { id, before, after }: Rewriting, contents: Contents): void {
    const run = id.slice(0, id.indexOf(' '))
    const sql = `SELECT ${RUN} AS run, after FROM saves WHERE file = ? AND outcome = 'done' ORDER BY key DESC LIMIT 1`
    const last = this.#database.get<{ run: string; after: string | null }>(sql, file)
    // An undo goes straight back to before the first of the run's saves that follow one another.
    if (last?.run !== run || last.after !== before) this.#keep(run, before, contents.before)
    this.#keep(run, after, contents.after)
  }

  #keep(run: string, hash: string, bytes: Uint8Array | undefined): void {
    const database = this.#database
    if (!bytes || database.get('SELECT 1 FROM kept_contents WHERE run = ? AND hash = ?', run, hash)) return
    const latest = '(SELECT coalesce(max(upto), 0) FROM kept_contents)'
    database.run(`INSERT INTO kept_contents VALUES (${latest} + ?, ?, ?, ?)`, bytes.length + 1, run, hash, bytes)
    database.run(`DELETE FROM kept_contents WHERE upto <= ${latest} - ?`, KEPT.allBytes - KEPT.fileBytes)
  }

  unsettled(file: string): SaveIntent[] {
    return this.#database.all(
      `${LOGGED} INDEXED BY saves_unsettled WHERE file = ? AND outcome IS NULL ORDER BY key`,
      file,
    )
  }

  settle(ids: string[], outcome: SaveOutcome): void {
    this.#database.write(() => {
      for (const id of ids) this.#database.run('UPDATE saves SET outcome = ? WHERE id = ?', outcome, id)
    })
  }

  outcomeOf(id: string): SaveOutcome {
    const row = this.#database.get<{ outcome: SaveOutcome | null }>('SELECT outcome FROM saves WHERE id = ?', id)
    return row ? (row.outcome ?? 'unknown') : 'undone'
  }

  ofRun(run: string, file: string): LoggedSave[] {
    return this.#database.all(`${LOGGED} WHERE file = @file AND ${OF_RUN} AND ${MADE} ORDER BY key`, { run, file })
  }

  ofFile(file: string, from: number): LoggedSave[] {
    return this.#database.all(`${LOGGED} WHERE file = ? AND key >= ? AND ${MADE} ORDER BY key`, file, from)
  }

  kept(run: string, hash: string): Uint8Array | undefined {
    const sql = 'SELECT bytes FROM kept_contents WHERE run = ? AND hash = ?'
    return this.#database.get<{ bytes: Uint8Array }>(sql, run, hash)?.bytes
  }

  /** In the order in which the run came to them. */
  filesOf(run: string): SavedFile[] {
    const own = `FILTER (WHERE kind != 'undo')`
    const sql = `SELECT files.file, first.before, last.after, onlyAdds, isSure, isUndone FROM (
        SELECT file, min(key) AS began, max(key) ${own} AS ended, min(kind != 'replace') AS onlyAdds,
          min(outcome IS 'done') ${own} AS isSure, max(kind = 'undo' AND outcome IS 'done') AS isUndone
        FROM saves WHERE ${OF_RUN} AND ${MADE} GROUP BY file
      ) AS files JOIN saves AS first ON first.key = began JOIN saves AS last ON last.key = ended ORDER BY began`
    return this.#database.all(sql, { run })
  }

  /** The saves that an undo has taken back, or may have: each with its file and the path of its step. */
  takenBack(run: string): { path: string; file: string }[] {
    const ofRun = `FROM saves WHERE ${OF_RUN} AND ${MADE}`
    const sql = `SELECT id, file ${ofRun} AND kind != 'undo' AND file IN (SELECT file ${ofRun} AND kind = 'undo')`
    return this.#database
      .all<{ id: string; file: string }>(sql, { run })
      .map(({ id, file }) => ({ path: id.split(' ')[1] ?? '', file }))
  }
}
