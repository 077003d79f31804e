import { expect, test } from 'vitest'
import { CHARACTERS_AT_ONCE } from '#shared/slices.ts'
import { Channel } from './chunks.ts'

/** Gives a function that sends a message from one of two ends, and tells what arrived and in how many chunks. */
function twoEnds() {
  const chunks = []
  const ends = [0, 1].map(() => new Channel(async (chunk) => void chunks.push(structuredClone(chunk))))
  return async (from: 0 | 1, message: object) => {
    await ends[from].send(message)
    const received = chunks.splice(0).map((chunk) => ends[1 - from].receive(chunk))
    return { arrived: received.at(-1), count: received.length }
  }
}

const rows = Array.from({ length: 4500 }, (_, n) => (n % 2 ? { n } : [n]))
const text = `a${'😀'.repeat(CHARACTERS_AT_ONCE)}\ud83d`

test('long lists and texts arrive whole, under any key', async () => {
  const message = { text, tables: Object.fromEntries([['__proto__', rows]]), short: [1], last: 'x' }
  const { arrived, count } = await twoEnds()(0, message)
  expect([JSON.stringify(arrived) === JSON.stringify(message), count]).toEqual([true, 7])
})

test.each<[string, unknown]>([
  ['one like the others', { a: 1.5, b: null }],
  ['keys in another order', { b: 1, a: 2 }],
  ['a key more', { a: 1, b: 2, c: 3 }],
  ['a key less', { a: 1 }],
  ['no keys', {}],
  ['something nested', { a: [{ c: 1 }], b: 2 }],
  ['a list', [1, 2]],
])('a table arrives as it was, with a row that has %s', async (_, odd) => {
  const table = Array.from({ length: 4500 }, (_, n) =>
    n % 2000 === 0 || n === 4400 ? odd : { a: `${n}`, b: n % 2 === 0 },
  )
  for (const list of [table, table.slice(2001), table.map(() => odd)]) {
    const { arrived } = await twoEnds()(0, { list })
    expect(JSON.stringify(arrived.list) === JSON.stringify(list)).toBe(true)
  }
})

test('what came in one message does not cross again in the next, and nothing older stands in for it', async () => {
  const send = twoEnds()
  const order = (await send(0, { text })).arrived
  const outcome = await send(1, { data: rows, text: order.text })
  expect([outcome.arrived.text === text, outcome.count]).toEqual([true, 4])

  const next = await send(0, { tables: { input: outcome.arrived.data } })
  expect(next.count).toBe(1)
  expect(next.arrived.tables.input).toBe(rows)

  await send(1, {})
  const reversed = outcome.arrived.data.toReversed()
  expect(await send(0, { reversed, again: outcome.arrived.data })).toEqual({
    arrived: { reversed, again: rows },
    count: 7,
  })
})
