import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { chain } from '../../steps/testing/spaces.ts'

const read = (file = 'n.txt', rest = {}) => ({ type: 'read_file', path: file, ...rest })
const save = (file = 'n.txt', rest = {}) => ({ type: 'save_file', path: file, ...rest })
const ask = { type: 'human_task' }
const COUNT = [read(), save('n.txt', { input: '{{ int(incoming.text) + 1 }}' })]
const CONFLICT = 'has changed since this run read it'

function counter(steps: object[] = COUNT, mode?: string) {
  const space = chain(steps, mode)
  space.write('n.txt', '0')
  return space
}

test('of runs that each add 1, just those that are done have counted', async () => {
  const space = counter()
  const receipts = await Promise.all(Array.from({ length: 20 }, () => space.run('flow')))
  const failed = receipts.filter(({ status }) => status !== 'done')
  expect(failed.length).toBeGreaterThan(0)
  for (const { error } of failed) expect(error).toContain(CONFLICT)
  expect(space.read('n.txt')).toBe(String(20 - failed.length))
})

test.each([
  [1, 'done'],
  [4, 'failed'],
])('items that each add 1, %i at a time, end as %s', async (concurrency, status) => {
  const space = counter()
  const each = {
    id: 'each',
    type: 'workflow',
    workflow: 'flow',
    for_each: '[1, 2, 3, 4]',
    input: '{{ item }}',
    concurrency,
  }
  space.workflow('outer', { mode: 'bypass', nodes: [each] })
  const receipt = await space.run('outer')
  const done = receipt.steps[0].items.filter((item) => item.status === 'done')
  expect([receipt.status, space.read('n.txt')]).toEqual([status, String(done.length)])
})

test('an edit while the run waits is kept, across a restart and on going on', async () => {
  const space = counter([read(), ask, save('./n.txt', { input: 'new' })])
  const { run, tasks } = await space.run('flow')
  space.quit()
  space.write('n.txt', '1')
  expect((await space.answer(tasks[0], 'approve')).error).toContain(CONFLICT)
  expect((await space.command('rerun', run)).stderr).toContain(CONFLICT)
  expect(space.read('n.txt')).toBe('1')
})

test('a touch is no change, and nor are the run’s own saves', async () => {
  const added = save('n.txt', { append: true, input: 'x' })
  const space = counter([read(), ask, save('n.txt', { input: 'a' }), added, save('n.txt', { input: 'b' })])
  const { tasks } = await space.run('flow')
  space.write('n.txt', '0')
  expect([(await space.answer(tasks[0], 'approve')).error, space.read('n.txt')]).toEqual([null, 'b'])
})

test('a file that was missing when it was read is not written over once it is there', async () => {
  const space = chain([])
  const nodes = [
    { id: 'a', ...read() },
    { id: 'b', ...ask },
    { id: 'c', ...save('n.txt', { input: '1' }) },
  ]
  space.workflow('flow', {
    mode: 'bypass',
    nodes,
    edges: [
      { from: 'a', to: 'b', error: true },
      { from: 'b', to: 'c' },
    ],
  })
  const [first, second] = [await space.run('flow'), await space.run('flow')]
  expect((await space.answer(first.tasks[0], 'approve')).status).toBe('done')
  expect((await space.answer(second.tasks[0], 'approve')).error).toContain(CONFLICT)
})

test('a yes holds for the change that was shown, and going on shows the new one', async () => {
  const space = counter([save('n.txt', { input: 'new' })], 'ask')
  const { run, tasks } = await space.run('flow')
  space.write('n.txt', 'my edit')
  expect((await space.answer(tasks[0], 'approve')).error).toContain(CONFLICT)
  const [again] = JSON.parse((await space.command('rerun', run, '--json')).stdout).tasks
  expect(space.service.tasks.get(again.id).details[0].text).toContain('-my edit')
  expect([(await space.answer(again, 'approve')).status, space.read('n.txt')]).toEqual(['done', 'new'])
})

test.each([
  ['{{ item }}', 'Item 1 has saved to a.txt too'],
  ['same', null],
])('items that save %s to one path', async (input, error) => {
  const space = chain([save('{{ item.charAt(0) }}.txt', { for_each: '["a1", "b1", "a2"]', input })])
  expect((await space.run('flow')).error).toEqual(error && expect.stringContaining(error))
  expect(space.read('a.txt')).toBe(error ? 'a1' : 'same')
})

test.each([
  ['UTF-8 with a mark', Buffer.from('\uFEFFold'), Buffer.from('\uFEFFé')],
  ['UTF-16', Buffer.from('\uFEFFold', 'utf16le'), Buffer.from('\uFEFFé', 'utf16le')],
  ['windows-1252', Buffer.from('Zoë', 'latin1'), Buffer.from('\uFEFFé')],
])('a file in %s can be read as before', async (_, before, after) => {
  const space = chain([save('n.txt', { input: 'é' }), read('n.txt', { encoding: 'windows-1252' })])
  space.write('n.txt', before)
  expect((await space.run('flow')).output).toBe('é')
  expect(fs.readFileSync(path.join(space.folder, 'n.txt'))).toEqual(after)
})

test.each([
  ['book.ods', 'would not open'],
  ['book.bin', 'not a text file'],
])('text is not saved over %s', async (name, message) => {
  const space = chain([save('{{ input }}')])
  space.write(name, 'PK\x03\x04\0')
  expect([(await space.run('flow', { input: name })).error, space.read(name)]).toEqual([
    expect.stringContaining(message),
    'PK\x03\x04\0',
  ])
})

test('a save that nothing leads to empties a file only if its own input says so', async () => {
  const space = counter([save()])
  expect([(await space.run('flow')).error, space.read('n.txt')]).toEqual([
    expect.stringContaining('would be emptied'),
    '0',
  ])
  space.workflow('flow', { mode: 'bypass', nodes: [{ id: 'a', ...save('n.txt', { input: '{{ "" }}' }) }] })
  expect([(await space.run('flow')).status, space.read('n.txt')]).toEqual(['done', ''])
})

test.each([
  ['before', ''],
  ['after', 'rename(from, to);'],
])('a kill %s the file takes its place counts once, and leaves nothing beside it', async (_, first) => {
  const space = counter()
  const hook = path.join(space.home, 'kill.cjs')
  const patch = `fs.renameSync = (from, to) => { ${first} process.kill(process.pid, 'SIGKILL') }`
  fs.writeFileSync(hook, `const fs = require('fs'), rename = fs.renameSync; ${patch}`)
  vi.stubEnv('NODE_OPTIONS', `--require ${hook}`)
  expect(await space.spawn('run', 'flow').ended).toMatchObject({ code: null, stdout: '' })
  vi.stubEnv('NODE_OPTIONS', undefined)
  const { status } = await space.rest(space.service.runs.heads(space.folder)[0].run)
  expect([status, space.read('n.txt'), fs.readdirSync(space.folder)]).toEqual(['done', '1', ['.agents', 'n.txt']])
})
