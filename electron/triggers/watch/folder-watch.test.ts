import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { inputs, settle, watching } from '../../service/triggers/testing/watching.ts'
import { RUNS_AT_ONCE, SETTLE_MS } from './folder-watch.ts'

test('each file that lands or changes starts one run, and those that were there start none', async () => {
  const space = watching()
  space.write('inbox/old.pdf', 'old')
  await space.enable('watch: inbox/*.pdf')
  for (const name of ['Q1 (final) é.pdf', 'SCAN.PDF', 'notes.txt', '.hidden.pdf', '~$lock.pdf'])
    space.write(`inbox/${name}`, 'new')
  await settle(space)
  fs.chmodSync(path.join(space.folder, 'inbox/SCAN.PDF'), 0o600)
  await settle(space)
  expect(inputs(space)).toEqual(['inbox/Q1 (final) é.pdf', 'inbox/SCAN.PDF'])

  space.write('inbox/old.pdf', 'changed')
  await settle(space)
  expect(space.runs.slice(2)).toMatchObject([{ input: 'inbox/old.pdf' }])
})

test('switching on makes the folder that is watched, and the listing says which file each run had', async () => {
  const space = watching()
  await space.enable('watch: post/in/20*/*.pdf')
  expect(fs.readdirSync(path.join(space.folder, 'post/in'))).toEqual([])
  space.write('post/in/2027/a.pdf', 'a')
  await settle(space)
  expect(space.service.triggers.list(space.folder)).toMatchObject([{ runs: [{ file: 'post/in/2027/a.pdf' }] }])
})

test('a file that is moved out and back lands again', async () => {
  const space = watching()
  space.write('inbox/a.pdf', 'a')
  await space.enable('watch: inbox')
  const [inside, outside] = ['inbox/a.pdf', 'a.pdf'].map((file) => path.join(space.folder, file))
  fs.renameSync(inside, outside)
  await settle(space)
  fs.renameSync(outside, inside)
  await settle(space)
  expect(inputs(space)).toEqual(['inbox/a.pdf'])
})

test('a file that is still being written waits until it is whole', async () => {
  const space = watching({ nodes: [{ id: 'read', type: 'read_file', path: '{{ input }}' }] })
  await space.enable('watch: inbox/*')
  space.write('inbox/held.txt', '')
  space.write('inbox/held.txt.part', 'half')
  for (const text of ['1', '12', '123', '1234']) {
    space.write('inbox/slow.txt', text)
    await space.tick()
    space.clock.pass(SETTLE_MS - 1)
    await space.tick()
  }
  expect(space.runs).toEqual([])
  fs.renameSync(path.join(space.folder, 'inbox/held.txt.part'), path.join(space.folder, 'inbox/held.txt'))
  await settle(space)
  expect(space.runs.map(({ output }) => output).sort()).toEqual(['1234', 'half'])
})

test('what its own runs write starts nothing, though a later edit of it does', async () => {
  const space = watching({
    mode: 'dont-ask',
    nodes: [
      { id: 'copy', type: 'save_file', path: '{{ input }}.done.txt' },
      { id: 'stamp', type: 'save_file', path: '{{ input }}', append: true },
    ],
  })
  await space.enable('watch: inbox/*.txt\npermissions: ["write(inbox/**)"]')
  space.write('inbox/a.txt', 'a')
  await settle(space)
  space.quit()
  await settle(space)
  expect(space.runs).toMatchObject([{ input: 'inbox/a.txt', status: 'done' }])
  expect(space.read('inbox/a.txt.done.txt')).toBe('inbox/a.txt')

  space.write('inbox/a.txt.done.txt', 'edited')
  await settle(space)
  await settle(space)
  expect(inputs(space)).toEqual(['inbox/a.txt', 'inbox/a.txt.done.txt'])
})

test('a script that rewrites the file of its run does not start another', async () => {
  const space = watching({ nodes: [{ id: 'tidy', type: 'script', skill: 'desk', script: 'tidy' }] })
  space.write('.agents/skills/desk/SKILL.md', 'Tidies.')
  space.write('.agents/skills/desk/scripts/tidy.sh', 'echo tidy >> "$1"')
  await space.enable('watch: inbox/*\npermissions: ["script(desk/tidy)"]')
  space.write('inbox/a.txt', 'a ')
  await settle(space)
  await settle(space)
  expect([inputs(space), space.read('inbox/a.txt')]).toEqual([['inbox/a.txt'], 'a tidy\n'])
})

test('files that landed while nothing was up run a few at a time, once each between two processes', async () => {
  const space = watching({ nodes: [{ id: 'think', type: 'agent', instructions: 'Think', tools: [] }] })
  const answer = Promise.withResolvers()
  await space.model(() => answer.promise)
  await space.enable('watch: inbox/*')
  space.quit()
  const names = Array.from({ length: 10 }, (_, index) => `inbox/${index}.txt`)
  for (const name of names) space.write(name, 'x')
  const serve = space.another()
  await Promise.all([space.tick(), space.tick(serve)])
  space.clock.pass(SETTLE_MS)
  await space.tick()
  expect(space.runs).toHaveLength(RUNS_AT_ONCE)
  answer.resolve('Thought')
  await settle(space, serve)
  await settle(space, serve)
  expect(inputs(space)).toEqual(names)
})

test('files wait while the workflow cannot run, and none is lost', async () => {
  const space = watching()
  await space.enable('watch: inbox/*')
  fs.writeFileSync(path.join(space.home, 'settings.yaml'), 'mode: [')
  space.write('inbox/a.txt', 'a')
  await settle(space)
  expect([space.runs, space.notices.length, space.listed().missed.length]).toEqual([[], 1, 1])
  space.settings({})
  space.clock.pass(60_000)
  await settle(space)
  expect(inputs(space)).toEqual(['inbox/a.txt'])
})

test('a wider glob does not reach back to the files that are there', async () => {
  const space = watching()
  await space.enable('watch: inbox/*.pdf')
  for (const name of ['a.pdf', 'b.txt']) space.write(`inbox/${name}`, 'x')
  const text = space.read('.agents/workers/job/WORKER.md')
  await space.service.triggers.save(space.folder, 'job', text.replace('*.pdf', '*'), text)
  await settle(space)
  expect(inputs(space)).toEqual(['inbox/a.pdf'])
})

test.skipIf(process.platform === 'win32')('files that cannot be reached for a while do not land again', async () => {
  const space = watching()
  space.write('scans/office/a.pdf', 'a')
  await space.enable('watch: scans/*/*.pdf')
  const [folder, aside] = ['scans/office', 'aside'].map((place) => path.join(space.folder, place))
  fs.renameSync(folder, aside)
  // A link to itself is a fault that stops root too.
  fs.symlinkSync('office', folder)
  await settle(space)
  fs.unlinkSync(folder)
  fs.renameSync(aside, folder)
  space.write('scans/office/b.pdf', 'b')
  await settle(space)
  expect(inputs(space)).toEqual(['scans/office/b.pdf'])
})

const at = (space, file) => path.join(space.folder, file)
const touch = (space, file) => fs.utimesSync(at(space, file), 1000, 1000)
const move = (space, from, to) => fs.renameSync(at(space, from), at(space, to))

const SAME_FILE = {
  'a touch': (space) => touch(space, 'inbox/a.txt'),
  'the same bytes written again': (space) => space.write('inbox/a.txt', 'a'),
  'the same bytes put in its place': (space) => [space.write('new', 'a'), move(space, 'new', 'inbox/a.txt')],
  'a removal, and the same bytes a moment later': async (space) => {
    fs.rmSync(at(space, 'inbox/a.txt'))
    await space.tick()
    space.write('inbox/a.txt', 'a')
  },
  'a rename': (space) => move(space, 'inbox/a.txt', 'inbox/b.txt'),
  'a rename and a touch': (space) => [move(space, 'inbox/a.txt', 'inbox/b.txt'), touch(space, 'inbox/b.txt')],
  'a swap of two names': (space) => {
    for (const [from, to] of [
      ['a', 'x'],
      ['old', 'a'],
      ['x', 'old'],
    ])
      move(space, `inbox/${from}.txt`, `inbox/${to}.txt`)
  },
  'a touch of a file from before it was on': (space) => touch(space, 'inbox/old.txt'),
  'the whole folder going away for a while': async (space) => {
    move(space, 'inbox', 'aside')
    await settle(space)
    move(space, 'aside', 'inbox')
  },
}

async function withOneRun() {
  const space = watching()
  space.write('inbox/old.txt', 'old')
  await space.enable('watch: inbox/*.txt')
  space.write('inbox/a.txt', 'a')
  await settle(space)
  return space
}

test.each(Object.keys(SAME_FILE))('%s starts nothing, in either of two processes', async (what) => {
  const space = await withOneRun()
  await SAME_FILE[what](space)
  const serve = space.another()
  for (const _ of [1, 2]) await settle(space, serve)
  expect(inputs(space)).toEqual(['inbox/a.txt'])
})

const ANOTHER_FILE = {
  'a copy': (space) => fs.cpSync(at(space, 'inbox/a.txt'), at(space, 'inbox/b.txt'), { preserveTimestamps: true }),
  'a second link': (space) => fs.linkSync(at(space, 'inbox/a.txt'), at(space, 'inbox/b.txt')),
  'the same bytes under a new name, as the first file goes': (space) => [
    space.write('inbox/b.txt', 'a'),
    fs.rmSync(at(space, 'inbox/a.txt')),
  ],
  'a rename and an edit': (space) => [move(space, 'inbox/a.txt', 'inbox/b.txt'), space.write('inbox/b.txt', 'more')],
}

test.each(Object.keys(ANOTHER_FILE))('%s starts a run', async (what) => {
  const space = await withOneRun()
  ANOTHER_FILE[what](space)
  for (const _ of [1, 2]) await settle(space)
  expect(inputs(space)).toEqual(['inbox/a.txt', 'inbox/b.txt'])
})

test('other bytes put in a file’s place start a run, though its size and time are the same', async () => {
  const space = await withOneRun()
  touch(space, 'inbox/a.txt')
  await settle(space)
  space.write('new', 'b')
  touch(space, 'new')
  move(space, 'new', 'inbox/a.txt')
  await settle(space)
  expect(inputs(space)).toEqual(['inbox/a.txt', 'inbox/a.txt'])
})

test.each([
  [false, ['inbox/a.txt', 'inbox/b.txt']],
  [true, ['inbox/a.txt']],
])('files that land while Stepwell has the worker off are offered (skipped: %s)', async (skips, expected) => {
  const space = await withOneRun()
  const { triggers } = space.service
  space.workflow('f', { nodes: [{ id: 'say', type: 'set', value: 'Edited' }] })
  space.write('inbox/b.txt', 'b')
  touch(space, 'inbox/a.txt')
  move(space, 'inbox/old.txt', 'inbox/older.txt')
  await settle(space)
  expect([space.listed().enabled, await triggers.backlog(space.folder, 'job')]).toEqual([false, ['inbox/b.txt']])
  await triggers.switchOn(space.folder, 'job', skips)
  await settle(space)
  expect(inputs(space)).toEqual(expected)
})

test('files that land while its user has it off start nothing, but those that were waiting their turn do', async () => {
  const space = await withOneRun()
  const { triggers } = space.service
  space.write('inbox/queued.txt', 'q')
  const landed = (file) => fs.statSync(at(space, file)).ctimeMs
  const offAt = Math.floor(landed('inbox/queued.txt')) + 1
  space.clock.pass(offAt - Date.now())
  triggers.switchOff(space.folder, 'job')
  do space.write('inbox/later.txt', 'l')
  while (landed('inbox/later.txt') < offAt)
  expect(await triggers.backlog(space.folder, 'job')).toEqual(['inbox/queued.txt'])
  await triggers.switchOn(space.folder, 'job')
  await settle(space)
  expect(inputs(space)).toEqual(['inbox/a.txt', 'inbox/queued.txt'])
})
