import { contentOf } from '#shared/content.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { isObject, isSame, type Json, type JsonObject, type Value } from '#shared/value.ts'
import { counted, excerpt, grouped } from '#shared/wording.ts'
import { unguardFormula } from '../csv-formulas.ts'
import { layoutOf as csvLayoutOf, isBlank, withoutFence } from '../csv-layout.ts'
import { rowsOf } from '../csv-read.ts'
import { refuseProse, rowsUnder } from '../csv-write.ts'
import { tableIn } from '../format.ts'
import { columnsNamed, distinctNames } from '../names.ts'
import { withSource } from '../reading.ts'
import { addRows, numberIn } from './add-rows.ts'
import { calculate } from './calculate.ts'
import type { Plain } from './cells.ts'
import { Grid } from './grid.ts'
import { type Layout, layoutOf } from './layout.ts'
import { addSheet, boldStyle, emptyWorkbook } from './new-parts.ts'
import { csvOf, textOf } from './read.ts'
import { LAST_COLUMN, LAST_ROW } from './references.ts'
import { forgetResults } from './stale.ts'
import { type Sheet, Workbook } from './workbook.ts'
import { attributesOf, changeElements, element, elements, prefixOf, tag } from './xml.ts'

const LONGEST_TEXT = 32_767
const WIDTHS = { least: 12, most: 60, sample: 200 }

export interface WorkbookJob {
  name: string
  /** The workbook as it is, if there is one. */
  file: string | Uint8Array | undefined
  sheet: string | undefined
  append: boolean
  /** Each is saved whole, or not at all. */
  values: Value[]
  /** Set where the values are rows that were added before, under this header. */
  header?: string[]
  /** Gives the sheet's text `before` and `after`, in place of the bytes. Of an append, only what is added. */
  isTrial?: boolean
}

/** What one value has added to a sheet. */
export type AddedRows = { sheet: string; header: string[]; rows: Plain[][] }

/** `faults` has, for each value, why it was left out. There are no `bytes` if nothing would change. A `notice` is for the receipt. */
export type WorkbookResult = {
  faults: (string | undefined)[]
  bytes?: Uint8Array
  /** Of an append, for each value that has no fault. */
  added?: AddedRows[]
  before?: string
  after?: string
  notice?: string | undefined
}

function plain(value: Json | undefined, name: string): Plain {
  const cell = typeof value === 'object' && value !== null ? JSON.stringify(value) : (value ?? null)
  if (typeof cell === 'string' && cell.length > LONGEST_TEXT)
    throw new Refusal(
      `A cell of ${name} holds up to ${grouped(LONGEST_TEXT)} characters, and a value has ${grouped(cell.length)}. Shorten it, or save to a .csv file.`,
    )
  return cell
}

/** Text that is CSV has no types of its own, so its plain numbers are numbers. */
function fromCsv(text: string, name: string, header: string[] | undefined): JsonObject[] | Json[][] {
  const layout = csvLayoutOf(withoutFence(text), header ?? [], ',')
  const [titles = [], ...rest] = rowsOf(layout, `The text for ${name}`).filter((row) => !isBlank(row))
  const typed = (row: string[]): Json[] => row.map((cell) => numberIn(cell) ?? unguardFormula(cell))
  if (titles.length === 0) return []
  if (!header) return [titles, ...rest.map(typed)]
  const isHeader = titles.every((title) => columnsNamed(header, title.trim()).length > 0)
  if (!isHeader) refuseProse([titles, ...rest], name, header)
  if (!isHeader || rest.some((row) => row.length > titles.length)) return [titles, ...rest].map(typed)
  const keys = distinctNames(titles.map((title) => title.trim()))
  return rest.map((row) => Object.fromEntries(typed(row).map((cell, place) => [keys[place], cell])))
}

/** In the order of the header. Where there is none yet, the first row is to be it. */
function rowsFor(value: Value, name: string, header: string[] | undefined): Plain[][] {
  const given = tableIn(contentOf(value), { name, value })
  const table = typeof given === 'string' ? fromCsv(given, name, header) : given
  const rows = table.every(isObject) ? rowsUnder(table, name, header) : table
  const long = header && rows.find((row) => row.slice(header.length).some((cell) => (cell ?? '') !== ''))
  if (long)
    throw new Refusal(
      `${name} has ${counted(header.length, 'column')}, so a row of ${long.length} cells cannot be added to it. Give the step a record, whose values may hold any text.`,
    )
  if (rows.some((row) => row.length > LAST_COLUMN + 1))
    throw new Refusal(`${name} cannot have so many columns. Save to a .csv file.`)
  return rows.map((row) => row.map((cell) => plain(cell, name)))
}

/** A workbook keeps its texts in one list, where those of rows that were replaced would still be found. */
function dropUnusedTexts(book: Workbook): void {
  const used = new Set<number>()
  for (const { part } of book.sheets)
    for (const cell of elements(book.text(part), 'c'))
      if (attributesOf(cell).t === 's') used.add(Number(element(cell.inner, 'v')?.inner))
  let index = 0
  for (const part of book.related(book.main, 'sharedStrings'))
    book.change(part, (xml) => {
      const empty = { inner: `<${prefixOf(xml)}t/>` }
      return changeElements(xml, 'si', () => (used.has(index++) ? {} : empty))
    })
}

/** Leaves the sheet with that header alone. */
function startSheet(book: Workbook, sheet: Sheet, header: string[], rows: Plain[][]): Layout {
  if (book.tables.some((table) => table.sheet.part === sheet.part) || book.related(sheet.part, 'pivotTable').length > 0)
    throw new Refusal(
      `The sheet "${sheet.name}" of ${book.name} has a table of Excel’s, which replacing its rows would break. Add to its end, or save to another sheet.`,
    )
  const grid = new Grid(book.text(sheet.part))
  const p = grid.prefix
  grid.clear()
  grid.head = changeElements(grid.head, 'dimension', () => null)
  grid.tail = changeElements(grid.tail, 'mergeCells|hyperlinks|autoFilter|sortState', () => null)
  const bold = boldStyle(book)
  const widths = header.map((title, place) => {
    if (title) grid.set(1, place, bold, ...grid.value(title))
    const lengths = rows.slice(0, WIDTHS.sample).map((row) => String(row[place] ?? '').length)
    const width = Math.min(Math.max(WIDTHS.least, title.length, ...lengths) + 2, WIDTHS.most)
    return `<${p}col min="${place + 1}" max="${place + 1}" width="${width}" customWidth="1"/>`
  })
  if (widths.length > 0 && !element(grid.head, 'cols')) grid.head += tag(`${p}cols`, { inner: widths.join('') })
  book.change(sheet.part, () => grid.toString())
  dropUnusedTexts(book)
  forgetResults(book, [{ sheet, area: { top: 1, bottom: LAST_ROW, left: 0, right: LAST_COLUMN } }])
  return { headerRow: 1, left: 0, header, rows: [], leftOut: [], table: undefined }
}

/** Than one sheet: others, a chart on a tab of its own, or macros. */
function hasMore(book: Workbook): boolean {
  return elements(book.text(book.main), 'sheet').length > 1 || book.related(book.main, 'vbaProject').length > 0
}

function write(
  old: Workbook | undefined,
  { name, sheet: asked, append, values, header: given, isTrial }: WorkbookJob,
): WorkbookResult {
  const found = old?.findSheet(asked)
  const tabs = old?.sheets.map((one) => `"${one.name}"`).join(', ')
  const before = isTrial && !append && old && found ? textOf(old, found) : ''
  // A workbook that has nothing else is made anew. Otherwise only that sheet is changed.
  const book = old && (append || !found || hasMore(old)) ? old : emptyWorkbook(name)
  const sheet = book.findSheet(asked) ?? addSheet(book, asked ?? found?.name ?? 'Sheet1')
  calculate(book, sheet)
  const [first] = values.flatMap((value) => [contentOf(value)].flat().slice(0, 1))
  const layout = append ? layoutOf(book, sheet, given ?? (isObject(first) ? Object.keys(first) : [])) : undefined
  if (given && layout && !isSame(layout.header, given)) throw new Refusal(`${name} has other columns than it had.`)

  let header = layout?.header ?? given
  const batches: Plain[][][] = []
  const faults = values.map((value) => {
    try {
      const rows = rowsFor(value, name, header)
      const width = rows.reduce((most, { length }) => Math.max(most, length), 0)
      const titles = header ? undefined : rows.shift()
      if (titles) header = Array.from({ length: width }, (_, place) => String(titles[place] ?? ''))
      batches.push(rows)
      return undefined
    } catch (error) {
      if (error instanceof Refusal) return messageOf(error)
      throw error
    }
  })
  const rows = batches.flat()
  if (batches.length === 0 || (append && old && rows.length === 0)) return { faults }
  const place = layout ?? startSheet(book, sheet, header ?? [], rows)
  if (rows.length > 0) addRows(book, sheet, place, rows)
  const notice =
    tabs && !found ? `"${sheet.name}" is a new sheet of ${name}, which had only ${excerpt(tabs)}.` : undefined
  const added = append ? batches.map((own) => ({ sheet: sheet.name, header: header ?? [], rows: own })) : []
  return isTrial
    ? { faults, notice, before, after: csvOf(header ? [header, ...rows] : []) }
    : { faults, notice, added, bytes: book.bytes() }
}

/** Saves rows to a sheet, and leaves the rest of the workbook as it was. */
export async function writeWorkbook(job: WorkbookJob): Promise<WorkbookResult> {
  const { name, file } = job
  if (!file) return write(undefined, job)
  const document = typeof file === 'string' ? { name, file } : { name, bytes: file }
  return withSource(document, async (source) => write(await Workbook.open(source), job))
}
