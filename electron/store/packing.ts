import { hash } from 'node:crypto'
import { present } from '#shared/errors.ts'
import { isObject, type Json, type JsonObject } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import type { Database } from './database.ts'

// Events as rows. A large value is stored once, by its hash, however many events carry it.

const LARGE = 4096
const PREVIEW = 2000

/** A value that was taken out of a record: under which key, and which key of that, and whether it is bare text. */
type Reference = { key: string; inner?: string; hash: string; isText: boolean }

/** Keys whose value is a text with its data, settings, a task or an answer. Their parts recur from one event to the next. */
const SPLIT_KEYS = new Set(['input', 'output', 'settings', 'value', 'values', 'task'])

/** A run cannot be folded without these, so they are never cut down. */
const ESSENTIAL_KEYS = new Set(['workflows', 'rules', 'task', 'inputs'])

export function pack(database: Database, record: object): string {
  const whole = JSON.stringify(record)
  if (whole.length < LARGE) return whole

  const large: Reference[] = []
  function setAside(value: Json | undefined, key: string, inner?: string): Json | undefined {
    // SQLite would spoil half a surrogate pair, which JSON escapes.
    const isText = typeof value === 'string' && value.isWellFormed()
    const body = isText ? value : JSON.stringify(value ?? null)
    if (body.length < LARGE) return value
    const reference = { key, inner, hash: hash('sha256', body, 'base64url'), isText }
    if (!database.get('SELECT 1 FROM large_values WHERE hash = ?', reference.hash)) {
      database.run('INSERT INTO large_values VALUES (?, ?, ?)', reference.hash, clipped(body, PREVIEW), body)
    }
    large.push(reference)
    return null
  }
  const slim = (parts: JsonObject, change: (value: Json, key: string) => unknown): object =>
    Object.fromEntries(Object.entries(parts).map(([key, value]) => [key, change(value, key)]))

  const rest = slim(record as JsonObject, (value, key) =>
    SPLIT_KEYS.has(key) && isObject(value)
      ? slim(value, (part, inner) => setAside(part, key, inner))
      : setAside(value, key),
  )
  return JSON.stringify({ ...rest, $large: large })
}

/** Makes a reader of rows. With `previews`, a large text is cut short, large data is null and large details are left out. */
export function unpacker(database: Database, { previews = false } = {}): <T>(row: string) => T {
  // Equal values are one value in memory too.
  const values = new Map<string, Json>()

  function fetch({ key, inner, hash, isText }: Reference): Json {
    if (previews && key === 'task' && inner === 'details') return []
    const isCut = previews && !ESSENTIAL_KEYS.has(key)
    if (isCut && !isText) return null
    const name = `${hash}:${isText}:${isCut}`
    if (!values.has(name)) {
      const sql = `SELECT ${isCut ? 'start' : 'body'} AS body FROM large_values WHERE hash = ?`
      const { body } = present(database.get<{ body: string }>(sql, hash), 'A stored value')
      values.set(name, isText ? body : JSON.parse(body))
    }
    return values.get(name) ?? null
  }

  return (row) => {
    const record = JSON.parse(row)
    if (!record.$large) return record
    const { $large, ...whole } = record
    for (const reference of $large as Reference[]) {
      const { key, inner } = reference
      whole[key] = inner === undefined ? fetch(reference) : { ...whole[key], [inner]: fetch(reference) }
    }
    return whole
  }
}
