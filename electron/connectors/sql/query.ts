import fs from 'node:fs'
import path from 'node:path'
import Sqlite, { type Database } from 'better-sqlite3'
import { codeOf, messageOf, Refusal, StepwellError } from '#shared/errors.ts'
import type { Json, JsonObject, Value } from '#shared/value.ts'
import { suggestion } from '#shared/wording.ts'
import { fileCause, fileFault } from '../../workspace/files.ts'
import type { WorkspaceFile } from '../../workspace/paths.ts'
import { type Cell, toCell } from './cells.ts'
import { guarded } from './guards.ts'
import { originalsFinder } from './originals.ts'
import { changesOf, resultOf } from './result.ts'
import { parameterName } from './syntax.ts'
import { knownNames, loadTables, prepareOver } from './tables.ts'

export type Query = {
  sql: string
  /** A list for `?`, or a record for `:name`. */
  params?: Json[] | JsonObject
  tables?: JsonObject
  database?: WorkspaceFile
  allowWrites?: boolean
}

// ATTACH, VACUUM and PRAGMA can reach other files. Each is a statement of its own, and only one statement is run.
const ALLOWED = ['SELECT', 'WITH', 'VALUES', 'INSERT', 'REPLACE', 'UPDATE', 'DELETE', 'CREATE', 'ALTER', 'DROP']
const BEFORE_FIRST_WORD = /^(?:\s|--[^\n]*|\/\*[\s\S]*?\*\/)*/
/** What a file keeps of its schema must not call functions that only this connection has. */
const DEFINITION = /^(?:ALTER|DROP|CREATE(?!\s+(?:TEMP\w*\s+)?TABLE\b[^(]*\bAS\b))/i
const QUOTED = /'[^']*'|"[^"]*"|--[^\n]*|\/\*[\s\S]*?\*\//g

export function query(request: Query): Value {
  const sql = request.sql.replace(BEFORE_FIRST_WORD, '')
  const firstWord = /^\w*/.exec(sql)?.[0].toUpperCase() ?? ''
  if (!ALLOWED.includes(firstWord)) {
    const fault = firstWord ? `cannot begin with ${firstWord}` : 'has no statement at its start'
    throw new Refusal(`The SQL ${fault}.${suggestion(firstWord, ALLOWED)}`)
  }
  const database = open(request)
  try {
    const columns = loadTables(database, request.tables ?? {}, sql, Object.values(request.params ?? []))
    const given = bindings(sql, request.params ?? [])
    // Faults, and the names of the results, come from the SQL as it was written.
    const written = prepareOver(database, sql, columns).bind(given)
    const isDefinition = DEFINITION.test(sql.replace(QUOTED, ' '))
    const statement = database
      .prepare<unknown[], Cell[]>(isDefinition ? sql : guarded(database, sql, columns))
      .safeIntegers()
    const bound = Array.isArray(given) ? Object.fromEntries(given.map((cell, at) => [parameterName(at), cell])) : given
    const run = (): Value =>
      statement.reader
        ? resultOf(written.columns(), statement.raw().iterate(bound), originalsFinder(written.columns(), columns, sql))
        : changesOf(statement.run(bound).changes)
    // A write whose result is refused is undone.
    return statement.readonly ? run() : database.transaction(run)()
  } catch (error) {
    throw explained(error, database, request.database?.target)
  } finally {
    database.close()
  }
}

function open({ database, allowWrites }: Query): Database {
  if (!database) return new Sqlite(':memory:')
  try {
    if (allowWrites) fs.mkdirSync(path.dirname(database.file), { recursive: true })
    const stats = fs.statSync(database.file, { throwIfNoEntry: !allowWrites })
    if (stats && !stats.isFile()) throw new Error('it is no ordinary file')
    const opened = new Sqlite(database.file, { readonly: !allowWrites })
    try {
      opened.pragma('schema_version')
      return opened
    } catch (error) {
      opened.close()
      throw codeOf(error) === 'SQLITE_NOTADB' ? new Error('it is not a SQLite database') : error
    }
  } catch (error) {
    throw new StepwellError(`${database.target} cannot be opened: ${fileFault(error)}.`, fileCause(error))
  }
}

function bindings(sql: string, params: Json[] | JsonObject): Cell[] | Record<string, Cell> {
  if (!Array.isArray(params)) {
    return Object.fromEntries(
      Object.entries(params).map(([name, value]) => [name.replace(/^[:@$]/, ''), toCell(value)]),
    )
  }
  // To the driver, ?1 and $1 are names.
  const isNumbered = /(?<!\w)[?$]\d/.test(sql.replace(QUOTED, ''))
  return isNumbered ? Object.fromEntries(params.map((value, index) => [index + 1, toCell(value)])) : params.map(toCell)
}

function explained(error: unknown, database: Database, file = 'The database'): unknown {
  if (error instanceof Refusal) return error
  const [message, code = ''] = [messageOf(error), codeOf(error)]
  if (code === 'SQLITE_READONLY' && database.readonly) {
    return new Refusal(
      `${file} is open for reading only. To change it, switch on the step’s “Allow writes” (allow_writes).`,
    )
  }
  if (/^SQLITE_(BUSY|LOCKED)/.test(code)) return new Error(`${file} is locked by another program.`)
  if (/^SQLITE_(IOERR|FULL|CANTOPEN|READONLY)/.test(code))
    return new StepwellError(`${file} cannot be used: ${message}.`, fileCause(error))
  if (/more than one statement/.test(message))
    return new Refusal('The SQL has several statements. Give each its own step.')
  if (!code && /parameter/.test(message)) {
    return new Refusal(`"params" does not match the SQL: ${message}. Give a list for ?, or a record for :name.`)
  }
  const [, kind, name = ''] = /^no such (table|column): (?:\w+\.)*(.*)/.exec(message) ?? []
  const hint = kind === 'table' || kind === 'column' ? suggestion(name, knownNames(database, kind)) : ''
  return new Refusal(`The SQL failed: ${message.replace(/[^?]$/, '$&.')}${hint}`)
}
