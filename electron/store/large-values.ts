import { createHash, hash as hashOf } from 'node:crypto'
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import { present } from '#shared/errors.ts'
import { CHARACTERS_AT_ONCE, ITEMS_AT_ONCE, slicesOf, textSlicesOf } from '#shared/slices.ts'
import type { Json } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import type { Database } from './database.ts'

// A large value is stored once, by the hash of its body: its text, or else its JSON. The body is taken in parts, so
// that it is never whole in memory. One of several parts is compressed.

export const LARGE = 4096
const PREVIEW = 2000
const QUICKEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } }

export type Stored = { hash: string; isText: boolean }

function* jsonPartsOf(value: Json): Generator<string> {
  if (!Array.isArray(value) || value.length <= ITEMS_AT_ONCE) return yield* textSlicesOf(JSON.stringify(value))
  let before = '['
  for (const items of slicesOf(value)) {
    yield* textSlicesOf(before + JSON.stringify(items).slice(1, -1))
    before = ','
  }
  yield ']'
}

function compress(...lists: Iterable<string>[]): { hash: string; compressed: Buffer[] } {
  const digest = createHash('sha256')
  const compressed: Buffer[] = []
  // One buffer for all, since those that are done with are slow to be freed.
  const room = Buffer.allocUnsafe(3 * (CHARACTERS_AT_ONCE + 1))
  for (const parts of lists) {
    for (const part of parts) {
      const bytes = room.subarray(0, room.write(part))
      digest.update(bytes)
      compressed.push(brotliCompressSync(bytes, QUICKEST))
    }
  }
  return { hash: digest.digest('base64url'), compressed }
}

export function isStored(database: Database, hash: string): boolean {
  return Boolean(database.get('SELECT 1 FROM large_values WHERE hash = ?', hash))
}

/** Undefined for a value that is not large. */
export function storeIfLarge(database: Database, value: Json): Stored | undefined {
  // SQLite would spoil half a surrogate pair, which JSON escapes.
  const isText = typeof value === 'string' && value.isWellFormed()
  const parts = isText ? textSlicesOf(value) : jsonPartsOf(value)
  const first: string = parts.next().value ?? ''
  const second = parts.next()
  if (second.done && first.length < LARGE) return undefined

  const { hash, compressed } = second.done
    ? { hash: hashOf('sha256', first, 'base64url'), compressed: [] }
    : compress([first, second.value], parts)
  if (!isStored(database, hash)) {
    database.run('INSERT INTO large_values VALUES (?, ?, ?)', hash, clipped(first, PREVIEW), second.done ? first : '')
    for (const [number, bytes] of compressed.entries())
      database.run('INSERT INTO large_parts VALUES (?, ?, ?)', hash, number, bytes)
  }
  return { hash, isText }
}

export function startOf(database: Database, hash: string): string {
  const row = database.get<{ start: string }>('SELECT start FROM large_values WHERE hash = ?', hash)
  return present(row, 'A stored value').start
}

export function bodyOf(database: Database, hash: string): string {
  // One statement, since another process may remove the value between two.
  const sql = 'SELECT body, bytes FROM large_values LEFT JOIN large_parts USING (hash) WHERE hash = ? ORDER BY number'
  const rows = database.all<{ body: string; bytes: Buffer | null }>(sql, hash)
  present(rows[0], 'A stored value')
  return rows.map(({ body, bytes }) => (bytes ? brotliDecompressSync(bytes).toString() : body)).join('')
}
