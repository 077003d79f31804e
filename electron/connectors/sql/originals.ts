import type { ColumnDefinition } from 'better-sqlite3'
import type { Json } from '#shared/value.ts'
import type { Cell } from './cells.ts'
import { type Column, originalOf } from './columns.ts'
import { stackedNames } from './compounds.ts'

/**
 * A column that is only selected comes back as it was in its list, so `12.50` keeps its zero. For a row of the result,
 * gives each such value in its place.
 */
export function originalsFinder(
  results: ColumnDefinition[],
  columns: Column[],
  sql: string,
): (row: Cell[]) => (Json | undefined)[] {
  const origins = results.map(({ database, table, column }) =>
    database === 'temp' ? columns.find((one) => one.table === table && one.name === column) : undefined,
  )
  const stackedWith = stackedNames(sql)
  const finders = origins.map((origin, place) => {
    const originals = origin?.originals?.()
    if (!origin || !originals) return undefined
    const { values, cellOf } = origin
    const isAmbiguous = originals.size < values.length && values.some((value) => originals.get(cellOf(value)) !== value)
    const findRecord = isAmbiguous ? recordFinder(origins, origin.table) : undefined
    // SQLite names only one of the columns that a UNION takes a result from.
    const stacked = stackedWith(origin.name.toLowerCase())
    const sources = [origin, ...columns.filter(({ name }) => stacked.includes(name.toLowerCase()))]
    return (row: Cell[]) => {
      const index = findRecord?.(row)
      return index === undefined ? originalOf(row[place] ?? null, sources) : values[index]
    }
  })
  return (row) => finders.map((find) => find?.(row))
}

/** Where `1.1` and `1.10` share a column, the rest of a row tells which it had. Records that are alike take turns. */
function recordFinder(origins: (Column | undefined)[], table: string): (row: Cell[]) => number | undefined {
  const selected = origins.flatMap((column, place) =>
    column?.table === table ? { cells: column.values.map(column.cellOf), place } : [],
  )
  const keyOf = (cells: (Cell | undefined)[]): string => JSON.stringify(cells.map(String))
  const alike = Map.groupBy(selected[0]?.cells.keys() ?? [], (index) =>
    keyOf(selected.map(({ cells }) => cells[index])),
  )
  const turns = new Map<string, number>()
  return (row) => {
    const key = keyOf(selected.map(({ place }) => row[place]))
    const [indexes = [], turn = 0] = [alike.get(key), turns.get(key)]
    turns.set(key, turn + 1)
    return indexes[turn % indexes.length]
  }
}
