import { plainNumber } from '#shared/plain-number.ts'
import { isBlank, type Json } from '#shared/value.ts'
import { numberReadings } from '../documents/csv-numbers.ts'
import { type Cell, columnType, toCell } from './cells.ts'

/** One column of a list, as it is put into a table. */
export interface Column {
  table: string
  name: string
  type: string
  /** As they are in the list. */
  values: Json[]
  cellOf(value: Json): Cell
  /** Set where texts were put in as numbers: the first value that each cell stands for. Worked out when first asked for. */
  originals?: () => Map<Cell, Json>
}

function numberIn(value: Json): number | undefined {
  return typeof value === 'string' ? plainNumber(value.trim()) : typeof value === 'number' ? value : undefined
}

/** Blanks may stand among the numbers, and so may a few words such as `n/a`. */
function holdsNumbers(values: Json[]): boolean {
  let [numbers, words] = [0, 0]
  for (const value of values) {
    if (numberIn(value) !== undefined) numbers += 1
    else if (isBlank(value)) continue
    else if (typeof value === 'string' && !/\d/.test(value)) words += 1
    else return false
  }
  return numbers > 0 && numbers >= words
}

export function isText(values: Json[]): boolean {
  return values.some((value) => typeof value === 'string' && !isBlank(value)) && !holdsNumbers(values)
}

/** `staysText` is asked only of texts that could go in as numbers. */
export function columnOf(table: string, name: string, values: Json[], staysText: () => boolean): Column {
  const column = { table, name, values }
  if (!values.some((value) => typeof value === 'string') || !holdsNumbers(values) || staysText())
    return { ...column, type: columnType(values), cellOf: toCell }

  // 100.00 has to stay a decimal, or it would divide as a whole number does.
  const isWhole = values.every((value) => !/[.e]/.test(String(value)) || numberIn(value) === undefined)
  function cellOf(value: Json): Cell {
    const number = numberIn(value)
    return number === undefined ? (isBlank(value) ? null : toCell(value)) : isWhole ? BigInt(number) : number
  }
  const known = new Map<Cell, Json>()
  function originals(): Map<Cell, Json> {
    // From the end, so that the first value stays.
    if (known.size === 0) for (const value of values.toReversed()) known.set(cellOf(value), value)
    return known
  }
  return { ...column, type: isWhole ? 'INTEGER' : 'REAL', cellOf, originals }
}

/** What a cell was in its list, by the first of these columns that has it. */
export function originalOf(cell: Cell, columns: Column[]): Json | undefined {
  for (const { originals } of columns) {
    const original = originals?.().get(cell)
    if (original !== undefined) return original
  }
  return undefined
}

/** Whether a column is of amounts such as `1,200.50` or `€5`, which as text have no useful order. */
export function holdsAmounts({ values, originals }: Column): boolean {
  if (originals) return false
  const texts = values.filter((value) => typeof value === 'string' && !isBlank(value)).map(String)
  const figures = texts.filter((text) => /\d/.test(text))
  return (
    figures.length * 2 >= texts.length &&
    figures.some((text) => /[,%\p{Sc}]|^-?\./u.test(text)) &&
    figures.every((text) => numberReadings(text.replace(/%$/, '')).some((reading) => reading !== undefined))
  )
}
