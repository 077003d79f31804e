import { Refusal } from '#shared/errors.ts'
import { type Json, jsonOf } from '#shared/value.ts'

export type Cell = null | string | number | bigint | Buffer

// SQLite hands a column's declared type back with a result, which is how these two find their way home.
const BOOLEAN = 'BOOLEAN'
const NESTED = 'JSON TEXT'

export function columnType(values: Json[]): string {
  const first = values.find((value) => value !== null)
  const kind = typeof first
  if (first === undefined || values.some((value) => value !== null && typeof value !== kind)) return ''
  if (kind === 'number') return values.every((value) => Number.isSafeInteger(value ?? 0)) ? 'INTEGER' : 'REAL'
  return kind === 'string' ? 'TEXT' : kind === 'boolean' ? BOOLEAN : NESTED
}

export function toCell(value: Json): Cell {
  // Bound as a number, 3 would be 3.0 wherever it met text.
  if (typeof value === 'boolean' || (typeof value === 'number' && Number.isSafeInteger(value))) return BigInt(value)
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : value
}

export function fromCell(cell: Cell, { name, type }: { name: string; type: string | null }): Json {
  if (typeof cell === 'bigint') {
    if (type?.toUpperCase() === BOOLEAN && (cell === 0n || cell === 1n)) return cell === 1n
    return Number.isSafeInteger(Number(cell)) ? Number(cell) : String(cell)
  }
  if (typeof cell === 'string') return type === NESTED ? (jsonOf(cell) ?? cell) : cell
  if (typeof cell === 'number' && !Number.isFinite(cell)) {
    throw new Refusal(`The column "${name}" holds a number that is not finite.`)
  }
  return Buffer.isBuffer(cell) ? cell.toString('hex') : cell
}
