import { Refusal } from '#shared/errors.ts'
import { type Json, type JsonObject, mapValues, toText } from '#shared/value.ts'
import { counted, suggestion } from '#shared/wording.ts'
import { rowsUnder } from '../documents/csv-write.ts'
import { columnsNamed, distinctNames, recordMaker } from '../documents/names.ts'

// A hosted sheet's cells, whose first row names the columns. Empty cells at the end of a row are left out.

export type Grid = Json[][]

const textOf = (cell: Json | undefined): string => toText(cell ?? '').trim()

/** A column with no name goes by its number, as a CSV's does, so that none is lost. */
function headerOf(grid: Grid): string[] {
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0)
  return distinctNames(Array.from({ length: width }, (_, at) => textOf(grid[0]?.[at]) || `column ${at + 1}`))
}

export function gridRecords(grid: Grid): JsonObject[] {
  const header = headerOf(grid)
  const make = recordMaker(header)
  const filled = grid.slice(1).filter((row) => row.some((cell) => cell !== ''))
  return filled.map((row) => make(header.map((_, at) => row[at] ?? '')))
}

/** A null cell is one that is left as it is, so a null in a record becomes an empty text. */
function rowUnder(header: string[], record: JsonObject): Json[] {
  const cells = mapValues(record, (value) => (typeof value === 'object' ? toText(value ?? '') : value))
  const [row = []] = rowsUnder([cells], 'The sheet', header)
  return row.map((cell) => cell ?? null)
}

/** The rows that add these records. An empty sheet gets a header first. */
export function gridRows(grid: Grid, records: JsonObject[]): Grid {
  if (grid.length === 0) {
    const header = [...new Set(records.flatMap((record) => Object.keys(record)))]
    return [header, ...records.map((record) => rowUnder(header, record))]
  }
  // Rows are added from the first column that has anything, and would be out of line.
  if (textOf(grid[0]?.[0]) === '') throw new Refusal('Cell A1 is empty. Name the columns in row 1, from column A on.')
  const header = headerOf(grid)
  return records.map((record) => rowUnder(header, record))
}

export type GridUpdates = { changes: { row: number; cells: Json[] }[]; missing: JsonObject[] }

/** For each record, the one row that has its key. Rows count from 1, and the key's own cell is not written. */
export function gridUpdates(grid: Grid, records: JsonObject[], key: string): GridUpdates {
  const header = headerOf(grid)
  const [column, another] = columnsNamed(header, key)
  if (column === undefined || another !== undefined)
    throw new Refusal(`The sheet has ${another ? 'more than one' : 'no'} column "${key}".${suggestion(key, header)}`)
  const rows = Map.groupBy(Array.from(grid.keys()).slice(1), (at) => textOf(grid[at]?.[column]))
  const updates: GridUpdates = { changes: [], missing: [] }
  for (const [place, record] of records.entries()) {
    const cells = rowUnder(header, record)
    const wanted = textOf(cells[column])
    if (wanted === '') throw new Refusal(`Record ${place + 1} has no "${key}", by which its row is found.`)
    const found = (rows.get(wanted) ?? []).map((at) => at + 1)
    if (found.length > 1)
      throw new Refusal(
        `${counted(found.length, 'row')} have the ${key} "${wanted}", such as rows ${found[0]} and ${found[1]}. Nothing is changed. Choose a column whose values differ.`,
      )
    if (found[0] === undefined) updates.missing.push(record)
    else updates.changes.push({ row: found[0], cells: cells.with(column, null) })
  }
  return updates
}
