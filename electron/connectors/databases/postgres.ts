import pg from 'pg'
import { type Json, parseJson, toText, type Value } from '#shared/value.ts'
import { changesOf, ResultTable } from '../sql/result.ts'
import { type Driver, exactNumber, type KnownColumn, type ListColumn, type Session } from './session.ts'

const { builtins: OID } = pg.types
const TYPES: Record<Exclude<ListColumn['kind'], 'like'>, string> = {
  text: 'text',
  whole: 'bigint',
  decimal: 'numeric',
  boolean: 'boolean',
  date: 'date',
  time: 'timestamp',
  moment: 'timestamptz',
  json: 'jsonb',
}

const DESCRIBE = `
  select relname as "table", attname as name, format_type(atttypid, null) as type,
    case when typcategory = 'S' then 'text' when typcategory = 'N' then 'number'
      when typcategory in ('B', 'E', 'I', 'U') then 'parsed' else 'other' end as family
  from pg_class join pg_attribute on attrelid = pg_class.oid join pg_type on pg_type.oid = atttypid
  where relname = any($1) and relkind in ('r', 'p', 'v', 'm', 'f') and attnum > 0 and not attisdropped
    and relpersistence <> 't' and relnamespace <> 'information_schema'::regnamespace
  order by pg_table_is_visible(pg_class.oid) desc`

type Reader = (text: string) => Json
const asText: Reader = (text) => text
const asFloat: Reader = (text) => (Number.isFinite(Number(text)) ? Number(text) : text)
const asTime: Reader = (text) => text.replace(' ', 'T').replace(/(?<=:\d\d(\.\d+)?)[+-]\d\d$/, '$&:00')

/** Each type with that of its arrays. The driver's own readers round numbers, and move dates to this machine's zone. */
const READERS: [type: number, array: number, read: Reader][] = [
  [OID.BOOL, 1000, (text) => text === 't'],
  [OID.INT2, 1005, Number],
  [OID.INT4, 1007, Number],
  [OID.INT8, 1016, exactNumber],
  [OID.NUMERIC, 1231, exactNumber],
  [OID.FLOAT4, 1021, asFloat],
  [OID.FLOAT8, 1022, asFloat],
  [OID.JSON, 199, parseJson],
  [OID.JSONB, 3807, parseJson],
  [OID.TIMESTAMP, 1115, asTime],
  [OID.TIMESTAMPTZ, 1185, asTime],
  [OID.BYTEA, 1001, (text) => text.slice(2)],
  [OID.TEXT, 1009, asText],
  [OID.VARCHAR, 1015, asText],
  [OID.DATE, 1182, asText],
  [OID.UUID, 2951, asText],
]
const splitArray: Reader = pg.types.getTypeParser(1009 as number)

function readerOf(oid: number): Reader {
  const [, array, read = asText] = READERS.find((entry) => entry[0] === oid || entry[1] === oid) ?? []
  const each = (item: Json): Json => (Array.isArray(item) ? item.map(each) : item === null ? null : read(String(item)))
  return oid === array ? (text) => each(splitArray(text)) : read
}

/** A list is an array, unless the statement takes JSON there. */
async function parametersOf(client: pg.Client, sql: string, values: Json[]): Promise<unknown[]> {
  let types: string[] = []
  if (values.some(Array.isArray)) {
    await client.query(alone(`prepare stepwell as ${sql}`))
    const { rows } = await client.query(
      `select parameter_types::text[] from pg_prepared_statements where name = 'stepwell'`,
    )
    types = rows[0].parameter_types
    await client.query('deallocate stepwell')
  }
  return values.map((value, at) => (value === null || types[at]?.endsWith('[]') ? value : toText(value)))
}

/** In this mode the server takes only one statement. */
function alone(text: string, values: unknown[] = []): pg.QueryArrayConfig {
  return Object.assign({ text, values, rowMode: 'array' as const }, { queryMode: 'extended' })
}

async function run(client: pg.Client, sql: string, values: Json[]): Promise<Value> {
  const query = new pg.Query(alone(sql, await parametersOf(client, sql, values)))
  return new Promise((resolve, reject) => {
    let table: ResultTable | undefined
    const tableOf = (result?: pg.QueryResultBase): ResultTable =>
      (table ??= new ResultTable(result?.fields.map(({ name }) => name) ?? []))
    client
      .query(query)
      .on('row', (row: Json[], result) => {
        try {
          tableOf(result).add(row)
        } catch (error) {
          query.removeAllListeners('row').on('row', () => undefined)
          reject(error)
        }
      })
      .on('end', (result) =>
        resolve(result.fields.length > 0 ? tableOf(result).toValue() : changesOf(result.rowCount ?? 0)),
      )
      .on('error', reject)
  })
}

/** Values of the type `json` cannot be compared, as `select distinct` needs. */
function typeOf({ kind, like }: ListColumn): string | undefined {
  if (kind !== 'like') return TYPES[kind]
  return like?.type === 'json' ? TYPES.json : like?.type
}

function load(client: pg.Client, table: string, columns: ListColumn[]): Promise<unknown> {
  const selected = columns.map((column, at) => `c${at}::${typeOf(column)} as ${pg.escapeIdentifier(column.name)}`)
  const lists = `unnest(${columns.map((_, at) => `$${at + 1}::text[]`)}) as list(${columns.map((_, at) => `c${at}`)})`
  return client.query(
    `create temporary table ${pg.escapeIdentifier(table)} on commit drop as select ${selected} from ${lists}`,
    columns.map(({ cells }) => cells),
  )
}

export const driver: Driver = {
  async open({ host, name, user, password = '' }, socket, tls): Promise<Session> {
    const client = new pg.Client({
      host,
      database: name,
      user,
      // As a function, so that the driver never falls back on PGPASSWORD or ~/.pgpass.
      password: () => password,
      ssl: tls ?? false,
      application_name: 'Stepwell',
      types: { getTypeParser: readerOf },
      // The driver wants to connect it, and it is connected already.
      stream: () => Object.assign(socket, { connect: () => process.nextTick(() => socket.emit('connect')) }),
    })
    await client.on('error', () => undefined).connect()
    // In this order of a date's parts, 01/02/2026 is an error and not a guess.
    await client.query(`begin; set local datestyle = 'ISO, YMD'; set local bytea_output = hex`)
    const { rows } = await client.query('select pg_backend_pid() as id')
    return {
      stopping: `select pg_cancel_backend(${Number(rows[0].id)})`,
      describe: async (tables) => (await client.query<KnownColumn>(DESCRIBE, [tables])).rows,
      load: async (table, columns) => void (await load(client, table, columns)),
      forbidWrites: async () => void (await client.query('set transaction read only')),
      run: (sql, values) => run(client, sql, values),
      commit: async () => void (await client.query('commit')),
      rollBack: async () => true,
      close: () => client.end(),
    }
  },
  faultOf(error) {
    if (!(error instanceof pg.DatabaseError)) return undefined
    const { code = '', message, detail, hint } = error
    const said = [message, detail, hint].flatMap((part) => part?.replace(/[^.?]$/, '$&.') ?? []).join(' ')
    if (code === '25006') return { kind: 'read-only', said }
    if (/^(2[123]|42804)/.test(code)) return { kind: 'statement', said, isOfValue: true }
    return { kind: /^(28|3D)/.test(code) ? 'login' : /^(08|40|53|55P03|57P)/.test(code) ? 'later' : 'statement', said }
  },
}
