import { plainNumber } from '#shared/plain-number.ts'
import { type Json, type JsonObject, own, toText } from '#shared/value.ts'
import { keysOf } from '../documents/names.ts'
import type { KnownColumn, ListColumn } from './session.ts'
import { namesIn, type Token } from './statement.ts'

// A CSV's cells are all text, and a server wants types. They follow the column of the same name where there is one.

const DAY = /^\d{4}-\d\d-\d\d$/
const LOCAL_TIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?$/
const ZONED_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)$/

function kindOf(values: Json[], like: KnownColumn | undefined): ListColumn['kind'] {
  if (like?.family === 'text') return 'text'
  const filled = values.filter((value) => value !== null && value !== '')
  if (filled.length === 0) return like ? 'like' : 'text'
  if (filled.some((value) => typeof value === 'object')) return 'json'
  if (like?.family === 'parsed') return 'like'
  const all = (pattern: RegExp): boolean => filled.every((value) => pattern.test(String(value)))
  const isNumber = (value: Json): boolean =>
    typeof value === 'number' ||
    (like?.family === 'number' ? /^-?\d+(\.\d+)?$/.test(String(value)) : plainNumber(String(value)) !== undefined)
  if (filled.every(isNumber)) return all(/^-?\d{1,18}$/) ? 'whole' : 'decimal'
  if (all(/^(true|false)$/i)) return 'boolean'
  return all(DAY) ? 'date' : all(LOCAL_TIME) ? 'time' : all(ZONED_TIME) ? 'moment' : 'text'
}

/** An empty list does not say what its columns are, so it gets every name in the SQL. */
export function columnsOf(records: JsonObject[], tokens: Token[], known: KnownColumn[]): ListColumn[] {
  const keys = keysOf(records)
  const named = namesIn(tokens)
  // The table that the SQL names first is the one that it writes to.
  const candidates = known.toSorted((a, b) => named.indexOf(a.table) - named.indexOf(b.table))
  return [...(keys.size > 0 ? keys : named)].map((key) => {
    const lower = key.toLowerCase()
    // Without quotes, PostgreSQL reads Total as total.
    const name = !named.includes(key) && named.includes(lower) && !keys.has(lower) ? lower : key
    const like = candidates.find((column) => column.name.toLowerCase() === lower)
    const values = records.map((record) => own(record, key) ?? null)
    const kind = kindOf(values, like)
    const cells = values.map((value) => {
      if (value === null || (value === '' && kind !== 'text')) return null
      return kind === 'json' ? JSON.stringify(value) : toText(value)
    })
    return { name, kind, like, cells }
  })
}
