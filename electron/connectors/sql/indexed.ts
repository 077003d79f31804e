import type { Database } from 'better-sqlite3'
import { aliasesIn, namesIn, quoted } from './syntax.ts'

export type Holding = 'numbers' | 'texts'

const COLUMNS = `
  SELECT t.schema, t.name AS "table", c.name, t.type = 'table' AND (c.pk = 1 OR EXISTS (
    SELECT 1 FROM pragma_index_list(t.name) AS i, pragma_index_info(i.name) AS part
    WHERE part.seqno = 0 AND part.name = c.name AND NOT i.partial
  )) AS isIndexed
  FROM pragma_table_list AS t, pragma_table_xinfo(t.name, t.schema) AS c
  WHERE lower(t.name) IN (SELECT value FROM json_each(?))`

type Found = { schema: string; table: string; name: string; isIndexed: number }

/**
 * The names in a statement that surely stand for numbers alone, or for texts alone. A guard around one would hide it
 * from its index, and that same index tells at once what it holds.
 */
export function indexedNames(database: Database, statement: string): Map<string, Holding> {
  function holdingOf({ schema, table, name, isIndexed }: Found): Holding | undefined {
    const has = (test: string): unknown =>
      database.prepare(`SELECT 1 FROM ${schema}.${quoted(table)} WHERE ${quoted(name)} ${test} LIMIT 1`).get()
    // Every number sorts before the empty text.
    return !isIndexed ? undefined : !has(">= ''") ? 'numbers' : has("< ''") ? undefined : 'texts'
  }
  const [names, aliases] = [namesIn(statement), aliasesIn(statement)]
  const columns = database.prepare<[string], Found>(COLUMNS).all(JSON.stringify(names))
  const holdings = new Map<string, Holding>()
  for (const [name, its] of Map.groupBy(columns, (column) => column.name.toLowerCase())) {
    if (!names.includes(name) || aliases.includes(name)) continue
    const [holding, ...others] = new Set(its.map(holdingOf))
    if (holding && others.length === 0) holdings.set(name, holding)
  }
  return holdings
}
