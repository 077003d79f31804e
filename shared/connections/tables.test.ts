import { expect, test } from 'vitest'
import { savingTo } from './tables.ts'

const column = (name, more = {}) => ({ name, spelled: name, keys: [], takesNull: false, isGenerated: false, ...more })
const table = (...columns) => ({ spelled: 'orders', columns })
const id = column('id', { keys: ['PRIMARY'] })

test('rows fill the columns of their names, and update the row that has their key', () => {
  const orders = table(id, column('total'), column('note'), column('tax', { isGenerated: true }))
  expect(savingTo(orders, ['tax', 'Total', 'id', 'url'], 'postgres')).toEqual({
    sql: 'insert into orders (id, total)\nselect distinct id, "Total" from input\non conflict (id) do update set total = excluded.total',
    filled: ['id', 'total'],
    key: ['id'],
    isRepeatable: true,
  })
  expect(savingTo(orders, ['id'], 'postgres').sql).toMatch(/do nothing$/)
  expect(savingTo(orders, ['url'], 'postgres')).toBeUndefined()
})

test('a key counts only if the rows fill all of it, and only one without nulls makes a repeat safe', () => {
  const orders = table(id, column('shop', { keys: ['own'] }), column('code', { keys: ['own'], takesNull: true }))
  expect(savingTo(orders, ['shop', 'code'], 'postgres')).toMatchObject({ key: ['shop', 'code'], isRepeatable: false })
  expect(savingTo(orders, ['shop'], 'postgres')).toMatchObject({
    sql: 'insert into orders (shop)\nselect shop from input',
    key: [],
    isRepeatable: false,
  })
})
