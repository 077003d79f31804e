import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import type { Json } from '#shared/value.ts'
import { NEVER, workspaceWith } from '../processes/testing/workspace.ts'
import { runSql, type SqlCall } from './run-sql.ts'

const orders = [
  { code: '007', total: 1.5 },
  { code: '007', total: 2 },
  { code: '=X', total: 3 },
]

async function rows(sql: string, rest: Partial<SqlCall> = {}): Promise<Json> {
  return (await runSql({ workspace: rest.workspace ?? workspaceWith(), sql, tables: { orders }, ...rest }, NEVER)).data
}

test.each<[string, SqlCall['params']]>([
  ['?', [1.5]],
  ['?', ['1.5']],
  ['?1', [1.5]],
  [':least', { least: 1.5 }],
])('%s is bound to %j', async (mark, params) => {
  expect(await rows(`-- Large ones\nselect * from orders where total > ${mark};`, { params })).toEqual(orders.slice(1))
})

test('odd names and values come back as they went in', async () => {
  const odd = JSON.parse(
    '[{"a \\"b\\"": true, "select": {"x": [1]}, "": "007", "__proto__": 1, "mixed": 1}, {"mixed": "1"}]',
  )
  const [first, second] = (await rows('select * from "my list"', { tables: { 'my list': odd } })) as Json[]
  expect(JSON.stringify(first)).toBe(JSON.stringify(odd[0]))
  expect(second).toMatchObject({ mixed: '1', select: null })
  expect(await rows("select 9007199254740993 as n, x'ff' as n")).toEqual([{ n: '9007199254740993', n_2: 'ff' }])
})

test('the Markdown table escapes its cells', async () => {
  const { text } = await runSql({ workspace: '', sql: 'select ? as "a|b", null as c', params: ['x|y\nz'] }, NEVER)
  expect(text).toBe('| a\\|b | c |\n| --- | --- |\n| x\\|y<br>z |  |')
})

test.each<[string, Json]>([
  ['select * from a', []],
  ['select count(*) as n, sum("unit price") as sum from a where x > 1', [{ n: 0, sum: null }]],
  ['select y from a join b on a.id = b.id where b.z', []],
  ['select * from a join b using (id)', []],
  ['select o.code from orders o left join a on a.code = o.code where total = 3', [{ code: '=X' }]],
])('empty lists serve `%s`', async (sql, result) => {
  expect(await rows(sql, { tables: { a: [], b: [], orders } })).toEqual(result)
})

test('a file is read-only unless writes are allowed', async () => {
  const shop = { workspace: workspaceWith(), database: 'data/shop.db' }
  await expect(rows('select 1', shop)).rejects.toThrow('there is no such file')
  await rows('create table kept as select * from orders', { ...shop, allowWrites: true })
  await expect(rows('delete from kept', shop)).rejects.toThrow('“Allow writes” (allow_writes)')
  expect(await rows('delete from kept where total > 2', { ...shop, allowWrites: true })).toEqual([{ changes: 1 }])
  await expect(rows('delete from kept returning 1e999', { ...shop, allowWrites: true })).rejects.toThrow('not finite')
  expect(await rows('select * from kept join orders using (code, total)', shop)).toEqual(orders.slice(0, 2))
})

test.each([
  "attach 'OTHER' as other",
  "/* select */ ; ATTACH 'OTHER' as other",
  "select 1; attach 'OTHER' as other",
  "vacuum into 'OTHER'",
  "explain pragma temp_store_directory = 'OTHER'",
  "select load_extension('OTHER')",
])('`%s` reaches no other file', async (sql) => {
  const workspace = workspaceWith()
  const call = rows(sql.replace('OTHER', path.join(workspace, 'other')), {
    workspace,
    database: 'a.db',
    allowWrites: true,
  })
  await expect(call).rejects.toThrow(/cannot begin with|no statement|several statements|not authorized/)
  expect(fs.readdirSync(workspace)).not.toContain('other')
})

test.each<[string, Partial<SqlCall>, string]>([
  ['select totl from orders', {}, 'Did you mean "total"?'],
  ['select * from ordres', {}, 'Did you mean "orders"?'],
  ['select ?', {}, '"params" does not match'],
  ['select 1', { tables: { a: 'x' } }, 'needs a list of records, but is the text "x"'],
  ['select 1', { tables: { a: [{ b: 1, B: 2 }] } }, 'more than letter case'],
  ['select 1', { database: 'notes.txt' }, 'not a SQLite database'],
  ['select 1', { database: '../a.db' }, 'outside the workspace'],
  ["with recursive n(i) as (select 1 union all select i from n) select printf('%9999d', i) from n", {}, '50 MB'],
])('`%s` with %j fails', async (sql, rest, message) => {
  await expect(rows(sql, { workspace: workspaceWith({ 'notes.txt': 'Some words.' }), ...rest })).rejects.toThrow(
    message,
  )
})
