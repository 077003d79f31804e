import assert from 'node:assert'
import fs from 'node:fs'
import path from 'node:path'
import pg from 'pg'
import { PASSWORD, startPostgres, USER } from '../support/servers.js'
import { COMMAND, newPlace, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const [ROWS, BATCH, MOST_TIMES] = [100_000, 1000, 2]
const COLUMNS = 'id,name,city,total,due,paid'
const rows = Array.from({ length: ROWS }, (_, id) =>
  [id, `Customer ${id}`, `City ${id % 500}`, (id / 7).toFixed(2), `2027-01-${10 + (id % 20)}`, id % 2 === 0].map(
    String,
  ),
)

async function ours({ host, port, name }) {
  const sql = `insert into orders (${COLUMNS}) select ${COLUMNS} from input`
  const place = newPlace({
    nodes: [
      { id: 'read', type: 'read_file', path: 'rows.csv' },
      { id: 'insert', type: 'data', connection: 'shop', allow_writes: true, sql },
    ],
    edges: [{ from: 'read', to: 'insert' }],
  })
  const connection = { database: 'postgres', host, port, name, user: USER, password: '{secrets:db}' }
  fs.mkdirSync(path.join(place.folder, '.agents/connections'))
  fs.writeFileSync(path.join(place.folder, '.agents/connections/shop.yaml'), JSON.stringify(connection))
  fs.writeFileSync(path.join(place.folder, 'rows.csv'), [COLUMNS, ...rows].join('\n'))
  fs.writeFileSync(path.join(place.home, 'settings.yaml'), 'permissions: {allow: [web]}')
  process.env.STEPWELL_SECRET_DB = PASSWORD
  const { steps } = JSON.parse((await succeed([...COMMAND, 'run', 'flow', '--json'], place)).stdout)
  const { started, ended } = steps.find(({ id }) => id === 'insert')
  return Date.parse(ended) - Date.parse(started)
}

async function bare({ host, port, name }) {
  const began = performance.now()
  const client = new pg.Client({ host, port, database: name, user: USER, password: PASSWORD })
  await client.connect()
  const marks = rows.slice(0, BATCH).map((row, at) => `(${row.map((_, cell) => `$${at * row.length + cell + 1}`)})`)
  await client.query('begin')
  for (let from = 0; from < ROWS; from += BATCH)
    await client.query(`insert into orders values ${marks}`, rows.slice(from, from + BATCH).flat())
  await client.query('commit')
  await client.end()
  return performance.now() - began
}

export async function databases() {
  const server = await startPostgres()
  server.sql(
    'create table orders (id integer primary key, name text, city text, total numeric, due date, paid boolean)',
  )
  async function timed(insert) {
    server.sql('truncate orders')
    const ms = await insert(server)
    assert.equal(server.sql('select count(*) from orders'), String(ROWS))
    return ms
  }
  try {
    const found = await typical(5, async () => ({ ours: await timed(ours), bare: await timed(bare) }))
    const measured = `${figure(found.ours)} ms, ${figure(found.ours / found.bare)} times the bare ${figure(found.bare)} ms`
    return table([
      ['', 'Measured', 'Target', ''],
      [
        `${figure(ROWS)} rows into a table`,
        measured,
        `${MOST_TIMES} times`,
        verdict(found.ours <= MOST_TIMES * found.bare),
      ],
    ])
  } finally {
    await server[Symbol.asyncDispose]()
  }
}
