import { isObject, type Json, type JsonObject } from '#shared/value.ts'
import type { Database } from './database.ts'
import { bodyOf, isStored, LARGE, type Stored, startOf, storeIfLarge } from './large-values.ts'

// Events as rows. A large value is stored once, by its hash, however many events carry it.

const HASHES_KEPT = 4

/** A value that was taken out of a record: under which key, and which key of that, and whether it is bare text. */
type Reference = Stored & { key: string; inner?: string }

/** Keys whose value is a text with its data, settings, a task or an answer. Their parts recur from one event to the next. */
const SPLIT_KEYS = new Set(['input', 'output', 'settings', 'value', 'values', 'task'])

/** A run cannot be folded without these, so they are never cut down. */
const ESSENTIAL_KEYS = new Set(['workflows', 'offered', 'rules', 'task', 'inputs'])

/** The hashes of the latest large values, so that one which is passed from step to step is read only once. */
export type Hashes = Map<Json, Stored>

/** Spares turning a record into text only to learn that it is large. */
function hasLargePart(record: JsonObject, depth = 2): boolean {
  for (const key in record) {
    const value = record[key]
    const isLong = (typeof value === 'string' || Array.isArray(value)) && value.length >= LARGE
    if (isLong || (depth > 1 && isObject(value) && hasLargePart(value, 1))) return true
  }
  return false
}

/** Undefined for a value that is small enough to stay in its record. */
function keep(database: Database, value: Json, hashes: Hashes): Stored | undefined {
  // A transaction may have been rolled back, so only the database knows what it has.
  const known = hashes.get(value)
  if (known && isStored(database, known.hash)) return known

  const kept = storeIfLarge(database, value)
  if (!kept) return undefined
  if (hashes.size >= HASHES_KEPT) hashes.clear()
  hashes.set(value, kept)
  return kept
}

export function pack(database: Database, record: object, hashes?: Hashes): string {
  const whole = hasLargePart(record as JsonObject) ? undefined : JSON.stringify(record)
  if (whole && whole.length < LARGE) return whole

  const large: Reference[] = []
  function setAside(value: Json | undefined, key: string, inner?: string): Json | undefined {
    const kept = keep(database, value ?? null, hashes ?? new Map())
    if (kept) large.push({ key, inner, ...kept })
    return kept ? null : value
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

/** The large values that a packed record refers to. */
export function largeHashesIn(row: string): string[] {
  return row.includes('"$large":[{') ? ((JSON.parse(row).$large ?? []) as Reference[]).map(({ hash }) => hash) : []
}

/**
 * Makes a reader of rows. With `previews`, a large text is cut short, large data is null, and a large list of items or
 * details is empty. `bodies` has large values that the database does not.
 */
export function unpacker(
  database: Database,
  { previews = false, bodies }: { previews?: boolean; bodies?: Map<string, string> } = {},
): <T>(row: string) => T {
  // Equal values are one value in memory too.
  const values = new Map<string, Json>()

  function fetch({ key, inner, hash, isText }: Reference): Json {
    if (previews && key === 'task' && inner === 'details') return []
    const isCut = previews && !ESSENTIAL_KEYS.has(key)
    if (isCut && !isText) return key === 'items' ? [] : null
    const name = `${hash}:${isText}:${isCut}`
    if (!values.has(name)) {
      const body = bodies?.get(hash) ?? (isCut ? startOf : bodyOf)(database, hash)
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
