import { expect, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'

const rows = { id: 'rows', type: 'set', value: [{ n: 2 }, { n: 1 }] }

function flow(code, more = {}) {
  const space = new TestWorkspace()
  space.workflow('flow', {
    nodes: [rows, { id: 'c', type: 'code', code, ...more }],
    edges: [{ from: 'rows', to: 'c' }],
  })
  return space
}

const run = (code, more) => flow(code, more).run('flow', { input: 'é' })

test.each([
  ['const n: number = incoming.data.length\nreturn { n, input, day: run.date.length }', { n: 2, input: 'é', day: 10 }],
  [
    'const { rows } = steps\nreturn [rows.text.length > 0, steps["rows"].data[0], steps.rows?.data.length]',
    [true, { n: 2 }, 2],
  ],
  ['const input = 1, item = await 2\nreturn [...incoming.data].map((index) => index.n + input + item)', [5, 4]],
  ['return [typeof process, typeof fetch, typeof item]', ['undefined', 'undefined', 'undefined']],
  ['return [atob(btoa(input)), new TextDecoder().decode(new TextEncoder().encode("😀\\0"))]', ['é', '😀\0']],
  [
    'const url = new URL("../b?q=1", "https://a.example/x/y")\nurl.searchParams.append("r", "é &")\nurl.hash = "top"\nreturn [url, String(url.searchParams), [...url.searchParams], Object.fromEntries(new URLSearchParams({ a: 1 }))]',
    [
      'https://a.example/b?q=1&r=%C3%A9+%26#top',
      'q=1&r=%C3%A9+%26',
      [
        ['q', '1'],
        ['r', 'é &'],
      ],
      { a: '1' },
    ],
  ],
  [
    'const bytes = await crypto.subtle.digest("SHA-256", new TextEncoder().encode("abc"))\nreturn [hash("sha256", "abc").slice(0, 8), new Uint8Array(bytes)[0], hmac("md5", "key", "The quick brown fox jumps over the lazy dog")]',
    ['ba7816bf', 0xba, '80070713463e7749b90c2dc24911e275'],
  ],
])('%s', async (code, data) => {
  expect(await run(code)).toMatchObject({ status: 'done', data })
})

test('no item sees what another has changed', async () => {
  const code =
    'globalThis.seen = (globalThis.seen ?? 0) + 1\nincoming.data.pop()\nreturn [seen, incoming.data.length, item, index]'
  const { data } = await run(code, { for_each: '["a", "b"]', concurrency: 1 })
  expect(data).toEqual([
    [1, 1, 'a', 0],
    [1, 1, 'b', 1],
  ])
})

test('state, trigger and parent_item are as in expressions, in a saved test too', async () => {
  const code = 'const { n } = state\nreturn [n === null, state.n, Object.keys(state), trigger, parent_item, item]'
  const space = new TestWorkspace({
    f: {
      nodes: [
        { id: 'each', type: 'group', for_each: '["a"]' },
        { id: 'c', type: 'code', parent: 'each', for_each: '["b"]', code },
        { id: 'keep', type: 'remember', name: 'n', value: 0 },
      ],
      edges: [{ from: 'each', to: 'keep' }],
    },
  })
  const [first, second] = [await space.run('f'), await space.run('f')]
  expect([first.data, second.data]).toEqual([
    [[[true, null, [], null, 'a', 'b']]],
    [[[false, 0, ['n'], null, 'a', 'b']]],
  ])
  for (const { run } of [first, second]) expect((await space.service.debugging.saveTest(run)).status).toBe('passed')
})

test('going on after an edit of its list gives no item the result of another', async () => {
  const over = (for_each) => ({ nodes: [{ id: 'c', type: 'code', code: 'return item * 2', for_each }] })
  const space = new TestWorkspace({ f: over('[1, 2]') })
  const { run } = await space.run('f')
  space.workflow('f', over('[3, 4]'))
  expect(JSON.parse((await space.command('rerun', run, '--json')).stdout).data).toEqual([6, 8])
})

test('what is logged is in the events, though the code then fails at its line', async () => {
  const code =
    'console.log("row %d", item.n, { a: [undefined] })\nfor (let i = 0; i < 150; i++) console.warn(i)\nif (index) item.no.way\nreturn 1'
  const { error, events } = await run(code, { for_each: 'incoming.data', concurrency: 1 })
  expect(error).toMatch(/"c".*item 2.*Line 3: TypeError: cannot read property 'way'/i)
  const lines = events.filter(({ type, step }) => type === 'log' && step === 'c[1]').map(({ message }) => message)
  expect([lines.length, lines[0], lines.at(-1)]).toEqual([101, 'row 1 { a: [ null ] }', '51 more lines not shown'])
})

test.each([
  ['\nwhile (true) {}\nreturn 1', { timeout: '300ms' }, /300 ms/],
  ['const all = []\nwhile (true) all.push(new Uint8Array(1e7))\nreturn 1', {}, /The code passed the limit of 256 MB/],
  ['return [1].map(async (n) => n)', {}, /holds a promise/],
  ['return item.n', {}, /Line 1: .*only in a step or group with For each/],
  ['return await import("./x.ts")', {}, /Code cannot import/],
  ['\nreturn new URL("nonsense")', {}, /Line 2: TypeError: Invalid URL/],
  ['return URL.prototype.toString.call({})', {}, /toString cannot be used on this/],
])('%j fails with its cause', async (code, more, why) => {
  expect((await run(code, more)).error).toMatch(why)
})

test.each([
  ['const a = 1\nreturn a +* 2', 'Line 2: Unexpected token'],
  ['import fs from "fs"\nreturn 1', 'code cannot import'],
  ['incoming.data.length', 'End it with "return"'],
  ['return {{ incoming.data }}', 'Code needs no {{ }}'],
  ['return "Hello {{ input }}"', 'is not filled in inside code'],
  ['return steps.row.data', 'Did you mean "rows"'],
])('the check stops %j', async (code, why) => {
  const { stdout, stderr } = await flow(code).command('check', 'flow')
  expect(stdout + stderr).toContain(why)
})

test.each([
  ['return incoming.data.reduce((sum, row) => sum + row.qty, 0)', true],
  ['let sum = 0\nfor (const row of steps.rows.data) sum += row["qty"]\nreturn sum', true],
  ['return incoming.data.filter((row) => row.qty === 9)', true],
  ['return incoming.data.map((row) => row.name + ": " + row.qty)', false],
  ['return incoming.data.filter((row) => row.qty > 9).map((row) => 1 + Number(row.qty))', false],
])('the check asks for the type of a CSV’s column in %j: %s', async (code, asks) => {
  const nodes = [
    { id: 'rows', type: 'read_file', path: 'a.csv' },
    { id: 'c', type: 'code', code },
  ]
  const space = new TestWorkspace({ flow: { nodes, edges: [{ from: 'rows', to: 'c' }] } })
  space.write('a.csv', 'name,qty\nTea,9\nMugs,10\n')
  const [{ problems }] = JSON.parse((await space.command('check', '--json')).stdout)
  expect(problems).toMatchObject(asks ? [{ message: expect.stringContaining('The column "qty" is text') }] : [])
})
