import fs from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { KEPT } from '#shared/run/saves.ts'
import { inLine, withServer } from '../../testing/flows.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { settle, watching } from '../triggers/testing/watching.ts'

const save = (file: string, rest = {}) => ({ id: 'save', type: 'save_file', path: file, ...rest })

/** `add` runs a workflow that saves its input to the file, and gives the run. */
function saving(file: string, before?: string | Uint8Array, rest: object = { append: true }) {
  const space = new TestWorkspace({
    flow: inLine(save(file, rest)),
    read: inLine({ id: 'r', type: 'read_file', path: file }),
  })
  space.settings({ mode: 'bypass' })
  if (before !== undefined) space.write(file, before)
  const add = async (value: unknown): Promise<string> => {
    const receipt = await space.run('flow', { input: typeof value === 'string' ? value : JSON.stringify(value) })
    expect(receipt.error).toBeNull()
    return receipt.run
  }
  const undo = (run: string, partly = false) => space.service.runs.changes.undo(run, partly)
  return { space, add, undo, rows: async () => (await space.run('read')).data }
}

test('a receipt has each file with its diff, and each call that had an effect, wherever in the run it was', async () => {
  const { space, post } = await withServer(({ url }, response) =>
    response.writeHead(url === '/bad' ? 500 : 200).end('ok'),
  )
  await space.model(({ results }) =>
    results.length > 0 ? 'Done' : { calls: [['write_file', { path: 'b.md', content: 'Bee' }]] },
  )
  space.write('a.md', 'one\ntwo\n')
  space.workflow('inner', inLine(post('inner', { json: { n: 1 }, repeatable: true })))
  space.workflow(
    'flow',
    inLine(
      save('a.md'),
      post('get', { method: 'GET' }),
      { id: 'agent', type: 'agent', instructions: 'Write' },
      { id: 'call', type: 'workflow', workflow: 'inner' },
      post('bad'),
    ),
  )
  const { run } = await space.run('flow', { input: 'one\n2\n' })
  const { changes } = JSON.parse((await space.command('show', run, '--json')).stdout)
  expect(changes.files).toEqual([
    { path: 'a.md', did: 'replaced', undone: false, diff: ' one\n-two\n+2' },
    { path: 'b.md', did: 'created', undone: false, diff: '+Bee' },
  ])
  expect(changes.actions).toMatchObject([
    { path: 'call/inner', outcome: 'done', details: [{ text: '{\n  "n": 1\n}' }] },
    { path: 'bad', outcome: 'unsure', action: expect.stringMatching(/^POST .*bad$/) },
  ])
  const { stdout } = await space.command('show', run)
  expect(stdout).toMatch(/Error:[\s\S]*Replaced: a\.md\n {5}one\n {4}-two[\s\S]*may or may not[\s\S]*Step +Status/)

  const undone = await space.command('undo', run)
  expect(undone.stderr).toMatch(/cannot be taken back:\n {2}inner: POST/)
  expect([undone.code, space.read('a.md'), space.read('b.md')]).toEqual([0, 'one\ntwo\n', undefined])
  expect(space.service.runs.summaries(space.folder, 'flow', 1)[0].undone).toBe('wholly')
})

test('an undo refuses where it would lose a later edit, and puts the rest back only when told to', async () => {
  const { space, add } = saving('a.md', 'old')
  space.workflow('flow', inLine(save('a.md'), save('b.md', { id: 'second' })))
  const run = await add('new')
  space.write('a.md', 'mine')
  const refused = await space.command('undo', run)
  expect([refused.code, space.read('a.md'), space.read('b.md')]).toEqual([2, 'mine', 'new'])
  expect(refused.stderr).toMatch(/a\.md has been changed since.*--partly/)
  expect((await space.command('undo', run, '--partly')).code).toBe(0)
  expect([space.read('a.md'), space.read('b.md')]).toEqual(['mine', undefined])
  expect(space.service.runs.receipt(run).undone).toBe('partly')
  expect((await space.command('runs', '--csv')).stdout).toContain(',Partly undone,')
})

test('replacements are undone last first, and only once', async () => {
  const { space, add, undo } = saving('a.md', 'old', {})
  const [first, second] = [await add('one'), await add('two')]
  await expect(undo(first)).rejects.toThrow(`run ${second}`)
  const twice = await Promise.allSettled([undo(second), undo(second)])
  expect([twice.map(({ status }) => status).sort(), space.read('a.md')]).toEqual([['fulfilled', 'rejected'], 'one'])
  await undo(first)
  expect(space.read('a.md')).toBe('old')
  await add('one')
  await expect(undo(first)).rejects.toThrow('undone already')
  expect(space.read('a.md')).toBe('one')
})

test.each(['a.csv', 'a.jsonl', 'a.txt'])(
  'undoing appends to %s in any order leaves the rows of the others',
  async (file) => {
    const { space, add, undo } = saving(file)
    const lineOf = (n: number): string => (file === 'a.jsonl' ? `{"n":${n}}\n` : `${n}\n`)
    const order = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 })
    const undoing = async (values: number[], turns: number[]): Promise<void> => {
      // With no line end, which the first row has to give it.
      const head = file === 'a.csv' ? 'n\n9' : lineOf(9)
      space.write(file, head)
      const runs: string[] = []
      for (const n of values) runs.push(await add(file === 'a.txt' ? lineOf(n) : { n }))
      const left = new Map(values.entries())
      for (const turn of turns) {
        await undo(runs[turn])
        left.delete(turn)
        expect(space.read(file).trimEnd()).toBe(
          `${head.trimEnd()}\n${[...left.values()].map(lineOf).join('')}`.trimEnd(),
        )
      }
    }
    const values = fc.array(fc.constantFrom(1, 1, 22), { minLength: 4, maxLength: 4 })
    await fc.assert(fc.asyncProperty(values, order, undoing), { seed: 1, numRuns: 6 })
  },
)

test.each([
  ['a row added by hand', 'n\n10\n200\n7\n', 'n\n10\n7\n'],
  ['an edit above', 'n\n1000\n5\n200\n', 'n\n1000\n5\n'],
  ['an edit of its row', 'n\n10\n201\n', undefined],
  ['an edit that ends like its row', 'n\n1\n1200\n', undefined],
  ['its row twice, neither in its place', 'n\n1\n200\n200\n', undefined],
])('rows are taken out or left after %s', async (_, edited, expected) => {
  const { space, add, undo } = saving('a.csv', 'n\n10\n')
  const run = await add({ n: 200 })
  space.write('a.csv', edited)
  await (expected ? undo(run) : expect(undo(run)).rejects.toThrow('edited since'))
  expect(space.read('a.csv')).toBe(expected ?? edited)
})

test('a row that was deleted by hand is not taken for one like it, from before or after', async () => {
  const { space, add, undo } = saving('a.csv', 'n\n1\n')
  const again = await add({ n: 1 })
  space.write('a.csv', 'n\n1\n')
  await expect(undo(again)).rejects.toThrow('edited since')
  const first = await add({ n: 2 })
  await add({ n: 2 })
  space.write('a.csv', 'n\n1\n2\n')
  await expect(undo(first)).rejects.toThrow('edited since')
})

test.each([
  ['deleted, and a later run added it among others', [[2], [2, 3]], 0, 'n\n2\n3\n'],
  ['edited, and a later run added it among others', [[5], [2], [3, 2]], 1, 'n\n5\n7\n3\n2\n'],
  ['deleted, and the row of an earlier run has moved into its place', [[2], [2]], 1, 'n\n5\n2\n'],
])('another run’s row stays where the run’s own was %s', async (_, batches, undone, edited) => {
  const { space, add, undo } = saving('a.csv', 'n\n')
  const runs: string[] = []
  for (const batch of batches) runs.push(await add(batch.map((n) => ({ n }))))
  space.write('a.csv', edited)
  await expect(undo(runs[undone])).rejects.toThrow('edited since')
  expect(space.read('a.csv')).toBe(edited)
})

test('rows that share a line with those of other runs are taken out after an edit above them all', async () => {
  const { space, add, undo } = saving('a.txt', 'Log\n')
  const runs: string[] = []
  for (const day of ['Mon', 'Tue', 'Wed']) runs.push(await add(`${day}\n--\n`))
  space.write('a.txt', space.read('a.txt').replace('Log', 'The log'))
  await undo(runs[1])
  expect(space.read('a.txt')).toBe('The log\nMon\n--\nWed\n--\n')
})

test('the header stays for later rows, and a file’s encoding for all', async () => {
  const { space, add, undo } = saving('a.csv')
  const first = await add({ 'a\nb': 1 })
  await add({ 'a\nb': 2 })
  expect((await undo(first)).files).toEqual([{ path: 'a.csv', does: 'keeps header' }])
  expect(space.read('a.csv')).toBe('"a\nb"\n2\n')

  const utf16 = (text: string): Buffer => Buffer.from(`\uFEFF${text}`, 'utf16le')
  space.write('a.csv', utf16('n\r\né'))
  const run = await add({ n: 'ü' })
  await add({ n: 'ö' })
  expect(await space.service.runs.changes.diff(run, 'a.csv')).toContain('+ü')
  await undo(run)
  expect(fs.readFileSync(path.join(space.folder, 'a.csv'))).toEqual(utf16('n\r\né\r\nö\r\n'))
})

test('a workbook loses one run’s rows and keeps those of the others, unless it was edited', async () => {
  const { space, add, undo, rows } = saving('a.xlsx')
  const runs: string[] = []
  for (const n of [1, 2, 3, 4]) runs.push(await add({ n, name: `Row ${n}` }))
  expect(await space.service.runs.changes.diff(runs[1], 'a.xlsx')).toBe('+2,Row 2')
  const left = async (): Promise<number[]> => (await rows()).map(({ n }) => n)
  await undo(runs[3])
  await undo(runs[0])
  expect(await rows()).toEqual([
    { n: 2, name: 'Row 2' },
    { n: 3, name: 'Row 3' },
  ])
  const last = await add({ n: 5 })
  await undo(runs[2])
  expect(await left()).toEqual([2, 5])

  space.workflow('other', inLine(save('b.xlsx')))
  await space.run('other', { input: '{"n": 6}' })
  fs.copyFileSync(path.join(space.folder, 'b.xlsx'), path.join(space.folder, 'a.xlsx'))
  await expect(undo(last)).rejects.toThrow('changed since')
  expect(await left()).toEqual([6])
})

test('a run that replaces a file and then adds to it is undone whole', async () => {
  const { space, add, undo } = saving('a.txt', 'old\n')
  const adding = (id: string) => save('a.txt', { id, append: true })
  space.workflow(
    'flow',
    inLine(adding('first'), save('a.txt'), save('a.txt', { id: 'again', input: 'x\n' }), adding('last')),
  )
  await undo(await add('new\n'))
  expect(space.read('a.txt')).toBe('old\n')
})

test.each(['before', 'after'])('a kill %s an undo’s write takes the row out once', async (when) => {
  const { space, add } = saving('a.csv', 'n\n')
  const run = await add({ n: 1 })
  await add({ n: 1 })
  const hook = path.join(space.home, 'kill.cjs')
  const patch = `fs.renameSync = (from, to) => {
    if (!to.endsWith('.csv') || ${when === 'after'}) rename(from, to)
    if (to.endsWith('.csv')) process.kill(process.pid, 'SIGKILL')
  }`
  fs.writeFileSync(hook, `const fs = require('fs'), rename = fs.renameSync; ${patch}`)
  vi.stubEnv('NODE_OPTIONS', `--require ${hook}`)
  expect((await space.spawn('undo', run).ended).code).toBeNull()
  vi.stubEnv('NODE_OPTIONS', undefined)
  expect((await space.command('undo', run)).code).toBe(when === 'before' ? 0 : 2)
  expect([space.read('a.csv'), space.service.runs.receipt(run).undone]).toEqual(['n\n1\n', 'wholly'])
  expect(fs.readdirSync(space.folder).sort()).toEqual(['.agents', 'a.csv'])
})

test('earlier contents are kept within their sizes, and go with the run', async () => {
  const { space, add, undo } = saving('a.md', 'x'.repeat(KEPT.fileBytes + 1), {})
  await expect(undo(await add('one'))).rejects.toThrow('is not kept')
  const database = new Sqlite(space.databaseFile)
  const keepers = (): string[] => database.prepare('SELECT DISTINCT run FROM kept_contents').pluck().all()
  await add('two')
  database.prepare(`INSERT INTO kept_contents VALUES (?, 'much', '', x'')`).run(KEPT.allBytes)
  const third = await add('three')
  expect(keepers().sort()).toEqual([third, 'much'].sort())
  database.prepare('DELETE FROM runs').run()
  expect([keepers(), database.prepare('SELECT id FROM saves').all()]).toEqual([['much'], []])
  database.close()
})

test('an undone run’s items stay dealt with, and going on from it saves them again and sends nothing twice', async () => {
  const { space, post, requests } = await withServer()
  space.write('count.txt', '0')
  space.workflow(
    'flow',
    inLine(
      { id: 'read', type: 'read_file', path: 'count.txt' },
      save('count.txt', { id: 'count', input: '{{ incoming.text }}1' }),
      { id: 'new', type: 'only_new', from: '[{"n": 1}, {"n": 2}]' },
      save('a.csv', { append: true, for_each: 'incoming.data' }),
      post('tell'),
    ),
  )
  const goOn = (run: string) => space.service.debugging.prepare({ run, origin: 'command' })
  const { run } = await space.run('flow')
  const reusing = await space.rest((await goOn(run)).start())
  expect((await space.service.runs.changes.undo(run, false)).stays.join()).toContain('do not count as new')
  await expect(goOn(reusing.run)).rejects.toThrow('has been undone since')

  const { forecast, start } = await goOn(run)
  expect([forecast.toRun, forecast.repeats]).toEqual([['count', 'save'], []])
  const again = await space.rest(start())
  expect([again.error, space.read('a.csv'), space.read('count.txt'), requests.length]).toEqual([
    null,
    'n\n1\n2\n',
    '01',
    1,
  ])
  await space.service.runs.changes.undo(again.run, false)
  expect([(await space.run('flow')).quiet, space.read('a.csv')]).toEqual([true, undefined])
})

test('going on from an undone run does the saves in its groups and called workflows again', async () => {
  const { space, post, requests } = await withServer()
  space.workflow('inner', inLine(save('a.txt', { append: true }), post('tell')))
  const members = inLine(post('first', { parent: 'each' }), {
    id: 'call',
    type: 'workflow',
    workflow: 'inner',
    parent: 'each',
  })
  const each = { id: 'each', type: 'group', for_each: '[1, 2]' }
  space.workflow('flow', { ...members, nodes: [each, ...members.nodes] })
  const { run } = await space.run('flow')
  const saved = space.read('a.txt')
  await space.service.runs.changes.undo(run, false)
  expect(space.read('a.txt')).toBeUndefined()
  await space.rest((await space.service.debugging.prepare({ run, origin: 'command' })).start())
  expect([space.read('a.txt'), requests.length]).toEqual([saved, 4])
})

test('a watched file that is put back does not start its worker again', async () => {
  const space = watching(inLine(save('{{ input }}', { input: 'Tidied' })))
  space.settings({ mode: 'bypass' })
  await space.enable('watch: inbox')
  space.write('inbox/a.txt', 'As it came')
  await settle(space)
  await settle(space)
  expect(space.read('inbox/a.txt')).toBe('Tidied')
  await space.service.runs.changes.undo(space.runs[0].run, false)
  await settle(space)
  expect([space.runs.length, space.read('inbox/a.txt')]).toEqual([1, 'As it came'])
})

test('a diff hides a key that the file held, which an undo puts back', async () => {
  const held = `key: sk-ant-${'a1B2c3D4'.repeat(5)}`
  const { space, add, undo } = saving('a.md', held, {})
  const run = await add('new')
  expect(await space.service.runs.changes.diff(run, 'a.md')).toMatch(/^-key: (?!.*a1B2).*\n\+new$/)
  await undo(run)
  expect(space.read('a.md')).toBe(held)
})

test('what was sent is shown without a key that was in it', async () => {
  const { space, post, requests } = await withServer()
  space.workflow('flow', inLine(post('send', { query: [{ name: 'k', value: '{{ input }}' }] }), save('a.md')))
  const { run } = await space.run('flow', { input: `sk-ant-${'a1B2c3D4'.repeat(5)}` })
  const { changes } = space.service.runs
  const shown = [changes.list(run, 9).actions, (await changes.receipt(run)).changes.actions]
  expect(shown.map(([{ details }]) => details.map(({ text }) => text))).toEqual(
    Array(2).fill(['k=[redacted]', '[redacted]']),
  )
  expect(requests[0].url).toContain('a1B2')
})
