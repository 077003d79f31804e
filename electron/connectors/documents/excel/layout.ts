import { findHeader } from '../csv-layout.ts'
import { hasTotalLabel, isTotals, isUnits, type Row as TextRow } from '../csv-trimmings.ts'
import { looseName } from '../names.ts'
import type { Cell, Plain, Row } from './cells.ts'
import { numberAs } from './number-formats.ts'
import { tokensOf } from './references.ts'
import { targetOf } from './targets.ts'
import type { Sheet, Table, Workbook } from './workbook.ts'

const SAMPLE_ROWS = 200
const ADDS_UP = /\b(SUM|SUMIFS?|SUMPRODUCT|SUBTOTAL|AGGREGATE|AVERAGE|COUNTA?)\(/i
const PHRASE = /\S\s+\S+\s+\S|:/

export type Trimming = 'a title' | 'a row of units' | 'a row of totals' | 'a note' | 'a part of another table'

/** Where a sheet's data is. Reading and adding rows both go by it. Rows are given by their numbers. */
export interface Layout {
  headerRow: number
  /** The column of the first of `header`. */
  left: number
  header: string[]
  rows: number[]
  leftOut: { as: Trimming; row: number }[]
  table: Table | undefined
}

export function shownValue(book: Workbook, cell: Cell | undefined): Plain {
  const value = cell?.value ?? null
  return typeof value === 'number' ? numberAs(book.meanings[cell?.style ?? 0], value, book.is1904) : value
}

export function textsOf(book: Workbook, cells: Row = []): string[] {
  return Array.from(cells, (cell) => cell?.error ?? String(shownValue(book, cell) ?? ''))
}

export function isFilled(cell: Cell | undefined): boolean {
  if (!cell) return false
  return typeof cell.value === 'string' ? cell.value.trim() !== '' : cell.value !== null || cell.error !== undefined
}

const isTyped = (cell: Cell | undefined): boolean => isFilled(cell) && cell?.formula === undefined

/** A cell that spans rows names each of them. An amount would then count twice, so it is left. */
function spreadMerged(book: Workbook, sheet: Sheet): void {
  const { rows, merged } = book.cells(sheet)
  for (const { top, bottom, left, right } of merged) {
    const cell = rows[top]?.[left]
    if (!cell || left !== right || typeof shownValue(book, cell) !== 'string') continue
    for (const cells of rows.slice(top + 1, bottom + 1))
      if (cells?.some(isFilled)) cells[left] = { value: cell.value, style: cell.style }
  }
}

function headerRowOf(book: Workbook, sheet: Sheet, filled: number[], names: readonly string[]): number {
  const { rows } = book.cells(sheet)
  const [first = 1] = filled
  const sample = Array.from({ length: SAMPLE_ROWS }, (_, index) => textsOf(book, rows[first + index]))
  const found = first + findHeader(sample, new Set(names.map(looseName))).headerRow
  // A title with a date at the far end of its row reaches as far as a header does.
  const next = filled.find((row) => row > found) ?? found
  const [upper = [], lower = []] = [found, next].map((row) => rows[row]?.filter(isFilled))
  const isTitle = upper.length > 1 && upper.length * 2 <= lower.length && !rows[found]?.[upper.length - 1]?.value
  return isTitle && lower.every((cell) => typeof cell?.value === 'string') ? next : found
}

/** Undefined for an empty sheet. Columns that are expected, by `names`, settle any doubt. */
export function layoutOf(book: Workbook, sheet: Sheet, names: readonly string[]): Layout | undefined {
  spreadMerged(book, sheet)
  const { rows: all, filtered } = book.cells(sheet)
  const filled: number[] = []
  all.forEach((cells, row) => {
    if (cells?.some(isFilled)) filled.push(row)
  })
  if (filled.length === 0) return undefined

  const tables = book.tables
    .filter((one) => one.sheet.part === sheet.part && one.hasHeader)
    .sort((a, b) => a.area.top - b.area.top || a.area.left - b.area.left)
  const table = tables.find(({ columns }) => columns.some(({ name }) => names.includes(name))) ?? tables[0]
  const marked = table?.area.top ?? filtered?.top
  const headerRow = marked && filled.includes(marked) ? marked : headerRowOf(book, sheet, filled, names)
  const titles = all[headerRow] ?? []
  let [left, right] = [Number.POSITIVE_INFINITY, 0]
  if (table) {
    ;({ left, right } = table.area)
    while (isFilled(titles[right + 1]) && !tables.some(({ area }) => area.left === right + 1)) right++
  } else {
    for (const row of filled) {
      if (row < headerRow) continue
      left = Math.min(left, all[row]?.findIndex(isFilled) ?? left)
      right = Math.max(right, all[row]?.findLastIndex(isFilled) ?? right)
    }
  }
  const cellsAt = (row: number): Row => all[row]?.slice(left, right + 1) ?? []
  const texts = textsOf(book, cellsAt(headerRow))
  const header = Array.from({ length: right - left + 1 }, (_, place) => texts[place]?.replace(/\s+/g, ' ').trim() ?? '')

  const beneath = tables.find(({ area }) => area.top > headerRow && area.left <= right && left <= area.right)
  const end = table && beneath ? table.area.bottom : Number.POSITIVE_INFINITY
  const under = filled.filter((row) => row > headerRow && (!table || cellsAt(row).some(isFilled)))
  const layout: Layout = {
    headerRow,
    left,
    header,
    table,
    rows: under.filter((row) => row <= end),
    leftOut: [
      ...filled.filter((row) => row < headerRow).map((row) => ({ as: 'a title' as const, row })),
      ...under.filter((row) => row > end).map((row) => ({ as: 'a part of another table' as const, row })),
    ],
  }
  trim(book, sheet, layout, cellsAt)
  layout.leftOut.sort((a, b) => a.row - b.row)
  return layout
}

/** Whether a formula of the row adds up what is above it in its own column. */
function addsUp(book: Workbook, sheet: Sheet, row: number, left: number, cells: Row): boolean {
  if (!cells.some((cell) => cell?.formula)) return false
  const typed = cells.filter(isTyped)
  const isLabelled = hasTotalLabel(textsOf(book, typed))
  if (!isLabelled && (typed.length > 2 || typed.some((cell) => typeof cell?.value === 'number'))) return false
  return cells.some((cell, place) => {
    const column = left + place
    if (!cell?.formula || !(isLabelled || ADDS_UP.test(cell.formula))) return false
    const areas = tokensOf(cell.formula).flatMap((token) => targetOf(book, token, { sheet, row, column }) ?? [])
    const own = areas.filter((one) => one.sheet.part === sheet.part).map(({ area }) => area)
    // A running balance looks up too, but also along its own row.
    if (own.some(({ top, bottom }) => top === row && bottom === row)) return false
    return own.some((area) => area.top < row && area.left <= column && column <= area.right)
  })
}

/** Takes the rows that are not data out of the layout's. */
function trim(book: Workbook, sheet: Sheet, layout: Layout, cellsAt: (row: number) => Row): void {
  const { table, left, header, leftOut } = layout
  const textRow = (row: number): TextRow => ({ number: row, cells: textsOf(book, cellsAt(row)) })
  const typedIn = (row: number): Row => cellsAt(row).filter(isTyped)
  const totals = new Set(
    layout.rows.filter(
      (row) => (table?.hasTotals && row === table.area.bottom) || addsUp(book, sheet, row, left, cellsAt(row)),
    ),
  )
  const rows = layout.rows.filter((row) => !totals.has(row))
  layout.rows = rows
  for (const row of totals) leftOut.push({ as: 'a row of totals', row })
  const [firstTotal = Number.POSITIVE_INFINITY] = totals

  const [first] = rows
  if (first && isUnits(textRow(first), rows.slice(1, SAMPLE_ROWS).map(textRow)))
    leftOut.push({ as: 'a row of units', row: rows.shift() ?? first })

  const model = rows[0] && rows[0] < firstTotal ? cellsAt(rows[0]) : []
  const usual = model.filter(isTyped).length
  const hasInputs = usual > 0 || table?.columns.some(({ formula }) => formula)
  for (let row = rows.at(-1); row !== undefined; row = rows.at(-1)) {
    const typed = typedIn(row)
    const isApart = row > (rows.at(-2) ?? row) + 1 && !(table && row <= table.area.bottom)
    const isRemark = isApart && usual > 2 && typed.length === 1 && PHRASE.test(String(typed[0]?.value))
    // Formulas that were filled down ahead of the data.
    const isSpare =
      hasInputs && typed.length === 0 && cellsAt(row).every((cell, place) => !isFilled(cell) || !isTyped(model[place]))
    if (isRemark || (row > firstTotal && typed.length < Math.max(usual, 1))) leftOut.push({ as: 'a note', row })
    else if (!isSpare) break
    rows.pop()
  }

  const last = rows.at(-1)
  const mayBeTotals = last && header.length > 1 && hasTotalLabel(textRow(last).cells)
  if (mayBeTotals && isTotals(textRow(last), rows.slice(0, -1).map(textRow)))
    leftOut.push({ as: 'a row of totals', row: rows.pop() ?? last })
}
