import { Refusal } from '#shared/errors.ts'
import { type Field, isRequired } from '#shared/schema/fields.ts'
import type { Json, JsonObject } from '#shared/value.ts'
import { counted, excerpt, suggestion } from '#shared/wording.ts'
import { typedColumn } from './csv-fields.ts'
import { unguardFormula } from './csv-formulas.ts'
import { forEachRow, isBlank, type Layout, layoutOf } from './csv-layout.ts'
import { hasOnlyUnits, hasTotalLabel, isTotals, isUnits, type Row, sumsOf } from './csv-trimmings.ts'
import { columnsNamed, distinctNames, recordsFrom } from './names.ts'

/**
 * `values` are by column, which takes much less memory than a list for each row. A sheet's have types of their own.
 * `numbers` has each row's number in the file.
 */
type Columns<Value = string | number | boolean | null> = {
  header: string[]
  values: Value[][]
  numbers: number[]
  delimiter: string
}

/** `leftOut` has the rows that are not data. `doubts` are sentences about what was kept. */
type Table = Columns<string> & {
  leftOut: { as: 'a title' | 'a row of units' | 'a row of totals'; row: Row }[]
  doubts: string[]
}

const MOST_NAMED = 10

export function usualDelimiter(name: string): string {
  return /\.tsv$/i.test(name) ? '\t' : ','
}

export function tellLeftOut(leftOut: { as: string; row: Row }[], name: string, warn: (message: string) => void): void {
  for (const { as, row } of leftOut.slice(-MOST_NAMED))
    warn(`${name}, row ${row.number} is left out, as ${as}: ${excerpt(row.cells.filter(Boolean).join(', '), 120)}`)
  if (leftOut.length > MOST_NAMED) warn(`${name}: more rows above those are left out too, ${leftOut.length} in all.`)
}

/** `warn` is told of each row that is left out, and of each doubt. */
export function readCsv(
  text: string,
  name: string,
  fields: readonly Field[],
  warn?: (message: string) => void,
): JsonObject[] {
  if (text.includes('\0'))
    throw new Refusal(
      `${name} has a NUL character in it, so it is not plain text. If it is UTF-16, set the step’s "encoding" to utf-16le.`,
    )
  const names = fields.map((field) => field.name)
  const table = tableOf(layoutOf(text, names, usualDelimiter(name)), name)
  if (warn) tellLeftOut(table.leftOut, name, warn)
  for (const doubt of table.doubts) warn?.(doubt)
  return recordsOf(table, name, fields)
}

/** The number of its last row, if that adds up as a row of totals, even where reading keeps it as perhaps chance. */
export function totalsRowOf({ text, name }: { text: string; name: string }): number | undefined {
  const table = tableOf(layoutOf(text, [], usualDelimiter(name)), name)
  const rows = rowsIn(table)
  const last = rows.at(-1)
  if (last && sumsOf(last, rows.slice(0, -1))) return last.number
  return table.leftOut.find(({ as }) => as === 'a row of totals')?.row.number
}

export function recordsOf(
  { header, numbers, delimiter, values: given }: Columns,
  name: string,
  fields: readonly Field[],
): JsonObject[] {
  if (header.length === 0) return []
  const cellsAt = (place: number): string[] => given[place]?.map((value) => String(value ?? '')) ?? []
  const columns: { key: string; values: Json[] }[] = header.map((key, place) => ({ key, values: given[place] ?? [] }))

  for (const field of fields) {
    const [place, another] = columnsNamed(header, field.name)
    if (another !== undefined) throw new Refusal(`${name} has more than one column "${field.name}". Rename one.`)
    if (place === undefined) {
      if (isRequired(field)) {
        throw new Refusal(`${name} has no column "${field.name}".${suggestion(field.name, header.filter(Boolean))}`)
      }
      columns.push({ key: field.name, values: numbers.map(() => field.default ?? null) })
      continue
    }
    const fail = (index: number, fault: string): never => {
      throw new Refusal(`${name}, row ${numbers[index]}, column "${header[place]}": ${fault}`)
    }
    columns[place] = {
      key: field.name,
      values: typedColumn(field, { cells: cellsAt(place), values: given[place], delimiter, fail }),
    }
  }

  const kept = columns
    .map(({ key, values }, place) => ({
      key: key || `column ${place + 1}`,
      values,
      isSpare: !key && isBlank(cellsAt(place)),
    }))
    .filter(({ isSpare }) => !isSpare)
  const keys = distinctNames(kept.map(({ key }) => key))
  return recordsFrom(
    keys,
    kept.map(({ values }) => values),
    numbers.length,
  )
}

function readRows(layout: Layout, name: string, take: (row: Row) => void): void {
  let number = 0
  forEachRow(layout, (cells, isMisquoted) => {
    number += 1
    if (isMisquoted) {
      throw new Refusal(
        `${name}, row ${number}: a cell begins with a quote and does not end with one. Close it, and double any quotes inside it.`,
      )
    }
    take({ number, cells })
  })
}

export function rowsOf(layout: Layout, name: string): string[][] {
  const rows: string[][] = []
  readRows(layout, name, ({ cells }) => rows.push(cells))
  return rows
}

/** `start` and `end` are as for `slice`. */
function rowsIn({ values, numbers }: Columns<string>, start = 0, end?: number): Row[] {
  const columns = values.map((column) => column.slice(start, end))
  return numbers.slice(start, end).map((number, at) => ({ number, cells: columns.map((column) => column[at] ?? '') }))
}

/** Every row under the header that is not blank. Those above it are left out. */
function wholeTable(layout: Layout, name: string): Table {
  const { delimiter, headerRow } = layout
  const table: Table = { header: [], values: [], numbers: [], delimiter, leftOut: [], doubts: [] }
  const titles: Row[] = []
  let isPadded = false
  let long: Row | undefined
  const tidied = (cells: string[]): string[] => (isPadded ? cells.map(unpadded) : cells)
  readRows(layout, name, (row) => {
    if (row.number <= headerRow) return void titles.push(row)
    if (row.number === headerRow + 1) {
      // Spaces around the header's cells show that the file is padded, and that spaces in the others mean nothing.
      isPadded = row.cells.some((title) => title !== title.trim())
      table.header = row.cells.map(unpadded).map(unguardFormula)
      table.values = row.cells.map(() => [])
      return
    }
    const { header, values, numbers } = table
    const cells = tidied(row.cells)
    if (isBlank(cells)) return
    if (cells.length > header.length && !isBlank(cells.slice(header.length))) long ??= row
    numbers.push(row.number)
    for (let place = 0; place < values.length; place++) values[place]?.push(cells[place] ?? '')
  })
  if (long) {
    throw new Refusal(
      `${name}, row ${long.number}: there are ${counted(long.cells.length, 'cell')}, but the header in row ${headerRow + 1} has ${table.header.length}. Put quotes around a cell that has ${JSON.stringify(delimiter)} in it.`,
    )
  }
  for (const { number, cells } of titles)
    if (!isBlank(tidied(cells))) table.leftOut.push({ as: 'a title', row: { number, cells: tidied(cells) } })
  return table
}

export function tableOf(layout: Layout, name: string): Table {
  const table = wholeTable(layout, name)
  const { header, values, numbers, leftOut, doubts } = table
  function leaveOut(as: Table['leftOut'][number]['as'], row: Row): void {
    const index = numbers.indexOf(row.number)
    for (const list of [numbers, ...values]) list.splice(index, 1)
    leftOut.push({ as, row })
  }
  if (layout.mayHaveTitle)
    doubts.push(`${name} is read as one column, under the header in its first row. If that row is a title, delete it.`)
  const [first] = rowsIn(table, 0, 1)
  if (first && hasOnlyUnits(first) && isUnits(first, rowsIn(table, 1))) leaveOut('a row of units', first)
  const [last] = rowsIn(table, -1)
  if (last && hasTotalLabel(last.cells)) {
    if (isTotals(last, rowsIn(table, 0, -1))) leaveOut('a row of totals', last)
    else if (header.length > 1)
      doubts.push(
        `${name}, row ${last.number} is read as data, though it may be a row of totals. If it is one, delete it.`,
      )
  }
  for (const column of values) for (let at = 0; at < column.length; at++) column[at] = unguardFormula(column[at] ?? '')
  return table
}

/** After a space, the parser takes a quote as part of the cell. */
function unpadded(cell: string): string {
  return /^\s+"(.*)"\s*$/.exec(cell)?.[1]?.replaceAll('""', '"') ?? cell.trim()
}
