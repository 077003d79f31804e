import { Refusal, withoutEffect } from '#shared/errors.ts'
import { type Json, type JsonObject, mapValues, type Value } from '#shared/value.ts'
import { excerpt, grouped } from '#shared/wording.ts'
import { networkFault } from '../http/faults.ts'
import { changesOf, ResultTable } from '../sql/result.ts'
import { recordsOf } from '../sql/tables.ts'
import { untilAborted } from '../waiting.ts'
import { columnsOf } from './columns.ts'
import { type Database, openDatabase } from './opening.ts'
import type { Driver, Session } from './session.ts'
import { admitStatement, bind, insertsOnlyFrom, namesIn, readOnlyRefusal, type Token, tokensOf } from './statement.ts'

const STOP_MS = 3000
const BLAME_MS = 15_000
const MOST_FIELDS_SHOWN = 6

export type ServerQuery = { sql: string; params: Json[] | JsonObject; tables: JsonObject; allowWrites: boolean }
type Lists = Record<string, JsonObject[]>

/** Only those that the SQL names, each as it spells it. */
function listsFor(tables: JsonObject, tokens: Token[], sql: string, dialect: string): Lists {
  const named = Object.entries(tables).flatMap(([name, list]) => {
    const token = tokens.find(({ text }) => text.toLowerCase() === name.toLowerCase())
    // MySQL does not fold a table's name.
    return token
      ? [[dialect === 'mysql' && token.kind === 'word' ? sql.slice(token.start, token.end) : token.text, list] as const]
      : []
  })
  return mapValues(Object.fromEntries(named), (list, name) => recordsOf(name, list))
}

async function loadLists(session: Session, lists: Lists, tokens: Token[]): Promise<void> {
  if (Object.keys(lists).length === 0) return
  const known = await session.describe(namesIn(tokens))
  for (const [name, records] of Object.entries(lists)) {
    // A write would go to the list's table, and be lost with it.
    if (known.some(({ table }) => table.toLowerCase() === name.toLowerCase()))
      throw new Refusal(`The database has a table "${name}" of its own. Give the list another name in "tables".`)
    await session.load(name, columnsOf(records, tokens, known))
  }
}

/** A server goes on with a statement whose connection is cut. */
async function stop(database: Database, { stopping }: Session): Promise<void> {
  const signal = AbortSignal.timeout(STOP_MS)
  using other = await openDatabase(database, signal)
  await untilAborted(other.session.run(stopping, []), signal)
}

type Attempt = { sql: string; values: Json[]; tokens: Token[]; lists: Lists }

/** A server seldom says which row it refused. Halving the list finds it, in transactions that are never committed. */
async function blame(database: Database, attempt: Attempt, said: string, stopped: AbortSignal): Promise<string> {
  const { sql, values, tokens, lists } = attempt
  const [table, rows] = Object.entries(lists).find(([name]) => insertsOnlyFrom(tokens, name)) ?? []
  if (table === undefined || !rows) return ''
  const signal = AbortSignal.any([stopped, AbortSignal.timeout(BLAME_MS)])
  // The first rows may lack a field that the SQL names.
  const blank = Object.fromEntries(rows.flatMap((row) => Object.keys(row).map((key) => [key, null])))
  let [passing, failing] = [0, rows.length]
  while (failing - passing > 1) {
    const count = (passing + failing) >> 1
    using open = await openDatabase(database, signal)
    const part = { ...lists, [table]: rows.slice(0, count).with(0, { ...blank, ...rows[0] }) }
    const trying = loadLists(open.session, part, tokens).then(() => open.session.run(sql, values))
    const fault = await untilAborted(trying, signal).then(() => undefined, open.driver.faultOf)
    signal.throwIfAborted()
    if (fault?.said === said) failing = count
    else passing = count
  }
  const row = rows[passing] ?? {}
  const shown = namesIn(tokens)
    .flatMap((name) => Object.entries(row).filter(([key]) => key.toLowerCase() === name.toLowerCase()))
    .slice(0, MOST_FIELDS_SHOWN)
    .map(([key, value]) => `${key}: ${excerpt(JSON.stringify(value), 40)}`)
  return ` Nothing was written. It fails at row ${grouped(failing)} of ${grouped(rows.length)} (${shown.join(', ')}).`
}

function explained(
  error: unknown,
  driver: Driver,
  name: string,
  { allowWrites }: ServerQuery,
  lists: Lists,
  blamed: string,
): unknown {
  if (error instanceof Refusal) return error
  const fault = driver.faultOf(error)
  if (!fault) return new Error(`The connection "${name}" broke off: ${networkFault(error)}.`)
  if (fault.kind === 'read-only' && !allowWrites) return readOnlyRefusal(name)
  const empty = Object.keys(lists).find((table) => lists[table]?.length === 0)
  const hint = empty ? ` The list "${empty}" is empty, so its columns had to be guessed.` : blamed
  return new (fault.kind === 'later' ? Error : Refusal)(`The SQL failed on "${name}": ${fault.said}${hint}`)
}

/** Runs one statement in one transaction. A failure that surely left nothing behind is marked `withoutEffect`. */
export async function queryServer(database: Database, query: ServerQuery, signal: AbortSignal): Promise<Value> {
  const { name, connection } = database
  const tokens = tokensOf(query.sql, connection.database)
  admitStatement(tokens, name, query.allowWrites)
  const { sql, values } = bind(query.sql, connection.database, query.params)
  const lists = listsFor(query.tables, tokens, query.sql, connection.database)
  if (Object.entries(lists).some(([table, { length }]) => length === 0 && insertsOnlyFrom(tokens, table)))
    return namesIn(tokens).includes('returning') ? new ResultTable([]).toValue() : changesOf(0)

  using open = await openDatabase(database, signal)
  const { driver, session } = open
  let stage = 'preparing' as 'preparing' | 'running' | 'committing'
  async function work(): Promise<Value> {
    await loadLists(session, lists, tokens)
    if (!query.allowWrites) await session.forbidWrites()
    stage = 'running'
    const result = await session.run(sql, values)
    stage = 'committing'
    if (query.allowWrites) await session.commit()
    return result
  }
  try {
    const result = await untilAborted(work(), signal)
    await untilAborted(session.close(), AbortSignal.timeout(STOP_MS)).catch(() => undefined)
    return result
  } catch (error) {
    const fault = driver.faultOf(error)
    if (!fault && stage === 'running') await stop(database, session).catch(() => undefined)
    signal.throwIfAborted()
    // A commit that the server has not answered may have gone through.
    const isUndone =
      stage === 'preparing' ||
      ((stage === 'running' || fault?.kind === 'statement') &&
        (await untilAborted(session.rollBack(), signal).catch(() => false)))
    const blamed =
      fault?.isOfValue && stage !== 'committing'
        ? await blame(database, { sql, values, tokens, lists }, fault.said, signal).catch(() => '')
        : ''
    throw withoutEffect(explained(error, driver, name, query, lists, blamed), isUndone)
  }
}
