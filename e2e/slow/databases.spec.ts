import { savingTo } from '../../shared/connections/tables.ts'
import { test as appTest, expect } from '../support/app.ts'
import { freePort } from '../support/programs.js'
import { PASSWORD, startMariadb, startPostgres, USER } from '../support/servers.js'

const KINDS = {
  postgres: {
    start: startPostgres,
    json: 'jsonb',
    time: 'timestamp',
    upsert: 'on conflict (id) do update set total = excluded.total',
    sleep: 'pg_sleep(600)',
    running: "select count(*) from pg_stat_activity where state = 'active' and query like '%sleep(6' || '00)%'",
    endless: "select repeat('x', 1000) from generate_series(1, 10000000)",
    hiddenWrite: 'with gone as (delete from orders returning id) select * from gone',
  },
  mysql: {
    start: startMariadb,
    json: 'json',
    time: 'datetime(6)',
    upsert: 'on duplicate key update total = values(total)',
    sleep: 'sleep(600)',
    running: "select count(*) from information_schema.processlist where info like concat('%sleep(6', '00)%')",
    endless: "select repeat('x', 1000) from seq_1_to_10000000",
    hiddenWrite: 'select wipe()',
  },
}

for (const [database, kind] of Object.entries(KINDS)) {
  appTest.describe(database, () => {
    let server
    appTest.beforeAll(async () => {
      server = await kind.start()
    })
    appTest.afterAll(() => server[Symbol.asyncDispose]())

    const test = appTest.extend({
      async db({ app }, use) {
        const connect = (more = {}) =>
          app.write('.agents/connections/shop.yaml', {
            database,
            host: server.host,
            port: server.port,
            name: server.name,
            user: USER,
            password: '{secrets:db}',
            ...more,
          })
        connect()
        Object.assign(app.env, { STEPWELL_SECRET_DB: PASSWORD, TZ: 'America/Los_Angeles' })
        app.writeSettings({ permissions: { allow: ['web'] } })
        server.sql('drop table if exists orders')
        server.sql(
          `create table orders (id bigint primary key, code varchar(8), total decimal(30, 2), due date, paid boolean, seen ${kind.time}, more ${kind.json})`,
        )
        function run(sql, more = {}, file = undefined) {
          const read = file ? [{ id: 'read', type: 'read_file', path: file }] : []
          const nodes = [...read, { id: 'q', type: 'data', connection: 'shop', sql, ...more }]
          app.writeFlow('f', { nodes, edges: file ? [{ from: 'read', to: 'q' }] : [] })
          return app.json('run', 'f')
        }
        await use({ run, connect })
      },
    })

    test('a CSV lands with its types, a second time updates it, and all comes back exactly', async ({ app, db }) => {
      const sql = `insert into orders (id, code, total, due, paid, seen) select id, code, total, due, paid, seen from input ${kind.upsert}`
      const head = 'ID,Code,Total,due,paid,seen\n'
      app.write(
        'a.csv',
        `${head}9007199254740993,007,123456789012345678.91,2027-01-31,TRUE,2027-03-14T02:30:00.123456\n2,x');--é😀,,,,\n`,
      )
      expect(await db.run(sql, { allow_writes: true }, 'a.csv')).toMatchObject({ error: null, data: [{ changes: 2 }] })
      app.write('a.csv', `${head}2,,12.50,,,\n`)
      expect((await db.run(sql, { allow_writes: true }, 'a.csv')).error).toBe(null)
      const more = { n: '9007199254740993', list: [1, 'two'] }
      await db.run('update orders set more = :more where id = :id', {
        allow_writes: true,
        params: { more: [more], id: 2 },
      })

      expect((await db.run('select * from orders where id > ? order by id limit ?', { params: [0, 5] })).data).toEqual([
        { id: 2, code: "x');--é😀", total: 12.5, due: null, paid: null, seen: null, more: [more] },
        {
          id: '9007199254740993',
          code: '007',
          total: '123456789012345678.91',
          due: '2027-01-31',
          paid: database === 'postgres' ? true : 1,
          seen: '2027-03-14T02:30:00.123456',
          more: null,
        },
      ])
    })

    test('the SQL that is written for a table adds and updates rows by its key', async ({ app, db }) => {
      const order = database === 'postgres' ? '"order"' : '`order`'
      server.sql(
        `create table parts (id serial primary key, ${order} int not null, sku varchar(8) not null, amount int,
          twice int generated always as (amount * 2) stored, unique (${order}, sku))`,
      )
      const page = await app.launch()
      const reply = await page.evaluate(
        (workspace) => window.stepwell.call('connections.tables', { workspace, name: 'shop' }),
        app.workspace,
      )
      expect(reply.error).toBeUndefined()
      const { dialect, tables } = reply.value
      const parts = tables.find(({ spelled }) => spelled.includes('parts'))
      const { sql, ...plan } = savingTo(parts, ['order', 'SKU', 'amount', 'twice'], dialect)
      expect(plan).toEqual({ filled: ['order', 'sku', 'amount'], key: ['order', 'sku'], isRepeatable: true })
      for (const rows of ['1,007,1,0\n1,007,1,0\n1,b,2,0', '1,b,5,0\n2,b,,0']) {
        app.write('a.csv', `order,SKU,amount,twice\n${rows}\n`)
        expect((await db.run(sql, { allow_writes: true }, 'a.csv')).error).toBe(null)
      }
      const kept = server.sql(`select ${order}, sku, coalesce(twice, 0) from parts order by 1, 2`)
      expect(kept).toBe('1|007|2\n1|b|10\n2|b|0')
    })

    test('a list joins a table while it is read-only, and an empty one does too', async ({ app, db }) => {
      server.sql("insert into orders (id, code) values (1, '007'), (2, '7')")
      const sql = 'select o.id, i.at from orders o join input i on i.code = o.code'
      app.write('a.json', [{ code: '7', at: '2027-01-31T10:00:00+02:00' }])
      expect((await db.run(sql, {}, 'a.json')).data).toEqual([
        { id: 2, at: expect.stringMatching(/^2027-01-31T08:00:00/) },
      ])
      app.write('a.json', [])
      expect((await db.run(sql, {}, 'a.json')).data).toEqual([])
      expect((await db.run('insert into orders select * from input', { allow_writes: true }, 'a.json')).data).toEqual([
        { changes: 0 },
      ])
      expect((await db.run('select * from orders', { tables: { orders: [{ id: 1 }] } })).error).toContain('of its own')
    })

    test('nothing is written without allow_writes, or by a write that fails halfway', async ({ app, db }) => {
      server.sql('insert into orders (id) values (1)')
      if (database === 'mysql') {
        const wipe = 'create function wipe() returns int begin delete from orders; return 1; end'
        expect((await db.run(wipe, { allow_writes: true })).error).toBe(null)
      }
      for (const sql of ['delete from orders', kind.hiddenWrite])
        expect((await db.run(sql)).error).toContain('"shop" is open for reading only')
      for (const rows of ['id,due\n5,2027-01-31\n1,2027-01-31\n', 'id,due\n5,01/02/2027\n']) {
        app.write('a.csv', rows)
        const { error } = await db.run(
          'insert into orders (id, due) select id, due from input',
          { allow_writes: true },
          'a.csv',
        )
        expect(error).toContain('The SQL failed on "shop"')
      }
      expect(server.sql('select id from orders')).toBe('1')
    })

    test('a time-out and an endless result end the statement on the server', async ({ db }) => {
      const slow = db.run(`insert into orders (id) select 1 from (select ${kind.sleep} as s) t where t.s is not null`, {
        allow_writes: true,
        timeout: '4s',
      })
      await expect.poll(() => server.sql(kind.running)).toBe('1')
      expect((await slow).status).toBe('failed')
      await expect.poll(() => server.sql(kind.running)).toBe('0')
      expect(server.sql('select count(*) from orders')).toBe('0')
      expect((await db.run(kind.endless)).error).toContain('The result is larger than')
    })

    test('TLS is checked, and each fault names the connection and the cure', async ({ app, db }) => {
      const outcome = async (more) => {
        db.connect(more)
        return (await db.run('select 1 as n')).error
      }
      expect(await outcome({ tls: 'unverified' })).toBe(null)
      expect(await outcome({ tls: 'verified' })).toMatch(/"shop".*cannot be encrypted.*certificate/)
      app.env.SSL_CERT_FILE = server.certificate
      expect(await outcome({ tls: 'verified' })).toBe(null)
      app.env.STEPWELL_SECRET_DB = 'a-wrong-one'
      expect(await outcome({})).toMatch(/"shop".*was refused.*Studio › Connections/)
      app.env.PGPASSWORD = PASSWORD
      expect(await outcome({ password: undefined })).toContain('"shop"')
      expect(await outcome({ password: undefined, port: await freePort() })).toMatch(/"shop".*nothing is listening/)
    })

    if (database === 'postgres') {
      test('a write that is refused names the first row that is to blame', async ({ app, db }) => {
        const sql = 'insert into orders (id, code, total) select id, code, total from input'
        for (const [place, wrong, cause] of [
          [1, { code: 'far too long' }, 'too long'],
          [7, { total: 'n/a' }, 'is of type numeric'],
          [20, { id: 3 }, 'already exists'],
        ]) {
          const rows = Array.from({ length: 20 }, (_, at) => ({ id: at + 1, ...(at > 4 && { code: 'a', total: 1 }) }))
          app.write('a.json', rows.with(place - 1, { ...rows[place - 1], ...wrong }))
          const { error } = await db.run(sql, { allow_writes: true }, 'a.json')
          const [[key, value]] = Object.entries(wrong)
          expect(error).toMatch(new RegExp(`${cause}.*at row ${place} of 20 .*${key}: ${JSON.stringify(value)}`))
        }
        expect(server.sql('select count(*) from orders')).toBe('0')
      })

      test('rows with no record in a column of the type json can be told apart', async ({ app, db }) => {
        server.sql('create table notes_as_json (id int primary key, more json)')
        const sql = 'insert into notes_as_json select distinct id, more from input'
        for (const [id, more] of [null, 5].entries()) {
          app.write('a.json', [{ id, more }])
          expect((await db.run(sql, { allow_writes: true }, 'a.json')).error).toBe(null)
        }
        expect(server.sql('select id, more from notes_as_json order by 1')).toBe('0|\n1|5')
      })

      test('lists are arrays where it takes those, and its own types are read from text', async ({ app, db }) => {
        server.sql(
          "create type mood as enum ('good', 'bad'); create table notes (id uuid, mood mood, tags text[], n numeric[])",
        )
        const id = '123e4567-e89b-12d3-a456-426614174000'
        app.write('a.csv', `id,mood\n${id},good\n`)
        const sql = 'insert into notes select id, mood, :tags, :n from input returning *'
        const params = { tags: ['a,"b', null], n: ['0.1234567890123456789', 2] }
        expect((await db.run(sql, { allow_writes: true, params }, 'a.csv')).data).toEqual([
          { id, mood: 'good', ...params },
        ])
      })
    }
  })
}
