import { Refusal } from '#shared/errors.ts'
import { type Json, type JsonObject, own } from '#shared/value.ts'
import { counted, excerpt, suggestion } from '#shared/wording.ts'
import { guardFormula, unguardFormula } from './csv-formulas.ts'
import { isBlank, layoutOf, NO_DELIMITER, splitRows, withoutFence } from './csv-layout.ts'
import { numberReadings } from './csv-numbers.ts'
import { recordsOf, rowsOf, tableOf, usualDelimiter } from './csv-read.ts'
import { columnsNamed, distinctNames, keysOf } from './names.ts'

const STYLE_ROWS = 200
/** Without quotes, another delimiter inside a cell could be taken for the file's own. */
const NEEDS_QUOTES = /["\r\n\ufeff;\t|]|^ | $/

/** The ways of a file that rows are added to. */
export type CsvStyle = { header: string[]; delimiter: string; newline: string; hasDecimalComma: boolean }

/** From a file's first lines. Undefined if it has no header yet. Columns that are expected settle any doubt. */
export function styleOf(head: string, name: string, expected: string[]): CsvStyle | undefined {
  const layout = layoutOf(head, expected, usualDelimiter(name))
  const [header, ...rows] = splitRows(layout.body, layout.delimiter, STYLE_ROWS).data.slice(layout.headerRow)
  if (!header || isBlank(header)) return undefined
  const readings = rows
    .flat()
    .filter((cell) => /^-?[\d.,]+$/.test(cell))
    .map(numberReadings)
  const onlyAs = (side: 0 | 1): boolean =>
    readings.some((pair) => pair[side] !== undefined && pair[1 - side] === undefined)
  return {
    header: header.map((title) => unguardFormula(title.trim())),
    delimiter: layout.delimiter === NO_DELIMITER ? usualDelimiter(name) : layout.delimiter,
    newline: /\r\n|\n|\r/.exec(head)?.[0] ?? '\n',
    hasDecimalComma: onlyAs(1) && !onlyAs(0),
  }
}

/** Lists as rows, with no header. */
export function writeRows(rows: (Json | undefined)[][], name: string, style?: Partial<CsvStyle>): string {
  const { header, delimiter = usualDelimiter(name), newline = '\n', hasDecimalComma } = style ?? {}
  const long = header && rows.find((row) => row.slice(header.length).some((cell) => (cell ?? '') !== ''))
  if (long)
    throw new Refusal(
      `${name} has ${counted(header.length, 'column')}, so a row of ${long.length} cells cannot be added to it. Give the step a record, whose values may hold any text.`,
    )
  const cellOf = (value: Json | undefined = null): string => {
    if (typeof value === 'number') return hasDecimalComma ? String(value).replace('.', ',') : String(value)
    if (typeof value === 'string') return guardFormula(value)
    return value === null ? '' : JSON.stringify(value)
  }
  const quoted = (cell: string): string =>
    NEEDS_QUOTES.test(cell) || cell.includes(delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell
  const lines = rows.map((row) => row.map((value) => quoted(cellOf(value))).join(delimiter))
  return rows.length === 0 ? '' : `${lines.join(newline)}${newline}`
}

/** Records as rows in the order of a file's header, or else under one of their own. */
export function rowsUnder(records: JsonObject[], name: string, header?: string[]): (Json | undefined)[][] {
  const keys = keysOf(records)
  if (keys.size === 0) return []
  const order = header ? keysUnder(header, keys, name, (key) => isOnlyOfFailures(key, records)) : [...keys]
  const rows = records.map((record) => order.map((key) => (key === undefined ? null : own(record, key))))
  return header ? rows : [order, ...rows]
}

export function writeRecords(records: JsonObject[], name: string, style?: CsvStyle): string {
  return writeRows(rowsUnder(records, name, style?.header), name, style)
}

/** Any text passes for CSV with one column, and each of its lines would become a row. */
export function refuseProse(rows: readonly string[][], name: string, header: readonly string[]): void {
  const line = header.length > 1 ? rows.find((row) => row.length === 1)?.[0] : undefined
  if (line !== undefined)
    throw new Refusal(
      `${name} has ${counted(header.length, 'column')}, and the text "${excerpt(line)}" is no row of them. Give the step a record: Extract picks one out of a text.`,
    )
}

/** Text that is CSV already stays as it is, unless it has to fit a file, or a spreadsheet would run a cell of it. */
export function writeCsvText(given: string, name: string, style?: CsvStyle): string {
  const text = withoutFence(given)
  const called = `The text for ${name}`
  const layout = layoutOf(text, style?.header ?? [], usualDelimiter(name))
  if (style) {
    const titles = splitRows(layout.body, layout.delimiter, layout.headerRow + 1).data[layout.headerRow] ?? []
    const hasHeader = !isBlank(titles) && titles.every((title) => columnsNamed(style.header, title.trim()).length > 0)
    if (hasHeader) return writeRecords(recordsOf(tableOf(layout, called), called, []), name, style)
    const rows = rowsOf({ ...layout, delimiter: style.delimiter }, called).filter((row) => !isBlank(row))
    refuseProse(rows, name, style.header)
    return writeRows(
      rows.map((row) => row.map(unguardFormula)),
      name,
      style,
    )
  }
  // What could not be read again is refused.
  tableOf(layout, called)
  const rows = rowsOf({ ...layout, body: layout.body.replace(/\n$/, '') }, called)
  const isSafe = rows.every((row) => row.every((cell) => cell.startsWith("'") || guardFormula(cell) === cell))
  if (isSafe) return text
  const delimiter = layout.delimiter === NO_DELIMITER ? undefined : layout.delimiter
  return writeRows(
    rows.map((row) => row.map(unguardFormula)),
    name,
    { delimiter },
  )
}

/** A failed item brings its own columns, which the file need not have. */
function isOnlyOfFailures(key: string, records: JsonObject[]): boolean {
  const filled = records.filter((record) => (own(record, key) ?? null) !== null)
  return key !== 'error' && filled.length > 0 && filled.every((record) => record.error)
}

/** The key that fills each of a file's columns. */
function keysUnder(
  titles: string[],
  keys: Set<string>,
  name: string,
  isSpare: (key: string) => boolean,
): (string | undefined)[] {
  // These are the names that reading the file would give.
  const header = distinctNames(titles.map((title, place) => title || `column ${place + 1}`))
  const order = header.map((title) => (keys.has(title) ? title : undefined))
  for (const key of keys.difference(new Set(header))) {
    const place = columnsNamed(header, key).find((candidate) => order[candidate] === undefined)
    if (place === undefined) {
      if (isSpare(key)) continue
      throw new Refusal(`${name} has no column "${key}", so the rows cannot be added to it.${suggestion(key, header)}`)
    }
    order[place] = key
  }
  return order
}
