import { expect, test } from 'vitest'
import { readsInput } from '#shared/steps/data.ts'
import { exactNumber } from './session.ts'
import { admitStatement, bind, insertsOnlyFrom, tokensOf } from './statement.ts'

// What the servers make of all this is in e2e/slow/databases.spec.ts.

test.each([
  [`select '?', "a?", ? -- ?\n, $$?$$, E'\\'?', ?`, [1, 2], `select '?', "a?", $1 -- ?\n, $$?$$, E'\\'?', $2`, [1, 2]],
  [`select :a::int, d ? 'k', x[1:n], ':b', :a`, { a: 1, b: 2 }, `select $1::int, d ? 'k', x[1:n], ':b', $2`, [1, 1]],
  [`select $2, d ? $1`, ['k', 5], `select $1, d ? $2`, [5, 'k']],
  [`select d ? 'k'`, [], `select d ? 'k'`, []],
])('PostgreSQL’s parameters in %s', (sql, params, marked, values) => {
  expect(bind(sql, 'postgres', params)).toEqual({ sql: marked, values })
})

test('MySQL’s parameters pass over its quotes and comments', () => {
  const sql = "select `:a`, 'it\\'s :a', \":a\", :b, :a # :a"
  expect(bind(sql, 'mysql', { a: 1, b: 2 })).toEqual({ sql: sql.replace(':b, :a', '?, ?'), values: [2, 1] })
})

test.each([
  ['select ?, ?', [1], 'it has 1 values, and the SQL takes 2'],
  ['select :a', { b: 1 }, 'no value for :a'],
])('%s is refused with %j', (sql, params, words) => {
  expect(() => bind(sql, 'postgres', params)).toThrow(words)
})

test.each([
  ['commit', true, 'cannot begin with COMMIT'],
  ['select 1; select 2', true, 'several statements'],
  ['/* note */ DELETE from a', false, 'reading only'],
  ["select 1 /*!50000 into outfile 'x' */", false, 'reading only'],
])('%s is refused', (sql, allowWrites, words) => {
  expect(() => admitStatement(tokensOf(sql, 'mysql'), 'shop', allowWrites)).toThrow(words)
})

test.each([
  ['insert into a select * from input on conflict (id) do nothing', true],
  ['insert into a (n) select right(n, 2) from input', true],
  ['insert into a select coalesce(sum(n), 0) from input', false],
  ['insert into a select n from input union select 1', false],
  ['insert into a select n from b where n not in (select n from input)', false],
  ['delete from a where n not in (select n from input)', false],
])('whether %s does nothing with an empty list', (sql, isSo) => {
  expect(insertsOnlyFrom(tokensOf(sql, 'postgres'), 'input')).toBe(isSo)
})

test('a column called input is not the table', () => {
  const tables = ['select * from "input"', 'select 1 from orders as o, input', 'update a set n = 1 from INPUT i']
  expect([...tables, 'select id, input from prompts'].map(readsInput)).toEqual([true, true, true, false])
})

test('a number is one only where it keeps its digits', () => {
  const texts = ['12.50', '100', '-0.00', '9007199254740991', '9007199254740993', '0.1234567890123456789', 'NaN']
  expect(texts.map(exactNumber)).toEqual([12.5, 100, 0, 9007199254740991, ...texts.slice(4)])
})
