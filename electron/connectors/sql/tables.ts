import type { Database, Statement } from 'better-sqlite3'
import { messageOf, Refusal } from '#shared/errors.ts'
import { isObject, type Json, type JsonObject, own } from '#shared/value.ts'
import { described } from '#shared/wording.ts'
import { keysOf } from '../documents/names.ts'
import type { Cell } from './cells.ts'
import { type Column, columnOf, isText } from './columns.ts'
import { stackedNames } from './compounds.ts'
import { quoted } from './syntax.ts'
import { needsSpelling } from './twins.ts'

/** Every table must have a column. This one is left out of results. */
export const FILLER = '(no columns)'
/** A statement for each row would take much longer. */
const CELLS_AT_ONCE = 500

/** Makes a temporary table of each list, so that a file is left as it is. */
export function loadTables(database: Database, tables: JsonObject, sql: string, params: Json[]): Column[] {
  const lists = Object.entries(tables).flatMap(([table, list]) => {
    const records = recordsOf(table, list)
    const keys = keysOf(records)
    const names = keys.size > 0 ? [...keys] : [FILLER]
    return names.map((name) => ({ table, name, values: records.map((record) => own(record, name) ?? null) }))
  })
  // A key that is text in one table is so in all, or the join would take 007 for 7, and could use no index. An EXCEPT
  // would find no number among the texts.
  const stackedWith = stackedNames(sql)
  const textKeys = lists.flatMap(({ name, values }) => {
    const others = [...(isJoinedOn(sql, name) ? [name.toLowerCase()] : []), ...stackedWith(name.toLowerCase())]
    return others.length > 0 && isText(values) ? others : []
  })
  const columns = lists.map(({ table, name, values }) =>
    columnOf(
      table,
      name,
      values,
      () => textKeys.includes(name.toLowerCase()) || needsSpelling(name, values, sql, params),
    ),
  )
  database.transaction(() => {
    for (const [table, its] of Map.groupBy(columns, ({ table }) => table)) load(database, table, its)
  })()
  return columns
}

/** Whether the SQL matches columns of this name with each other. */
function isJoinedOn(sql: string, name: string): boolean {
  const key = `(?<!\\w)${RegExp.escape(name)}(?!\\w)`
  const matched = String.raw`${key}\s*(?:==?|(?:not\s+)?in\s*\(\s*select(?:\s+distinct)?)\s*(?:\w+\.)?${key}`
  return new RegExp(String.raw`\bnatural\b|\busing\s*\([^)]*${key}|${matched}`, 'i').test(sql.replace(/["`[\]]/g, ''))
}

export function recordsOf(name: string, list: Json): JsonObject[] {
  const needs = `The table "${name}" needs a list of records, but`
  if (!Array.isArray(list)) throw new Refusal(`${needs} is ${described(list)}.`)
  if (list.every(isObject)) return list
  const index = list.findIndex((item) => !isObject(item))
  throw new Refusal(`${needs} its item ${index + 1} is ${described(list[index] ?? null)}.`)
}

function load(database: Database, table: string, columns: Column[]): void {
  const declared = columns.map(({ name, type }) => `${quoted(name)} ${type}`)
  try {
    database.prepare(`CREATE TEMP TABLE ${quoted(table)} (${declared.join()})`).run()
  } catch (error) {
    const hint = /duplicate|already exists/.test(messageOf(error))
      ? ' Names in SQL must differ by more than letter case.'
      : ''
    throw new Refusal(`The table "${table}" cannot be made: ${messageOf(error)}.${hint}`)
  }
  const count = columns[0]?.values.length ?? 0
  const rowsAtOnce = Math.ceil(CELLS_AT_ONCE / columns.length)
  const marks = `(${columns.map(() => '?').join()})`
  const insertOf = (rows: number): Statement =>
    database.prepare(`INSERT INTO temp.${quoted(table)} VALUES ${Array(rows).fill(marks).join()}`)
  let insert: Statement | undefined
  for (let start = 0; start < count; start += rowsAtOnce) {
    const rows = Math.min(rowsAtOnce, count - start)
    if (!insert || rows < rowsAtOnce) insert = insertOf(rows)
    const cells: Cell[] = []
    for (let index = start; index < start + rows; index++)
      for (const { values, cellOf } of columns) cells.push(cellOf(values[index] ?? null))
    insert.run(cells)
  }
}

/** An empty list does not say what its columns are, so it is given whichever ones the SQL asks for. */
export function prepareOver(database: Database, sql: string, columns: Column[]): Statement<unknown[], Cell[]> {
  const emptyTables = columns.filter(({ values }) => values.length === 0).map(({ table }) => table)
  const faultOf = (work: () => unknown): string | undefined => {
    try {
      return void work()
    } catch (error) {
      return messageOf(error)
    }
  }
  const mend = (table: string, column: string, fault: string): boolean => {
    const alter = `ALTER TABLE temp.${quoted(table)}`
    if (faultOf(() => database.prepare(`${alter} ADD COLUMN ${quoted(column)}`).run())) return false
    if (faultOf(() => database.prepare(sql)) !== fault) return true
    // A join with USING needs the column on both sides.
    if (!fault.startsWith('cannot join')) database.prepare(`${alter} DROP COLUMN ${quoted(column)}`).run()
    return false
  }
  for (;;) {
    try {
      return database.prepare(sql)
    } catch (error) {
      const fault = messageOf(error)
      const [, inQuotes, plain] =
        /^no such column: "(.*)" - |^(?:no such column: (?:\w+\.)*|cannot join using column )(.*?)(?: - column not.*)?$/.exec(
          fault,
        ) ?? []
      const column = inQuotes ?? plain
      if (!column || !emptyTables.some((table) => mend(table, column, fault))) throw error
    }
  }
}

/** The names that a mistyped one may have meant. */
export function knownNames(database: Database, kind: 'table' | 'column'): string[] {
  const tables = "pragma_table_list AS t WHERE t.name NOT LIKE 'sqlite%'"
  const sql =
    kind === 'table'
      ? `SELECT t.name FROM ${tables}`
      : `SELECT DISTINCT c.name FROM (SELECT t.name FROM ${tables} AND t.type = 'table') AS t, pragma_table_info(t.name) AS c`
  return database
    .prepare<[], string>(sql)
    .pluck()
    .all()
    .filter((name) => name !== FILLER)
}
