import { Refusal } from '#shared/errors.ts'
import { excerpt, grouped } from '#shared/wording.ts'
import { hasTotalLabel, type Row, sumsOf } from '../csv-trimmings.ts'
import type { Cell, Plain } from './cells.ts'
import { followed, followedCell, type Growth, makeRoom } from './follow.ts'
import type { Grid } from './grid.ts'
import { isFilled, type Layout, textsOf } from './layout.ts'
import { styleFor } from './new-parts.ts'
import { dateNumber, timeNumber } from './number-formats.ts'
import { address, copied, LAST_COLUMN, LAST_ROW, overlap, referencesIn } from './references.ts'
import { forgetResults } from './stale.ts'
import type { Sheet, Workbook } from './workbook.ts'
import { attributesOf, withAttributes } from './xml.ts'

/** A column's ways are those of its last rows. */
const SAMPLE_ROWS = 20
const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/

/** `holds` is the type of its latest value. `formula` is as it would be in that `row`. */
type Column = { style: number; holds: string | undefined; formula?: { text: string; row: number; isArray?: boolean } }

/** Undefined unless the text is a number and nothing more: 007 is a code, and so is what has more digits than a cell keeps. */
export function numberIn(text: string): number | undefined {
  return PLAIN_NUMBER.test(text) && text.replace(/\D/g, '').length <= 15 ? Number(text) : undefined
}

/** Rows that are free are filled, and the rest are inserted. An empty row above the totals stays. */
function growthOf(book: Workbook, sheet: Sheet, layout: Layout, count: number): Growth {
  const { headerRow, left, header, rows, leftOut } = layout
  const right = left + header.length - 1
  const last = rows.at(-1) ?? leftOut.find(({ as }) => as === 'a row of units')?.row ?? headerRow
  const { rows: all, merged } = book.cells(sheet)
  const blocks = merged.filter((area) => area.top > last && area.left <= right && left <= area.right)
  const next = Math.min(leftOut.find(({ row }) => row > last)?.row ?? Infinity, ...blocks.map(({ top }) => top))
  const isGap =
    rows.length > 0 && next - 1 > last && !all[next - 1]?.slice(left, right + 1).some((cell) => cell?.formula)
  const at = isGap ? next - 1 : next
  const by = Math.max(0, last + 1 + count - at)
  if (Math.max(last + count, by > 0 ? all.length - 1 + by : 0) > LAST_ROW)
    throw new Refusal(
      `${book.name} would have more than the ${grouped(LAST_ROW)} rows that a sheet can. Use another sheet, or a .csv file.`,
    )
  return { sheet, left, right, headerRow, first: rows[0] ?? last + 1, last, end: last + count, at, by }
}

function columnOf(book: Workbook, { rows, left, table }: Layout, growth: Growth, column: number): Column {
  const cells = book.cells(growth.sheet)
  const latest = rows.slice(-SAMPLE_ROWS).map((row) => ({ row, cell: cells.rows[row]?.[column] }))
  const filled = latest.filter(({ cell }) => isFilled(cell) || cell?.formula)
  const model = (filled.at(-1) ?? latest.findLast(({ cell }) => cell))?.cell
  const ways = {
    style: model?.style ?? cells.columnStyle(column),
    holds: filled.length > 0 ? typeof model?.value : undefined,
  }
  // A sum that was typed in, such as =12+5, is a value.
  const isRule = (cell: Cell | undefined): boolean =>
    !!cell?.formula && /[A-Z[]/i.test(cell.formula) && (!cell.fills || cell.fills.top === cell.fills.bottom)
  const ruled = filled.filter(({ cell }) => isRule(cell))
  const { row = 0, cell } = ruled.at(-1) ?? {}
  const above = ruled.at(-2)
  // A figure that stands beside the data is not one for each row.
  const isFilledDown =
    (above && copied(above.cell?.formula ?? '', row - above.row) === cell?.formula) ||
    (row === growth.last && ruled.length * 2 >= latest.length)
  if (cell?.formula && isFilledDown) {
    // Its rows that are not fixed count from its own, wherever the totals go.
    const text = followedCell(cell.formula, growth, growth.sheet, row, column)
    return { ...ways, formula: { text, row, isArray: cell.fills !== undefined } }
  }
  const declared = table?.columns[column - left]?.formula
  if (!declared) return ways
  return { ...ways, formula: { text: followed(declared, growth, 'fixed', growth.sheet), row: growth.headerRow + 1 } }
}

/** Reading keeps such a row, since it may add up by chance. */
function refuseDoubtfulTotals(book: Workbook, sheet: Sheet, layout: Layout): void {
  const { rows } = book.cells(sheet)
  const textRow = (number: number): Row => ({ number, cells: textsOf(book, rows[number]) })
  const last = layout.rows.at(-1)
  if (last && hasTotalLabel(textRow(last).cells) && sumsOf(textRow(last), layout.rows.slice(0, -1).map(textRow)))
    throw new Refusal(
      `${book.name} ends with what may be a row of totals, which a row under it would turn into data. Give row ${last} a formula such as =SUM(…), or move it up if it is data.`,
    )
}

/** A value among the cells of an array formula would be lost when that is next calculated, or would block it. */
function refuseArrays(book: Workbook, { sheet, last, left, at }: Growth, added: Plain[][]): void {
  for (const { row, column, cell } of book.cells(sheet).formulas) {
    const { fills } = cell
    if (!fills || row >= at || fills.bottom <= last || (fills.top === fills.bottom && fills.left === fills.right))
      continue
    const isInside = (top: number, place: number): boolean =>
      overlap(fills, { top, bottom: top, left: place, right: place })
    if (
      added.some((values, index) =>
        values.some((value, place) => (value ?? '') !== '' && isInside(last + 1 + index, left + place)),
      )
    )
      throw new Refusal(
        `${book.name}: the array formula in ${address(row, column)} fills cells that the new row has values for. Leave its columns out of the row.`,
      )
  }
}

/** A total that was typed in would be wrong from now on, so it becomes the sum that it stands for. */
function keepTotalsTrue(book: Workbook, layout: Layout, growth: Growth, grid: Grid): void {
  const { first, last, end, left, right, at, by } = growth
  const { rows } = book.cells(growth.sheet)
  const row = layout.leftOut.find((one) => one.as === 'a row of totals' && one.row > last)?.row
  if (row === undefined) return
  for (let column = left; column <= right; column++) {
    const cell = rows[row]?.[column]
    const singles = referencesIn(cell?.formula ?? '').filter(
      ({ sheet, to, from }) => !sheet && !to && from.column === column,
    )
    if (
      singles.length > 1 &&
      singles.some(({ from }) => from.row === last) &&
      singles.some(({ from }) => from.row === first)
    )
      throw new Refusal(
        `${book.name}: the total in ${address(row, column)}, =${excerpt(cell?.formula ?? '')}, names its cells one by one, and would miss a new row. Change it to =SUM(${address(first, column)}:${address(last, column)}).`,
      )
    if (typeof cell?.value !== 'number' || cell.formula) continue
    const above = layout.rows.map((number) => rows[number]?.[column]?.value)
    const sum = above.reduce<number>((soFar, value) => soFar + (typeof value === 'number' ? value : 0), 0)
    if (Math.abs(sum - cell.value) >= 0.005) continue
    if (
      layout.leftOut.some(
        (one) => one.row > first && one.row < last && typeof rows[one.row]?.[column]?.value === 'number',
      )
    )
      throw new Refusal(
        `${book.name}: the total in ${address(row, column)} was typed in, and would miss a new row. Give it a formula that leaves out the subtotals above it.`,
      )
    grid.set(
      row >= at ? row + by : row,
      column,
      cell.style,
      grid.formula(`SUM(${address(first, column)}:${address(end, column)})`),
    )
  }
}

/** Puts those values, which are in the order of the header, under the sheet's data. */
export function addRows(book: Workbook, sheet: Sheet, layout: Layout, added: Plain[][]): void {
  refuseDoubtfulTotals(book, sheet, layout)
  const growth = growthOf(book, sheet, layout, added.length)
  const { left, right, last, end, at, by } = growth
  refuseArrays(book, growth, added)
  const { rows } = book.cells(sheet)
  const columns = layout.header.map((_, place) => columnOf(book, layout, growth, left + place))
  const { meanings, is1904 } = book
  const styles = new Map<string, number>()
  const restyled = (style: number, kind: Parameters<typeof styleFor>[2]): number => {
    const key = `${style} ${kind}`
    if (!styles.has(key)) styles.set(key, styleFor(book, style, kind))
    return styles.get(key) ?? style
  }

  /** Text stays text, unless it is what its column holds: a date, a time or a number. */
  function stored(value: string | number | boolean, style: number, { holds }: Column): [typeof value, number] {
    const meaning = meanings[style] ?? 'number'
    if (typeof value === 'number' && meaning === 'date') return [value, restyled(style, 'number')]
    if (typeof value !== 'string' || meaning === 'text' || typeof meaning === 'object') return [value, style]
    if (meaning === 'time' || meaning === 'duration') return [timeNumber(value) ?? value, style]
    const date = dateNumber(value, is1904)
    if (meaning === 'date') return [date ?? value, style]
    if (date !== undefined && holds !== 'string')
      return [date, restyled(style, value.includes('T') ? 'moment' : 'date')]
    return [holds === 'number' ? (numberIn(value) ?? value) : value, style]
  }

  const grid = makeRoom(book, growth)
  keepTotalsTrue(book, layout, growth, grid)
  const { ht, customHeight } = attributesOf(layout.rows.length > 0 ? grid.row(last) : undefined)
  for (const [index, values] of added.entries()) {
    const row = last + 1 + index
    if (customHeight && grid.row(row).attributes === '')
      grid.row(row).attributes = withAttributes('', { ht, customHeight })
    for (const [place, ways] of columns.entries()) {
      const [column, value = null] = [left + place, values[place]]
      const ready = row < at ? rows[row]?.[column] : undefined
      const style = ready?.style || ways.style
      if (value !== null && value !== '') {
        const [content, itsStyle] = stored(value, style, ways)
        grid.set(row, column, itsStyle, ...grid.value(content))
      } else if (ready?.formula) continue
      else if (ways.formula) {
        const { text, isArray } = ways.formula
        const kind = isArray ? ` t="array" ref="${address(row, column)}"` : ''
        grid.set(row, column, style, grid.formula(copied(text, row - ways.formula.row), kind))
      } else if (style) grid.set(row, column, style)
    }
  }
  book.change(sheet.part, () => grid.toString())
  const changed = [{ top: last + 1, bottom: end, left, right }]
  // A range that spans the inserted rows finds what was beneath them at another place.
  const shifted = new Set(
    rows.slice(at).flatMap((cells = []) => cells.flatMap((cell, column) => (isFilled(cell) ? column : []))),
  )
  if (by > 0) for (const column of shifted) changed.push({ top: at, bottom: end, left: column, right: column })
  const moved = by > 0 ? { sheet, area: { top: at, bottom: LAST_ROW, left: 0, right: LAST_COLUMN } } : undefined
  forgetResults(
    book,
    changed.map((area) => ({ sheet, area })),
    moved,
  )
}
