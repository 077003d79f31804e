import { present, Refusal } from '#shared/errors.ts'
import { type Field, isRequired } from '#shared/schema/fields.ts'
import type { Json, JsonObject } from '#shared/value.ts'
import { counted, excerpt, suggestion } from '#shared/wording.ts'
import { typedColumn } from './csv-fields.ts'
import { unguardFormula } from './csv-formulas.ts'
import { isBlank, type Layout, layoutOf, splitRows } from './csv-layout.ts'
import { hasTotalLabel, isTotals, isUnits, type Row, sumsOf } from './csv-trimmings.ts'
import { columnsNamed, distinctNames, recordMaker } from './names.ts'

/** `leftOut` has the rows that are not data. `doubts` are sentences about what was kept. */
type Table = {
  header: string[]
  rows: Row[]
  delimiter: string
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
  const { leftOut, rows } = tableOf(layoutOf(text, [], usualDelimiter(name)), name)
  const last = rows.at(-1)
  if (last && sumsOf(last, rows.slice(0, -1))) return last.number
  return leftOut.find(({ as }) => as === 'a row of totals')?.row.number
}

/** A sheet's `values`, by column, have types of their own, and stand in for the cells of its rows. */
type Columns = Pick<Table, 'header' | 'rows' | 'delimiter'> & { values?: (string | number | boolean | null)[][] }

export function recordsOf(
  { header, rows, delimiter, values: typed }: Columns,
  name: string,
  fields: readonly Field[],
): JsonObject[] {
  if (header.length === 0) return []
  const cellsAt = (place: number): string[] =>
    typed?.[place]?.map((value) => String(value ?? '')) ?? rows.map(({ cells }) => unguardFormula(cells[place] ?? ''))
  const columns: { key: string; values: Json[] }[] = header.map((key, place) => ({
    key,
    values: typed?.[place] ?? cellsAt(place),
  }))

  for (const field of fields) {
    const [place, another] = columnsNamed(header, field.name)
    if (another !== undefined) throw new Refusal(`${name} has more than one column "${field.name}". Rename one.`)
    if (place === undefined) {
      if (isRequired(field)) {
        throw new Refusal(`${name} has no column "${field.name}".${suggestion(field.name, header.filter(Boolean))}`)
      }
      columns.push({ key: field.name, values: rows.map(() => field.default ?? null) })
      continue
    }
    const fail = (index: number, fault: string): never => {
      throw new Refusal(`${name}, row ${rows[index]?.number}, column "${header[place]}": ${fault}`)
    }
    columns[place] = {
      key: field.name,
      values: typedColumn(field, { cells: cellsAt(place), values: typed?.[place], delimiter, fail }),
    }
  }

  const kept = columns
    .map(({ key, values }, place) => ({
      key: key || `column ${place + 1}`,
      values,
      isSpare: !key && isBlank(cellsAt(place)),
    }))
    .filter(({ isSpare }) => !isSpare)
  const makeRecord = recordMaker(distinctNames(kept.map(({ key }) => key)))
  return rows.map((_, index) => makeRecord((place) => kept[place]?.values[index]))
}

export function rowsOf({ body, delimiter }: Layout, name: string): string[][] {
  const { data, errors } = splitRows(body, delimiter)
  const [error] = errors
  if (error) {
    throw new Refusal(
      `${name}, row ${(error.row ?? 0) + 1}: a cell begins with a quote and does not end with one. Close it, and double any quotes inside it.`,
    )
  }
  return data
}

export function tableOf(layout: Layout, name: string): Table {
  const { delimiter, headerRow } = layout
  const data = rowsOf(layout, name)
  const titles = data[headerRow] ?? []
  // Spaces around the header's cells show that the file is padded, and that spaces in the others mean nothing.
  const isPadded = titles.some((title) => title !== title.trim())
  const header = titles.map(unpadded).map(unguardFormula)
  const filled = data
    .map((cells, index): Row => ({ number: index + 1, cells: isPadded ? cells.map(unpadded) : cells }))
    .filter(({ cells }) => !isBlank(cells))
  const rows = filled.filter(({ number }) => number > headerRow + 1)
  const long = rows.find(({ cells }) => cells.length > header.length && !isBlank(cells.slice(header.length)))
  if (long) {
    throw new Refusal(
      `${name}, row ${long.number}: there are ${counted(long.cells.length, 'cell')}, but the header in row ${headerRow + 1} has ${header.length}. Put quotes around a cell that has ${JSON.stringify(delimiter)} in it.`,
    )
  }
  const leftOut: Table['leftOut'] = filled
    .filter(({ number }) => number <= headerRow)
    .map((row) => ({ as: 'a title', row }))
  const doubts = layout.mayHaveTitle
    ? [`${name} is read as one column, under the header in its first row. If that row is a title, delete it.`]
    : []
  const [first] = rows
  if (first && isUnits(first, rows.slice(1))) leftOut.push({ as: 'a row of units', row: present(rows.shift()) })
  const last = rows.at(-1)
  if (last && isTotals(last, rows.slice(0, -1))) leftOut.push({ as: 'a row of totals', row: present(rows.pop()) })
  else if (last && header.length > 1 && hasTotalLabel(last.cells))
    doubts.push(
      `${name}, row ${last.number} is read as data, though it may be a row of totals. If it is one, delete it.`,
    )
  return { header, rows, delimiter, leftOut, doubts }
}

/** After a space, the parser takes a quote as part of the cell. */
function unpadded(cell: string): string {
  return /^\s+"(.*)"\s*$/.exec(cell)?.[1]?.replaceAll('""', '"') ?? cell.trim()
}
