import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { RUNS_AT_ONCE, SETTLE_MS } from './folder-watch.ts'
import { inputs, settle, watching } from './testing/watching.ts'

test('each file that lands or changes starts one run, and those that were there start none', async () => {
  const shift = watching()
  shift.write('inbox/old.pdf', 'old')
  await shift.hire('watch: inbox/*.pdf')
  for (const name of ['Q1 (final) é.pdf', 'SCAN.PDF', 'notes.txt', '.hidden.pdf', '~$lock.pdf'])
    shift.write(`inbox/${name}`, 'new')
  await settle(shift)
  fs.chmodSync(path.join(shift.folder, 'inbox/SCAN.PDF'), 0o600)
  await settle(shift)
  expect(inputs(shift)).toEqual(['inbox/Q1 (final) é.pdf', 'inbox/SCAN.PDF'])

  shift.write('inbox/old.pdf', 'changed')
  await settle(shift)
  expect(shift.runs.slice(2)).toMatchObject([{ input: 'inbox/old.pdf' }])
})

test('switching on makes the folder that is watched, and the listing says which file each run had', async () => {
  const shift = watching()
  await shift.hire('watch: post/in/20*/*.pdf')
  expect(fs.readdirSync(path.join(shift.folder, 'post/in'))).toEqual([])
  shift.write('post/in/2027/a.pdf', 'a')
  await settle(shift)
  expect(shift.service.workers.list(shift.folder)).toMatchObject([{ runs: [{ file: 'post/in/2027/a.pdf' }] }])
})

test('a file that is moved out and back lands again', async () => {
  const shift = watching()
  shift.write('inbox/a.pdf', 'a')
  await shift.hire('watch: inbox')
  const [inside, outside] = ['inbox/a.pdf', 'a.pdf'].map((file) => path.join(shift.folder, file))
  fs.renameSync(inside, outside)
  await settle(shift)
  fs.renameSync(outside, inside)
  await settle(shift)
  expect(inputs(shift)).toEqual(['inbox/a.pdf'])
})

test('a file that is still being written waits until it is whole', async () => {
  const shift = watching({ nodes: [{ id: 'read', type: 'read_file', path: '{{ input }}' }] })
  await shift.hire('watch: inbox/*')
  shift.write('inbox/held.txt', '')
  shift.write('inbox/held.txt.part', 'half')
  for (const text of ['1', '12', '123', '1234']) {
    shift.write('inbox/slow.txt', text)
    await shift.round()
    shift.clock.pass(SETTLE_MS - 1)
    await shift.round()
  }
  expect(shift.runs).toEqual([])
  fs.renameSync(path.join(shift.folder, 'inbox/held.txt.part'), path.join(shift.folder, 'inbox/held.txt'))
  await settle(shift)
  expect(shift.runs.map(({ output }) => output).sort()).toEqual(['1234', 'half'])
})

test('what its own runs write starts nothing, though a later edit of it does', async () => {
  const shift = watching({
    mode: 'dont-ask',
    nodes: [
      { id: 'copy', type: 'save_file', path: '{{ input }}.done.txt' },
      { id: 'stamp', type: 'save_file', path: '{{ input }}', append: true },
    ],
  })
  await shift.hire('watch: inbox/*.txt\npermissions: ["write(inbox/**)"]')
  shift.write('inbox/a.txt', 'a')
  await settle(shift)
  shift.quit()
  await settle(shift)
  expect(shift.runs).toMatchObject([{ input: 'inbox/a.txt', status: 'done' }])
  expect(shift.read('inbox/a.txt.done.txt')).toBe('inbox/a.txt')

  shift.write('inbox/a.txt.done.txt', 'edited')
  await settle(shift)
  await settle(shift)
  expect(inputs(shift)).toEqual(['inbox/a.txt', 'inbox/a.txt.done.txt'])
})

test('a script that rewrites the file of its run does not start another', async () => {
  const shift = watching({ nodes: [{ id: 'tidy', type: 'script', skill: 'desk', script: 'tidy' }] })
  shift.write('.agents/skills/desk/SKILL.md', 'Tidies.')
  shift.write('.agents/skills/desk/scripts/tidy.sh', 'echo tidy >> "$1"')
  await shift.hire('watch: inbox/*\npermissions: ["script(desk/tidy)"]')
  shift.write('inbox/a.txt', 'a ')
  await settle(shift)
  await settle(shift)
  expect([inputs(shift), shift.read('inbox/a.txt')]).toEqual([['inbox/a.txt'], 'a tidy\n'])
})

test('files that landed while nothing was up run a few at a time, once each between two processes', async () => {
  const shift = watching({ nodes: [{ id: 'think', type: 'agent', instructions: 'Think', tools: [] }] })
  const answer = Promise.withResolvers()
  await shift.model(() => answer.promise)
  await shift.hire('watch: inbox/*')
  shift.quit()
  const names = Array.from({ length: 10 }, (_, index) => `inbox/${index}.txt`)
  for (const name of names) shift.write(name, 'x')
  const serve = shift.another()
  await Promise.all([shift.round(), shift.round(serve)])
  shift.clock.pass(SETTLE_MS)
  await shift.round()
  expect(shift.runs).toHaveLength(RUNS_AT_ONCE)
  answer.resolve('Thought')
  await settle(shift, serve)
  await settle(shift, serve)
  expect(inputs(shift)).toEqual(names)
})

test('files wait while the workflow cannot run, and none is lost', async () => {
  const shift = watching()
  await shift.hire('watch: inbox/*')
  fs.writeFileSync(path.join(shift.home, 'settings.yaml'), 'mode: [')
  shift.write('inbox/a.txt', 'a')
  await settle(shift)
  expect([shift.runs, shift.notices.length, shift.listed().missed.length]).toEqual([[], 1, 1])
  shift.settings({})
  shift.clock.pass(60_000)
  await settle(shift)
  expect(inputs(shift)).toEqual(['inbox/a.txt'])
})

test('a wider glob does not reach back to the files that are there', async () => {
  const shift = watching()
  await shift.hire('watch: inbox/*.pdf')
  for (const name of ['a.pdf', 'b.txt']) shift.write(`inbox/${name}`, 'x')
  const text = shift.read('.agents/workers/job/WORKER.md')
  await shift.service.workers.save(shift.folder, 'job', text.replace('*.pdf', '*'), text)
  await settle(shift)
  expect(inputs(shift)).toEqual(['inbox/a.pdf'])
})

test.skipIf(process.platform === 'win32')('files that cannot be reached for a while do not land again', async () => {
  const shift = watching()
  shift.write('scans/office/a.pdf', 'a')
  await shift.hire('watch: scans/*/*.pdf')
  const [folder, aside] = ['scans/office', 'aside'].map((place) => path.join(shift.folder, place))
  fs.renameSync(folder, aside)
  // A link to itself is a fault that stops root too.
  fs.symlinkSync('office', folder)
  await settle(shift)
  fs.unlinkSync(folder)
  fs.renameSync(aside, folder)
  shift.write('scans/office/b.pdf', 'b')
  await settle(shift)
  expect(inputs(shift)).toEqual(['scans/office/b.pdf'])
})

const at = (shift, file) => path.join(shift.folder, file)
const touch = (shift, file) => fs.utimesSync(at(shift, file), 1000, 1000)
const move = (shift, from, to) => fs.renameSync(at(shift, from), at(shift, to))

const SAME_FILE = {
  'a touch': (shift) => touch(shift, 'inbox/a.txt'),
  'the same bytes written again': (shift) => shift.write('inbox/a.txt', 'a'),
  'the same bytes put in its place': (shift) => [shift.write('new', 'a'), move(shift, 'new', 'inbox/a.txt')],
  'a removal, and the same bytes a moment later': async (shift) => {
    fs.rmSync(at(shift, 'inbox/a.txt'))
    await shift.round()
    shift.write('inbox/a.txt', 'a')
  },
  'a rename': (shift) => move(shift, 'inbox/a.txt', 'inbox/b.txt'),
  'a rename and a touch': (shift) => [move(shift, 'inbox/a.txt', 'inbox/b.txt'), touch(shift, 'inbox/b.txt')],
  'a swap of two names': (shift) => {
    for (const [from, to] of [
      ['a', 'x'],
      ['old', 'a'],
      ['x', 'old'],
    ])
      move(shift, `inbox/${from}.txt`, `inbox/${to}.txt`)
  },
  'a touch of a file from before it was on': (shift) => touch(shift, 'inbox/old.txt'),
  'the whole folder going away for a while': async (shift) => {
    move(shift, 'inbox', 'aside')
    await settle(shift)
    move(shift, 'aside', 'inbox')
  },
}

async function withOneRun() {
  const shift = watching()
  shift.write('inbox/old.txt', 'old')
  await shift.hire('watch: inbox/*.txt')
  shift.write('inbox/a.txt', 'a')
  await settle(shift)
  return shift
}

test.each(Object.keys(SAME_FILE))('%s starts nothing, in either of two processes', async (what) => {
  const shift = await withOneRun()
  await SAME_FILE[what](shift)
  const serve = shift.another()
  for (const _ of [1, 2]) await settle(shift, serve)
  expect(inputs(shift)).toEqual(['inbox/a.txt'])
})

const ANOTHER_FILE = {
  'a copy': (shift) => fs.cpSync(at(shift, 'inbox/a.txt'), at(shift, 'inbox/b.txt'), { preserveTimestamps: true }),
  'a second link': (shift) => fs.linkSync(at(shift, 'inbox/a.txt'), at(shift, 'inbox/b.txt')),
  'the same bytes under a new name, as the first file goes': (shift) => [
    shift.write('inbox/b.txt', 'a'),
    fs.rmSync(at(shift, 'inbox/a.txt')),
  ],
  'a rename and an edit': (shift) => [move(shift, 'inbox/a.txt', 'inbox/b.txt'), shift.write('inbox/b.txt', 'more')],
}

test.each(Object.keys(ANOTHER_FILE))('%s starts a run', async (what) => {
  const shift = await withOneRun()
  ANOTHER_FILE[what](shift)
  for (const _ of [1, 2]) await settle(shift)
  expect(inputs(shift)).toEqual(['inbox/a.txt', 'inbox/b.txt'])
})

test('other bytes put in a file’s place start a run, though its size and time are the same', async () => {
  const shift = await withOneRun()
  touch(shift, 'inbox/a.txt')
  await settle(shift)
  shift.write('new', 'b')
  touch(shift, 'new')
  move(shift, 'new', 'inbox/a.txt')
  await settle(shift)
  expect(inputs(shift)).toEqual(['inbox/a.txt', 'inbox/a.txt'])
})

test.each([
  [false, ['inbox/a.txt', 'inbox/b.txt']],
  [true, ['inbox/a.txt']],
])('files that land while Stepwell has the worker off are offered (skipped: %s)', async (skips, expected) => {
  const shift = await withOneRun()
  const { workers } = shift.service
  shift.workflow('f', { nodes: [{ id: 'say', type: 'set', value: 'Edited' }] })
  shift.write('inbox/b.txt', 'b')
  touch(shift, 'inbox/a.txt')
  move(shift, 'inbox/old.txt', 'inbox/older.txt')
  await settle(shift)
  expect([shift.listed().enabled, await workers.backlog(shift.folder, 'job')]).toEqual([false, ['inbox/b.txt']])
  await workers.switchOn(shift.folder, 'job', skips)
  await settle(shift)
  expect(inputs(shift)).toEqual(expected)
})

test('files that land while its user has it off start nothing, but those that were waiting their turn do', async () => {
  const shift = await withOneRun()
  const { workers } = shift.service
  shift.write('inbox/queued.txt', 'q')
  const landed = (file) => fs.statSync(at(shift, file)).ctimeMs
  const offAt = Math.floor(landed('inbox/queued.txt')) + 1
  shift.clock.pass(offAt - Date.now())
  workers.switchOff(shift.folder, 'job')
  do shift.write('inbox/later.txt', 'l')
  while (landed('inbox/later.txt') < offAt)
  expect(await workers.backlog(shift.folder, 'job')).toEqual(['inbox/queued.txt'])
  await workers.switchOn(shift.folder, 'job')
  await settle(shift)
  expect(inputs(shift)).toEqual(['inbox/a.txt', 'inbox/queued.txt'])
})
