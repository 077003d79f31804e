import { type Area, areaOf, columnNumber, copied, referenceOf } from './references.ts'
import { attributesOf, element, elements, stringIn, textIn } from './xml.ts'

export type Plain = string | number | boolean | null

export interface Cell {
  /** A date is its number. Undefined for a formula that has not been calculated. */
  value: Plain | undefined
  style: number
  formula?: string
  /** Names the formula that it shares with other cells. */
  group?: string
  /** The cells that its formula fills, if it is an array formula. */
  fills?: Area
  /** Such as `#DIV/0!`. */
  error?: string
}

export type Row = (Cell | undefined)[]

export interface Cells {
  /** By their numbers, with holes. */
  rows: (Row | undefined)[]
  formulas: { row: number; column: number; cell: Cell; formula: string }[]
  merged: Area[]
  filtered: Area | undefined
  hidesRows: boolean
  /** The style that an empty cell of that column has. */
  columnStyle(column: number): number
}

/** A sheet's XML before its rows, of its rows, and after them. */
export function splitSheet(xml: string): { head: string; body: string; tail: string; prefix: string } {
  const open = /<([\w.-]+:)?sheetData\b[^>]*?(\/?)>/.exec(xml)
  if (!open) throw new Error('a sheet of it is missing')
  const [whole, prefix = '', isEmpty] = open
  const [start, close] = [open.index + whole.length, `</${prefix}sheetData>`]
  const end = isEmpty ? start : xml.lastIndexOf(close)
  if (end < 0) throw new Error('a sheet of it is cut short')
  const tail = xml.slice(isEmpty ? end : end + close.length)
  return { head: xml.slice(0, open.index), body: xml.slice(start, end), tail, prefix }
}

export function columnAt(reference: string | undefined, previous: number): number {
  return reference ? columnNumber(reference.replace(/[\d$]+/g, '')) : previous + 1
}

function storedValue(type: string | undefined, stored: string, strings: string[]): Plain {
  if (type === 'str' || type === 'inlineStr') return textIn(stored)
  if (stored === '' || type === 'e') return null
  if (type === 'b') return stored === '1' || stored === 'true'
  if (type === 'd') return stored.replace(/(T00:00:00)?(\.\d+)?Z?$/, '')
  if (type !== 's') return Number.isFinite(Number(stored)) ? Number(stored) : textIn(stored)
  const string = strings[Number(stored)]
  if (string === undefined) throw new Error('a text of it is missing')
  return string
}

export function cellsOf(xml: string, strings: string[]): Cells {
  const { head, body, tail, prefix: p } = splitSheet(xml)
  // The first kind is nearly every cell, which is so read in one step.
  const pattern = new RegExp(
    [
      `<${p}c r="([A-Z]+)\\d+"(?: s="(\\d+)")?(?: t="([sn])")?><${p}v>([^<]*)</${p}v></${p}c>`,
      `<${p}c(\\s[^>]*?)?(?:/>|>(.*?)</${p}c\\s*>)`,
      `<${p}row\\b(?: r="(\\d+)")?([^>]*)>`,
    ].join('|'),
    'gs',
  )
  const rows: Cells['rows'] = []
  const formulas: Cells['formulas'] = []
  const shared = new Map<string, { formula: string; row: number; column: number }>()
  let hidesRows = false
  let [row, column, cells]: [number, number, Row] = [0, -1, []]

  function fullCell(attributes: string, inner: string): Cell {
    const { r, s, t } = attributesOf({ attributes })
    column = columnAt(r, column)
    const stored = element(inner, 'v')?.inner
    const inline = t === 'inlineStr' ? element(inner, 'is') : undefined
    const cell: Cell = {
      value: inline ? stringIn(inline.inner) : storedValue(t, stored ?? '', strings),
      style: Number(s) || 0,
    }
    if (t === 'e' && stored) cell.error = stored
    const written = element(inner, 'f')
    if (!written) return cell
    const { t: kind, si, ref } = attributesOf(written)
    const formula = textIn(written.inner)
    if (kind === 'shared' && si !== undefined) {
      cell.group = si
      if (formula) shared.set(si, { formula, row, column })
    } else if (!formula) return cell
    if (kind === 'array' && ref) cell.fills = areaOf(referenceOf(ref))
    if (!inline && (stored === undefined || (stored === '' && t !== 'str'))) cell.value = undefined
    formulas.push({ row, column, cell, formula })
    return cell
  }

  for (let match = pattern.exec(body); match; match = pattern.exec(body)) {
    if (match[1] !== undefined) {
      column = columnNumber(match[1])
      cells[column] = { value: storedValue(match[3], match[4] ?? '', strings), style: Number(match[2] ?? 0) }
    } else if (match[8] === undefined) {
      const cell = fullCell(match[5] ?? '', match[6] ?? '')
      cells[column] = cell
    } else {
      row = Number(match[7] ?? attributesOf({ attributes: match[8] }).r ?? row + 1)
      hidesRows ||= /\shidden=.(1|true)/.test(match[8])
      column = -1
      cells = rows[row] ?? []
      rows[row] = cells
    }
  }
  for (const one of formulas) {
    const first = one.formula ? undefined : shared.get(one.cell.group ?? '')
    if (first) one.formula = copied(first.formula, one.row - first.row, one.column - first.column)
    one.cell.formula = one.formula
    // The other cells of an array formula have no formula of their own, and would pass for empty.
    const { fills, value } = one.cell
    if (fills && value === undefined)
      for (const filled of rows.slice(fills.top, fills.bottom + 1))
        for (const cell of filled?.slice(fills.left, fills.right + 1) ?? []) if (cell) cell.value = undefined
  }

  const areas = (name: string): Area[] =>
    elements(tail, name).map((found) => areaOf(referenceOf(attributesOf(found).ref ?? 'A1')))
  const columns = elements(head, 'col').map(attributesOf)
  const columnStyle = (place: number): number =>
    Number(columns.find(({ min, max }) => Number(min) <= place + 1 && place < Number(max))?.style ?? 0)
  return { rows, formulas, merged: areas('mergeCell'), filtered: areas('autoFilter')[0], hidesRows, columnStyle }
}
