import Papa from 'papaparse'
import { Refusal } from '#shared/errors.ts'
import type { JsonObject } from '#shared/value.ts'
import { counted, excerpt } from '#shared/wording.ts'
import { recordsOf, tellLeftOut } from '../csv-read.ts'
import { hasTotalLabel } from '../csv-trimmings.ts'
import type { Reader, Source } from '../define.ts'
import { columnsNamed } from '../names.ts'
import { calculate } from './calculate.ts'
import type { Cell, Plain } from './cells.ts'
import { isFilled, type Layout, layoutOf, shownValue, textsOf } from './layout.ts'
import { numberAs } from './number-formats.ts'
import { address } from './references.ts'
import { type Sheet, Workbook } from './workbook.ts'
import { attributesOf, element, isOn } from './xml.ts'

const MOST_NAMED = 5
const UNCALCULATED = 'Open the workbook in Excel or LibreOffice, and save it.'
/** What the text has for a formula with no result. */
const NO_RESULT = '#UNCALCULATED'

export function csvOf(rows: (Plain | undefined)[][]): string {
  return rows.length === 0 ? '' : `${Papa.unparse(rows, { newline: '\n' })}\n`
}

/** All that the sheet shows, as CSV. */
export function textOf(book: Workbook, sheet: Sheet): string {
  calculate(book, sheet)
  const filled = book.cells(sheet).rows.filter((cells) => cells?.some(isFilled))
  const width = filled.reduce((most, cells) => Math.max(most, cells?.findLastIndex(isFilled) ?? 0), 0) + 1
  const shown = (cell: Cell | undefined): Plain =>
    cell && cell.value === undefined ? NO_RESULT : (cell?.error ?? shownValue(book, cell))
  return csvOf(
    filled.map((cells) => {
      const row = new Array<Plain>(width)
      for (let column = 0; column < width; column++) row[column] = shown(cells?.[column])
      return row
    }),
  )
}

function listed(places: string[]): string {
  const rest = places.length - MOST_NAMED
  return `${places.slice(0, MOST_NAMED).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`
}

function tellDoubts(book: Workbook, sheet: Sheet, layout: Layout, name: string, warn: (why: string) => void): void {
  const { rows } = book.cells(sheet)
  const { left, header, table } = layout
  const leftOut = layout.leftOut.map(({ as, row }) => ({ as, row: { number: row, cells: textsOf(book, rows[row]) } }))
  tellLeftOut(leftOut, name, warn)
  const last = layout.rows.at(-1)
  if (last && header.length > 1 && hasTotalLabel(textsOf(book, rows[last])))
    warn(`${name}, row ${last} is read as data, though it may be a row of totals. If it is one, delete it.`)
  const beside: string[] = []
  if (table)
    rows.forEach((cells, row) => {
      if (row < layout.headerRow) return
      cells?.forEach((cell, column) => {
        if ((column < left || column >= left + header.length) && isFilled(cell)) beside.push(address(row, column))
      })
    })
  if (beside.length > 0) warn(`${name}: what is beside the table is left out: ${listed(beside)}.`)
  const caches = book.related(sheet.part, 'pivotTable').flatMap((part) => book.related(part, 'pivotCacheDefinition'))
  if (caches.some((part) => isOn(attributesOf(element(book.text(part), 'pivotCacheDefinition')).refreshOnLoad)))
    warn(`${name} has a pivot table, which lacks any rows that were added since Excel last saved the workbook.`)
}

function recordsIn(book: Workbook, sheet: Sheet, { fields = [], note }: Source): JsonObject[] {
  const layout = layoutOf(
    book,
    sheet,
    fields.map((field) => field.name),
  )
  if (!layout) return []
  const name = book.sheets.length > 1 ? `${book.name} (${sheet.name})` : book.name
  const warn = (why: string): void => note('warning', why)
  tellDoubts(book, sheet, layout, name, warn)
  const { rows } = book.cells(sheet)
  const { header, left } = layout
  const declared = new Set(fields.flatMap((field) => columnsNamed(header, field.name)))
  const dates = new Set(fields.flatMap(({ name, type }) => (type === 'date' ? columnsNamed(header, name) : [])))
  const errors: string[] = []
  const unknown = new Set<number>()

  function missing({ error, formula }: Cell, row: number, place: number): null {
    const where = `${name}, row ${row}, column "${header[place]}"`
    if (error) {
      if (declared.has(place) && error !== '#N/A')
        throw new Refusal(`${where}: it has the error ${error}. Mend its formula.`)
      errors.push(`${address(row, left + place)} (${error})`)
    } else if (fields.length > 0 && !declared.has(place)) unknown.add(place)
    else
      throw new Refusal(
        `${where}: its formula${formula ? `, =${excerpt(formula)},` : ''} has not been calculated. ${UNCALCULATED} To read without that column, name only the others in "fields".`,
      )
    return null
  }

  const values = header.map((_, place) =>
    layout.rows.map((row) => {
      const cell = rows[row]?.[left + place]
      if (cell && (cell.error || cell.value === undefined)) return missing(cell, row, place)
      const value = cell?.value === '' ? null : shownValue(book, cell)
      // A date that has lost its format. A smaller number is more likely a year, and a larger one is 20270131.
      const isDay = dates.has(place) && typeof value === 'number' && value >= 10_000 && value < 100_000
      return isDay ? numberAs('date', value, book.is1904) : value
    }),
  )
  if (errors.length > 0) warn(`${name}: errors are read as empty: ${listed(errors)}.`)
  if (unknown.size > 0)
    warn(
      `${name}: columns whose formulas have not been calculated are left out: ${listed([...unknown].map((place) => `"${header[place]}"`))}. ${UNCALCULATED}`,
    )
  const isKnown = (_: unknown, place: number): boolean => !unknown.has(place)
  return recordsOf(
    { header: header.filter(isKnown), numbers: layout.rows, delimiter: ',', values: values.filter(isKnown) },
    name,
    fields,
  )
}

/** The first that shows and has any of the columns that are expected, which a cover sheet has not. */
function sheetWith(book: Workbook, { fields = [] }: Source): Sheet | undefined {
  const names = fields.map(({ name }) => name)
  if (names.length === 0 || book.sheets.length === 1) return undefined
  return book.sheets.find((sheet) => {
    if (sheet.isHidden) return false
    calculate(book, sheet)
    const { header = [] } = layoutOf(book, sheet, names) ?? {}
    return names.some((name) => columnsNamed(header, name).length > 0)
  })
}

/** The data is of one sheet. Unless that was named, the text has all that show, so that a model or a search misses none. */
export const readWorkbook: Reader = async (source) => {
  const book = await Workbook.open(source)
  const sheet = (source.sheet ? undefined : sheetWith(book, source)) ?? book.sheet(source.sheet)
  const text = textOf(book, sheet)
  const data = source.as === 'text' ? null : recordsIn(book, sheet, source)
  const others = (source.sheet ? [] : book.sheets)
    .filter((other) => other.part !== sheet.part && !other.isHidden)
    .map((other) => ({ name: other.name, text: textOf(book, other) }))
    .filter((other) => other.text !== '')
  if ([text, ...others.map((other) => other.text)].some((one) => one.includes(NO_RESULT)))
    source.note(
      'warning',
      `${book.name} has formulas with no result, which are ${NO_RESULT} in its text. ${UNCALCULATED}`,
    )
  if (others.length === 0) return { text, data }
  if (data)
    source.note(
      data.length === 0 ? 'warning' : 'notice',
      `The rows are those of "${sheet.name}". ${book.name} has ${counted(others.length, 'more sheet')}, which "sheet" can name: ${listed(others.map(({ name }) => name))}.`,
    )
  return {
    text: [{ name: sheet.name, text }, ...others].map((one) => `## ${one.name}\n\n${one.text}`).join('\n'),
    data,
  }
}
