import { declaredShape, type Field, optionsOf, shapeOfField } from '#shared/schema/fields.ts'
import { misfit, type Shape } from '#shared/schema/shape.ts'
import { type Json, jsonOf } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { dateReadings } from './csv-dates.ts'
import { numberReadings } from './csv-numbers.ts'

/** A cell's meaning under each of two conventions, such as a decimal point and a decimal comma. */
type Readings = [Json | undefined, Json | undefined]

/** `values` are those of a sheet, where a number is one whichever way the texts beside it are written. */
export type Column = {
  cells: string[]
  values?: Json[] | undefined
  delimiter: string
  fail(index: number, fault: string): never
}

const YES = /^(true|yes|y|1|on|wahr|ja|vrai|oui|verdadero|s[ií])$/i
const NO = /^(false|no|n|0|off|falsch|nein|faux|non|falso)$/i
const NOTHING = /^(|-|–|—|n\/a|#n\/a|na|null)$/i

/** The cells of one column, as the type that its field gives it. An empty cell is null, unless the field holds text. */
export function typedColumn(field: Field, column: Column): Json[] {
  const shape = withoutNull(declaredShape(field))
  const options = new Map(optionsOf(field).map((option) => [String(option).toLowerCase(), option]))
  if (shape.kind === 'string' && options.size === 0) {
    return column.cells.map((cell) => (cell === '' && field.default !== undefined ? field.default : cell))
  }
  const cells = column.cells.map((cell) => cell.trim())
  const read = (cell: string): Readings | undefined => {
    const option = options.get(cell.toLowerCase())
    if (option !== undefined && shape.kind !== 'list') return [option, option]
    const isEmpty = ['number', 'date', 'boolean'].includes(shape.kind) ? NOTHING.test(cell) : cell === ''
    return isEmpty ? undefined : readingsOf(shape, cell)
  }
  // Dates and amounts repeat a great deal.
  const known = new Map<string, Readings | undefined>()
  const readings = cells.map((cell, index): Readings | undefined => {
    const value = column.values?.[index]
    if (typeof value === 'number' && shape.kind === 'number') return [value, value]
    return known.get(cell) ?? known.set(cell, read(cell)).get(cell)
  })
  const convention = conventionOf(readings)
  const wanted = shapeOfField({ ...field, optional: false })

  return readings.map((pair, index) => {
    if (!pair) return field.default ?? null
    const cell = cells[index] ?? ''
    const [first, second] = pair
    let value = first ?? second
    if (first !== undefined && second !== undefined && first !== second) {
      // Between commas 1.234 is the plain way to write a fraction, unless the column shows otherwise.
      const isPlain = convention === 'none' && column.delimiter === ',' && /^[-+]?\d+\.\d+$/.test(cell)
      if (convention === 'second') value = second
      else if (convention !== 'first' && !isPlain) column.fail(index, doubt(shape, cell, first, second))
    }
    const needsCheck = value === undefined || options.size > 0 || !['number', 'date'].includes(shape.kind)
    const fault = needsCheck && misfit(wanted, value ?? cell, 'it')
    return fault ? column.fail(index, fault) : (value ?? cell)
  })
}

function withoutNull(shape: Shape): Shape {
  const options = shape.kind === 'union' ? shape.options : []
  const [only, another] = options.filter((option) => option.kind !== 'literal' || option.value !== null)
  return only && !another ? only : shape
}

function readingsOf(shape: Shape, cell: string): Readings {
  if (shape.kind === 'number') return numberReadings(cell)
  if (shape.kind === 'date') return dateReadings(cell)
  if (shape.kind === 'boolean') return [YES.test(cell) ? true : NO.test(cell) ? false : undefined, undefined]
  if (shape.kind === 'list') return [jsonOf(cell) ?? cell.split(cell.includes(';') ? /\s*;\s*/ : /\s*,\s*/), undefined]
  if (shape.kind === 'union' && misfit(shape, cell, ''))
    return jsonOf(cell) ? [jsonOf(cell), undefined] : numberReadings(cell)
  return [shape.kind === 'record' ? (jsonOf(cell) ?? undefined) : cell, undefined]
}

/** The convention that a column keeps to, going by the cells that can be read in only one way. */
function conventionOf(readings: (Readings | undefined)[]): 'first' | 'second' | 'both' | 'none' {
  const hasFirst = readings.some((pair) => pair?.[0] !== undefined && pair[1] === undefined)
  const hasSecond = readings.some((pair) => pair?.[1] !== undefined && pair[0] === undefined)
  if (hasFirst) return hasSecond ? 'both' : 'first'
  return hasSecond ? 'second' : 'none'
}

function doubt(shape: Shape, cell: string, first: Json, second: Json): string {
  const fix =
    shape.kind === 'date'
      ? 'Write it with the year first.'
      : 'Write it with no thousands separator, or with more or fewer than three decimals.'
  return `"${excerpt(cell)}" could mean ${first} or ${second}, and the rest of the column does not tell which. ${fix}`
}
