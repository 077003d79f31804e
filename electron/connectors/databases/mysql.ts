import mysql from 'mysql2'
import { type Json, parseJson, toText, type Value } from '#shared/value.ts'
import { changesOf, ResultTable } from '../sql/result.ts'
import { type Driver, exactNumber, type KnownColumn, type ListColumn, type Session } from './session.ts'
import { firstWord, tokensOf } from './statement.ts'

const { Types } = mysql
/** A statement takes 65,535 parameters, and by default 16 MB. */
const [BATCH_CELLS, BATCH_CHARACTERS] = [10_000, 1_000_000]
const ER = { LOGIN: [1044, 1045, 1049, 1130, 1698], READ_ONLY: 1792, LATER: [1040, 1053, 1205, 1213, 1927] }

const DESCRIBE = `
  select table_name as \`table\`, column_name as name,
    if(collation_name is null, column_type, concat('longtext collate ', collation_name)) as type,
    case when collation_name is not null then 'text' when numeric_precision is not null then 'number' else 'other' end as family
  from information_schema.columns where table_schema = database() and find_in_set(lower(table_name), ?)`

function fromCell(cell: unknown, { columnType: type, extendedFormat }: mysql.FieldPacket): Json {
  if (cell === null) return null
  if (type === Types.JSON || extendedFormat === 'json') return parseJson(String(cell))
  if (Buffer.isBuffer(cell))
    return type === Types.BIT ? exactNumber(String(BigInt(`0x${cell.toString('hex')}`))) : cell.toString('hex')
  if (type === Types.LONGLONG || type === Types.NEWDECIMAL) return exactNumber(String(cell))
  if (type === Types.DATETIME || type === Types.TIMESTAMP) return String(cell).replace(' ', 'T')
  // It has about seven digits, and comes widened to sixteen.
  return type === Types.FLOAT ? Number(Number(cell).toPrecision(7)) : (cell as Json)
}

/** Numbers go as their digits, since the driver would send each as a double. */
function toParameter(value: Json): string | null {
  return value === null ? null : toText(typeof value === 'boolean' ? Number(value) : value)
}

function typeOf({ kind, like, cells }: ListColumn): string {
  if (kind === 'like' || like?.family === 'text') return like?.type ?? ''
  if (kind === 'decimal') {
    const places = cells.reduce((most, cell) => Math.max(most, /\.(\d+)/.exec(cell ?? '')?.[1]?.length ?? 0), 0)
    return places > 30 || cells.some((cell) => cell?.includes('e')) ? 'double' : `decimal(65, ${places})`
  }
  const text = 'longtext character set utf8mb4'
  return {
    text,
    json: text,
    whole: 'bigint',
    boolean: 'boolean',
    date: 'date',
    time: 'datetime(6)',
    moment: 'datetime(6)',
  }[kind]
}

function toCell(cell: string | null, kind: ListColumn['kind']): string | null {
  if (cell !== null && kind === 'boolean') return /^t/i.test(cell) ? '1' : '0'
  // MariaDB reads no zone in a time.
  return cell !== null && kind === 'moment' ? Temporal.Instant.from(cell).toString().slice(0, -1) : cell
}

async function load(connection: mysql.Connection, table: string, columns: ListColumn[]): Promise<void> {
  const client = connection.promise()
  const quoted = (name: string): string => mysql.escapeId(name, true)
  await client.query(
    `create temporary table ${quoted(table)} (${columns.map((column) => `${quoted(column.name)} ${typeOf(column)}`)})`,
  )
  const count = columns[0]?.cells.length ?? 0
  for (let row = 0; row < count; ) {
    const values: (string | null)[] = []
    for (let size = 0; row < count && values.length < BATCH_CELLS && size < BATCH_CHARACTERS; row++) {
      for (const { cells, kind } of columns) {
        values.push(toCell(cells[row] ?? null, kind))
        size += cells[row]?.length ?? 0
      }
    }
    const rows = Array(values.length / columns.length).fill(`(${columns.map(() => '?')})`)
    await client.execute(`insert into ${quoted(table)} values ${rows}`, values)
  }
  for (const name of columns.flatMap((column) => (column.kind === 'moment' ? quoted(column.name) : [])))
    await client.query(`update ${quoted(table)} set ${name} = convert_tz(${name}, '+00:00', @@time_zone)`)
}

/** Of a procedure's results, the first. */
function run(connection: mysql.Connection, sql: string, values: Json[]): Promise<Value> {
  return new Promise((resolve, reject) => {
    let table: ResultTable | undefined
    let columns: mysql.FieldPacket[] | undefined
    let changes = 0
    connection.once('error', reject)
    connection
      .execute({ sql, rowsAsArray: true }, values.map(toParameter))
      .on('fields', (fields?: mysql.FieldPacket[]) => {
        columns = table ? undefined : fields
        table ??= fields && new ResultTable(fields.map(({ name }) => name))
      })
      .on('result', (row: unknown[] | mysql.ResultSetHeader) => {
        try {
          if (!Array.isArray(row)) changes = row.affectedRows
          else if (columns) table?.add(columns.map((column, at) => fromCell(row[at], column)))
        } catch (error) {
          columns = undefined
          reject(error)
        }
      })
      .on('error', reject)
      .on('end', () => resolve(table?.toValue() ?? changesOf(changes)))
  })
}

export const driver: Driver = {
  async open({ host, name, user, password }, socket, tls): Promise<Session> {
    const connection = mysql.createConnection({
      host,
      database: name,
      user,
      password,
      // For an IP address the driver gives TLS no host, and Node then looks here.
      stream: Object.assign(socket.setNoDelay(), { _host: host }),
      ssl: tls && { ...tls, verifyIdentity: tls.rejectUnauthorized },
      flags: ['-LOCAL_FILES'],
      supportBigNumbers: true,
      bigNumberStrings: true,
      dateStrings: true,
      jsonStrings: true,
    })
    const client = connection.on('error', () => undefined).promise()
    // Otherwise a value that does not fit may be cut, with only a warning.
    await client.query(`set autocommit = 0, sql_mode = concat_ws(',', nullif(@@sql_mode, ''), 'STRICT_ALL_TABLES')`)
    let canRollBack = true
    return {
      stopping: `kill query ${connection.threadId}`,
      async describe(tables) {
        const [rows] = await client.execute(DESCRIBE, [tables.join().toLowerCase()])
        return (rows as KnownColumn[]).map((column) => ({ ...column, table: column.table.toLowerCase() }))
      },
      load: (table, columns) => load(connection, table, columns).then(() => client.commit()),
      async forbidWrites() {
        await client.commit()
        await client.query('set session transaction read only')
      },
      run(sql, values) {
        // A definition commits by itself, and a procedure may.
        canRollBack = ['insert', 'replace', 'update', 'delete', 'select', 'with'].includes(
          firstWord(tokensOf(sql, 'mysql')),
        )
        return run(connection, sql, values)
      },
      commit: () => client.commit(),
      // A table with no transactions, such as MyISAM's, keeps its rows with a warning.
      rollBack: async () =>
        (await client.query<mysql.ResultSetHeader>('rollback'))[0].warningStatus === 0 && canRollBack,
      close: () => client.end(),
    }
  },
  faultOf(error) {
    const { errno = 0, sqlMessage } = error as { errno?: number; sqlMessage?: string }
    if (sqlMessage === undefined) return undefined
    const said = sqlMessage.replace(/[^.?]$/, '$&.')
    if (errno === ER.READ_ONLY) return { kind: 'read-only', said }
    return { kind: ER.LOGIN.includes(errno) ? 'login' : ER.LATER.includes(errno) ? 'later' : 'statement', said }
  },
}
