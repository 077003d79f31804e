import fs from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test, vi } from 'vitest'
import type { Json } from '#shared/value.ts'
import { chain } from '../../steps/testing/spaces.ts'

function appending(name: string, before?: string | Buffer) {
  const space = chain([])
  if (before !== undefined) space.write(name, before)
  const use = (values: Json[], rest = {}) => {
    const save = {
      id: 'save',
      type: 'save_file',
      path: name,
      append: true,
      for_each: 'incoming.data',
      input: '{{ item }}',
    }
    const nodes = [
      { id: 'list', type: 'set', value: values },
      { ...save, ...rest },
    ]
    space.workflow('flow', { mode: 'bypass', nodes, edges: [{ from: 'list', to: 'save' }] })
  }
  const add = (...values: Json[]) => {
    use(values)
    return space.run('flow')
  }
  return { space, use, add, bytes: () => fs.readFileSync(path.join(space.folder, name)) }
}

const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')
const latin = (text: string) => Buffer.from(text, 'latin1')
const LONG = `name,total\n${'Ann,1\n'.repeat(12_000)}`

test.each<[string, string | Buffer | undefined, Json[], string | Buffer]>([
  [
    'new/a.csv',
    undefined,
    [{ '=a': '=1', b: -5 }, [], [{ b: 'x,"y"', '=a': [1] }]],
    '\'=a,b\n\'=1,-5\n[1],"x,""y"""\n',
  ],
  [
    'a.csv',
    '\uFEFFOrders\r\n\r\nTotal;Code\r\n1,5;007',
    [{ code: '008', total: 2.5 }],
    '\uFEFFOrders\r\n\r\nTotal;Code\r\n1,5;007\r\n2,5;008\r\n',
  ],
  ['a.csv', 'a,b\n1,2', ['3,4', '=5,6'], "a,b\n1,2\n3,4\n'=5,6\n"],
  ['a.csv', 'a;b\n1;2\n', ['b,a\n4,3\n'], 'a;b\n1;2\n3;4\n'],
  ['a.csv', undefined, ['a,b\n1,2', 'a,b\n3,4'], 'a,b\n1,2\n3,4\n'],
  ['a.csv', 'a,b\nShell,1\nEsso,4\nTotal,2\n', [{ a: 'BP', b: 1 }], 'a,b\nShell,1\nEsso,4\nTotal,2\nBP,1\n'],
  ['a.jsonl', '{"n":0}', [{ n: 1 }, [{ n: 2 }, { n: 3 }]], '{"n":0}\n{"n":1}\n{"n":2}\n{"n":3}\n'],
  ['a.txt', 'one', ['two', { a: 1 }], 'onetwo{"a":1}'],
  ['a.txt', utf16('one\r\n'), ['José'], utf16('one\r\nJosé')],
  ['a.tsv', utf16('a\tb\r\n1\t2').swap16(), [{ b: 'é' }], utf16('a\tb\r\n1\t2\r\n\té\r\n').swap16()],
  ['a.csv', latin('a\nZoë\n'), [{ a: 'Ann' }], latin('a\nZoë\nAnn\n')],
])('%s holding %j gets %j', async (name, before, values, after) => {
  const { add, bytes } = appending(name, before)
  expect((await add(...values)).error).toBeNull()
  expect(bytes().toString('latin1')).toBe(Buffer.from(after).toString('latin1'))
})

test.each<[string, string, string | Buffer, Json]>([
  ['has no column "cost"', 'a.csv', 'a,b\n', { cost: 1 }],
  ['a row of 3 cells', 'a.csv', 'name,total\n', 'Lee, Ann,5'],
  ['ends with a row of totals', 'a.csv', 'a,b\nx,1.5\ny,2\nTotal,3.5\n\n', { a: 'z', b: 1 }],
  ['ends with a row of totals', 'a.csv', 'a,b\nRent,1200\nFood,300\nTotal,1500\n', { a: 'Gas', b: 80 }],
  ['not UTF-8', 'a.txt', latin('Zoë\n'), 'José'],
  ['not UTF-8', 'a.csv', latin('née\n'), { née: 1 }],
  ['not UTF-8', 'a.csv', latin(`${LONG}Zoë,2\n${LONG}`), { name: 'José' }],
  ['not a text file', 'a.dat', Buffer.from([1, 0, 2]), 'words'],
])('it is refused, and changes nothing: %s (%s)', async (message, name, before, value) => {
  const { add, bytes } = appending(name, before)
  expect((await add(value)).error).toContain(message)
  expect(bytes().equals(Buffer.from(before))).toBe(true)
})

test('an edit between two appends is followed', async () => {
  const { space, add } = appending('a.csv')
  await add({ a: 1, b: 2 })
  space.write('a.csv', 'b;a')
  await add({ a: 1, b: 2 })
  expect(space.read('a.csv')).toBe('b;a\n2;1\n')
})

test('many rows at once are added under one header', async () => {
  const rows = Array.from({ length: 9000 }, (_, n) => ({ code: `0é${n}` }))
  const { space, add } = appending('a.csv')
  await add(rows, rows)
  expect(space.read('a.csv')).toBe(
    `code\n${rows
      .map(({ code }) => `${code}\n`)
      .join('')
      .repeat(2)}`,
  )
})

test('processes that append side by side write one header and whole rows', async () => {
  const { space, use } = appending('a.csv')
  use(
    Array.from({ length: 200 }, (_, n) => ({ n, pad: 'x'.repeat(n) })),
    { path: 'out/{{ index % 20 }}.csv' },
  )
  const ended = await Promise.all([1, 2, 3].map(() => space.spawn('run', 'flow').ended))
  expect(ended.map(({ code }) => code)).toEqual([0, 0, 0])
  for (let file = 0; file < 20; file++) {
    const [header, ...rows] = space.read(`out/${file}.csv`).trim().split('\n')
    const once = Array.from({ length: 10 }, (_, n) => `${n * 20 + file},${'x'.repeat(n * 20 + file)}`)
    expect([header, rows.sort()]).toEqual(['n,pad', [...once, ...once, ...once].sort()])
  }
})

/** Runs the command, which is killed once it has written so many bytes of its row. */
async function killedAfter(bytes: number) {
  const made = appending('a.csv', 'n\n0\n')
  const { space } = made
  made.use([{ n: 111 }])
  const hook = path.join(space.home, 'kill.cjs')
  const patch = `fs.appendFileSync = (file, text, options) => {
    if (!file.endsWith(".csv")) return append(file, text, options)
    append(file, text.subarray(0, ${bytes}))
    process.kill(process.pid, 'SIGKILL')
  }`
  fs.writeFileSync(hook, `const fs = require('fs'), append = fs.appendFileSync; ${patch}`)
  vi.stubEnv('NODE_OPTIONS', `--require ${hook}`)
  expect(await space.spawn('run', 'flow').ended).toMatchObject({ code: null, stdout: '' })
  vi.stubEnv('NODE_OPTIONS', undefined)
  return { ...made, run: space.service.runs.heads(space.folder)[0].run }
}

test.each([0, 2, 4])('a kill after %i bytes of 4 leaves one row, and asks nobody', async (bytes) => {
  const { space, run } = await killedAfter(bytes)
  expect([(await space.rest(run)).status, space.read('a.csv')]).toEqual(['done', 'n\n0\n111\n'])
  const database = new Sqlite(space.databaseFile)
  expect(database.prepare('SELECT id FROM saves WHERE outcome IS NULL').all()).toEqual([])
  database.close()
})

test.each([0, 2, 4])('after a kill at %i bytes, another run’s like row does not pass for its own', async (bytes) => {
  const { space, run, add } = await killedAfter(bytes)
  await add({ n: 111 })
  expect([(await space.rest(run)).status, space.read('a.csv')]).toEqual(['done', 'n\n0\n111\n111\n'])
})

test('only if the file was edited after the kill is a person asked', async () => {
  const { space, run } = await killedAfter(4)
  space.write('a.csv', 'n\n111\n0\n')
  const { tasks } = await space.rest(run)
  expect(tasks).toMatchObject([{ kind: 'interrupted' }])
  expect([(await space.answer(tasks[0], 'skip')).status, space.read('a.csv')]).toEqual(['done', 'n\n111\n0\n'])
})

test('no row is added under a code fence, where it would make the file unreadable', async () => {
  const before = '```csv\na,b\n1,2\n```\n'
  const { add, bytes } = appending('log.csv', before)
  expect((await add({ a: 3, b: 4 })).error).toContain('Delete those lines first')
  expect(String(bytes())).toBe(before)
})
