import { createHash, hash as hashOf } from 'node:crypto'
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import { present } from '#shared/errors.ts'
import { CHARACTERS_AT_ONCE, ITEMS_AT_ONCE, slicesOf, textSlicesOf } from '#shared/slices.ts'
import type { Json } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import type { Database } from './database.ts'

// A large value is stored once, by the hash of its body: its text, or else its JSON. The body is taken in slices, so
// that it is never whole in memory. One that has several is stored in compressed parts.

export const LARGE = 4096
const PREVIEW = 2000
/** Short texts are collected much sooner than long ones. */
const ITEMS_IN_A_SLICE = 400
const PART_BYTES = 500_000
const QUICKEST = { chunkSize: 64 * 1024, params: { [constants.BROTLI_PARAM_QUALITY]: 0 } }

export type Stored = { hash: string; isText: boolean }

function* jsonSlicesOf(value: Json): Generator<string> {
  if (!Array.isArray(value) || value.length <= ITEMS_AT_ONCE) return yield* textSlicesOf(JSON.stringify(value))
  let before = '['
  for (const items of slicesOf(value, ITEMS_IN_A_SLICE)) {
    yield* textSlicesOf(before + JSON.stringify(items).slice(1, -1))
    before = ','
  }
  yield ']'
}

function compress(...lists: Iterable<string>[]): { hash: string; compressed: Buffer[] } {
  const digest = createHash('sha256')
  const compressed: Buffer[] = []
  // One buffer for all, since those that are done with are slow to be freed.
  const room = Buffer.allocUnsafe(PART_BYTES + 3 * (CHARACTERS_AT_ONCE + 1))
  let filled = 0
  function endPart(): void {
    digest.update(room.subarray(0, filled))
    compressed.push(brotliCompressSync(room.subarray(0, filled), QUICKEST))
    filled = 0
  }
  for (const slices of lists) {
    for (const slice of slices) {
      if (filled >= PART_BYTES) endPart()
      filled += room.write(slice, filled)
    }
  }
  endPart()
  return { hash: digest.digest('base64url'), compressed }
}

export function isStored(database: Database, hash: string): boolean {
  return Boolean(database.get('SELECT 1 FROM large_values WHERE hash = ?', hash))
}

/** Undefined for a value that is not large. */
export function storeIfLarge(database: Database, value: Json): Stored | undefined {
  // SQLite would spoil half a surrogate pair, which JSON escapes.
  const isText = typeof value === 'string' && value.isWellFormed()
  const slices = isText ? textSlicesOf(value) : jsonSlicesOf(value)
  const first: string = slices.next().value ?? ''
  const second = slices.next()
  if (second.done && first.length < LARGE) return undefined

  const { hash, compressed } = second.done
    ? { hash: hashOf('sha256', first, 'base64url'), compressed: [] }
    : compress([first, second.value], slices)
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
