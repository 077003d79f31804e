import Papa from 'papaparse'
import { Refusal } from '#shared/errors.ts'
import { type Json, type JsonObject, own } from '#shared/value.ts'
import { suggestion } from '#shared/wording.ts'
import { isBlank, layoutOf, NO_DELIMITER, splitRows } from './csv-layout.ts'
import { numberReadings } from './csv-numbers.ts'
import { usualDelimiter } from './csv-read.ts'
import { columnsNamed, distinctNames } from './names.ts'

const FORMULA = /^[=+\-@\t\r]/
const STYLE_ROWS = 200

export type CsvWrite = {
  name: string
  records: JsonObject[]
  /** The file that the rows will follow: its first lines, and whether its last line is ended. */
  existing?: { head: string; isEnded: boolean }
}

type Style = { header: string[] | undefined; delimiter: string; newline: string; hasDecimalComma: boolean }

/** The text of the rows, with a header unless the existing file has one. */
export function writeCsv({ name, records, existing }: CsvWrite): string {
  const keys = new Set<string>()
  for (const record of records) for (const key of Object.keys(record)) keys.add(key)
  if (keys.size === 0) return ''
  const { header, delimiter, newline, hasDecimalComma } = styleOf(existing?.head ?? '', name, [...keys])
  const order = header ? keysUnder(header, keys, name) : [...keys]

  const cellOf = (value: Json | undefined = null): string => {
    if (typeof value === 'number') return hasDecimalComma ? String(value).replace('.', ',') : String(value)
    if (typeof value === 'string') return FORMULA.test(value) ? `'${value}` : value
    return value === null ? '' : JSON.stringify(value)
  }
  const rows = records.map((record) => order.map((key) => cellOf(key === undefined ? null : own(record, key))))
  // Without quotes, another delimiter inside a cell could be taken for the file's own.
  const quotes = (cell: string): boolean => /[;\t|]/.test(cell)
  const lines = Papa.unparse(header ? rows : [order.map(cellOf), ...rows], { delimiter, newline, quotes })
  return `${existing && !existing.isEnded ? newline : ''}${lines}${newline}`
}

function styleOf(head: string, name: string, keys: string[]): Style {
  const layout = layoutOf(head, keys, usualDelimiter(name))
  const [header, ...rows] = splitRows(layout.body, layout.delimiter, STYLE_ROWS).data.slice(layout.headerRow)
  const readings = rows
    .flat()
    .filter((cell) => /^-?[\d.,]+$/.test(cell))
    .map(numberReadings)
  const onlyAs = (side: 0 | 1): boolean =>
    readings.some((pair) => pair[side] !== undefined && pair[1 - side] === undefined)
  return {
    header: header && !isBlank(header) ? header.map((title) => title.trim()) : undefined,
    delimiter: layout.delimiter === NO_DELIMITER ? usualDelimiter(name) : layout.delimiter,
    newline: /\r\n|\n|\r/.exec(head)?.[0] ?? '\n',
    hasDecimalComma: onlyAs(1) && !onlyAs(0),
  }
}

/** The key that fills each of a file's columns. */
function keysUnder(titles: string[], keys: Set<string>, name: string): (string | undefined)[] {
  // These are the names that reading the file would give.
  const header = distinctNames(titles.map((title, place) => title || `column ${place + 1}`))
  const order = header.map((title) => (keys.has(title) ? title : undefined))
  for (const key of keys.difference(new Set(header))) {
    const place = columnsNamed(header, key).find((candidate) => order[candidate] === undefined)
    if (place === undefined) {
      throw new Refusal(`${name} has no column "${key}", so the rows cannot be added to it.${suggestion(key, header)}`)
    }
    order[place] = key
  }
  return order
}
