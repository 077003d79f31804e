import { expect, test } from 'vitest'
import { likenessOf } from '#shared/debug/pins.ts'
import { restore } from '../../testing/fixtures.ts'
import { inLine, withServer } from '../../testing/flows.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { settle, watching } from '../triggers/testing/watching.ts'

const READ = { id: 'read', type: 'read_file', title: 'Read it', path: '{{ input }}' }
const LOG = { id: 'log', type: 'save_file', path: 'log.txt', append: true, input: '{{ input }}' }

const marks = (space) => space.service.overview.search(space.folder, {}, 100).map(({ mark }) => mark)
const groups = (space) => space.service.overview.failures(space.folder, 10).groups
const subjects = (space, filter) =>
  space.service.overview.search(space.folder, filter, 100).map(({ subject }) => subject)

async function chooseAll(space, { workflow, cause } = groups(space)[0]) {
  const forecast = await space.service.groupReruns.forecast({
    workspace: space.folder,
    workflow,
    cause,
  })
  return forecast.map(({ run, warnings }) => ({ run, agreed: warnings }))
}

async function goOn(space, chosen) {
  const leftOut = await space.service.groupReruns.goOn(chosen)
  for (const { run } of space.service.runs.running()) await space.rest(run)
  return leftOut
}

test('done with failed items or warnings is a mark of its own, and going on mends the items', async () => {
  const each = { id: 'each', type: 'group', for_each: '["a.txt", "b.txt"]', keep_going: true }
  const twins = {
    id: 'new',
    type: 'only_new',
    key: 'item.id',
    input: [
      { id: 1, n: 1 },
      { id: 1, n: 2 },
    ],
  }
  const space = new TestWorkspace({
    items: { nodes: [each, { ...READ, parent: 'each', path: '{{ item }}' }] },
    warns: { nodes: [twins] },
    clean: { nodes: [READ] },
  })
  space.write('a.txt', 'A')
  for (const name of ['items', 'warns', 'clean']) await space.run(name, { input: name === 'clean' ? 'a.txt' : name })
  expect([subjects(space, { mark: 'done' }), subjects(space, { mark: 'flawed' })]).toEqual([
    ['a.txt'],
    ['warns', 'items'],
  ])
  expect(groups(space).map(({ latest: [run] }) => [run.failed_items, run.warnings])).toEqual([
    [1, undefined],
    [undefined, 1],
  ])
  expect(groups(space)[0].latest[0].trouble.reason).toMatch(/^b\.txt: /)
  expect((await space.command('runs')).stdout).toMatch(/done, with 1 failed item.* b\.txt: /)
  const { overview } = space.service
  expect(['failed', 'flawed'].map((mark) => overview.failures(space.folder, 9, { mark }).groupCount)).toEqual([0, 2])

  await goOn(space, await chooseAll(space))
  expect(marks(space), 'it failed again').toEqual(['flawed', 'done', 'flawed', 'flawed'])
  space.write('b.txt', 'B')
  await goOn(space, await chooseAll(space))
  expect(marks(space)).toEqual(['done', 'mended', 'done', 'flawed', 'mended'])
})

test('failures are grouped by code and step, whatever their words, and each is gone on from once', async () => {
  const space = new TestWorkspace({
    f: inLine(READ, { id: 'total', type: 'set', value: '{{ double(incoming.text) }}' }, LOG),
  })
  space.settings({ mode: 'bypass' })
  space.write('odd.txt', 'n/a')
  for (const input of ['a.txt', 'odd.txt', 'b.txt', 'c.txt']) await space.run('f', { input })
  expect(groups(space).map(({ cause, count }) => [cause, count])).toEqual([
    ['file_unusable read', 3],
    ['other total', 1],
  ])
  expect(subjects(space, { workflow: 'f', cause: 'other total' })).toEqual(['odd.txt'])

  for (const file of ['a.txt', 'b.txt']) space.write(file, '1')
  const chosen = await chooseAll(space)
  const leftOut = (await Promise.all([goOn(space, chosen), goOn(space, chosen)])).flat()
  expect([leftOut.length, (await goOn(space, chosen)).length]).toEqual([3, 3])
  expect(
    space
      .read('log.txt')
      .match(/\w\.txt/g)
      .sort(),
  ).toEqual(['a.txt', 'b.txt'])
  expect(subjects(space, { mark: 'mended' })).toEqual(['b.txt', 'a.txt'])
  expect(subjects(space, { cause: '*' }), 'the one that failed again counts once').toEqual(['c.txt', 'odd.txt'])
  const [mended] = space.service.overview.search(space.folder, { mark: 'mended' }, 1)
  expect(space.service.runs.receipt(mended.sequel)).toMatchObject({ status: 'done', rerun_of: mended.run })
})

test('a group leaves out what may be sent twice unless that is agreed to, and uses no pins', async () => {
  let status = 200
  const { space, requests, post } = await withServer((_, response) => response.writeHead(status).end('ok'))
  space.workflow('f', inLine(post('send')))
  const pinned = await space.run('f')
  space.service.debugging.pin(
    pinned.run,
    'send',
    likenessOf('send', space.service.runs.read(pinned.run).run.root.graph.workflow),
  )
  status = 500
  await space.run('f', { input: 'x' })
  status = 200
  const [{ run, agreed }] = await chooseAll(space)
  expect([agreed.length, (await goOn(space, [{ run, agreed: [] }])).length, requests.length]).toEqual([1, 1, 2])
  expect([await goOn(space, [{ run, agreed }]), requests.length]).toEqual([[], 3])
})

test('a group leaves out a run that was undone, even since it was listed, unless that is agreed to', async () => {
  const space = new TestWorkspace({ f: inLine(LOG, { ...READ, path: 'a.txt' }) })
  space.settings({ mode: 'bypass' })
  space.write('log.txt', '')
  const { run } = await space.run('f', { input: 'once' })
  space.write('a.txt', 'A')
  const earlier = await chooseAll(space)
  await space.service.runs.changes.undo(run, false)
  expect([(await goOn(space, earlier)).length, space.read('log.txt')]).toEqual([1, ''])
  const chosen = await chooseAll(space)
  expect(chosen).toEqual([{ run, agreed: ['It was undone, and going on makes its saves again'] }])
  expect([await goOn(space, chosen), space.read('log.txt').trim()]).toEqual([[], 'once'])
})

test('a rerun of one step, or one that is stopped, mends nothing', async () => {
  const space = new TestWorkspace({ f: inLine(READ, { id: 'ask', type: 'human_task' }) })
  const { run } = await space.run('f', { input: 'a.txt' })
  space.write('a.txt', 'A')
  const rerun = async (more) =>
    space.rest((await space.service.debugging.prepare({ run, origin: 'canvas', ...more })).start())
  await rerun({ from: 'read', reach: 'step' })
  expect(space.service.overview.activity(space.folder)).toMatchObject({
    wentWrong: 1,
    workflows: { f: { marks: ['failed'] } },
  })
  const waiting = await rerun()
  expect(space.service.overview.activity(space.folder)).toMatchObject({ wentWrong: 0, tasks: 1 })
  space.service.runs.stop(waiting.run)
  await space.rest(waiting.run)
  expect(groups(space)).toMatchObject([{ latest: [{ run, mark: 'failed' }] }])
})

test('dismissing spares a failure that came since, and trying again from the canvas dismisses only that input', async () => {
  const space = new TestWorkspace({ f: { nodes: [READ] } })
  const { run } = await space.run('f', { input: 'seen' })
  await space.run('f', { input: 'unseen' })
  space.service.groupReruns.dismiss({ workspace: space.folder, ...groups(space)[0] }, run)
  for (const input of ['a', 'unseen', 'a']) await space.run('f', { input, origin: 'canvas' })
  expect(subjects(space, { cause: '*' })).toEqual(['a', 'unseen', 'unseen'])
})

test('trying another input with the same subject dismisses nothing', async () => {
  const space = new TestWorkspace({ f: { subject: 'Invoice', nodes: [READ] } })
  for (const input of ['a', 'b']) await space.run('f', { input, origin: 'canvas' })
  expect(groups(space)).toMatchObject([{ count: 2 }])
})

test('a worker’s mended run says so', async () => {
  const space = watching({ nodes: [{ ...READ, path: 'rates.txt' }] })
  await space.enable('watch: inbox/*')
  space.write('inbox/a.txt', 'A')
  await settle(space)
  space.write('rates.txt', '1')
  await goOn(space, await chooseAll(space))
  expect(space.listed().runs).toMatchObject([{ subject: 'inbox/a.txt', mark: 'mended', sequel: space.runs[1].run }])
})

test('quiet runs between two others fold into a line, which no page cuts', async () => {
  const space = new TestWorkspace({
    f: { nodes: [{ id: 'new', type: 'only_new', key: 'item', input: ['{{ input }}'] }] },
  })
  for (const input of 'aaaabbcccc') await space.run('f', { input })
  const lines = (...rest) => space.service.overview.lines(space.folder, ...rest)
  const told = (...rest) => lines(...rest).lines.map((line) => line.count ?? `${line.subject} ${line.mark}`)
  expect(told({}, 10)).toEqual([3, 'c done', 'b quiet', 'b done', 3, 'a done'])
  expect([told({}, 1), lines({}, 1).hasMore, lines({}, 3).hasMore]).toEqual([[3, 'c done'], true, false])
  expect(told({ mark: 'quiet' }, 10)).toHaveLength(7)
  expect(lines({}, 1, [lines({}, 1).lines[0].fold]).lines[0].runs).toHaveLength(3)
})

test('a search finds words that JSON or LIKE would spell otherwise', async () => {
  const space = new TestWorkspace({ f: { nodes: [{ id: 'a', type: 'set', value: 1 }] } })
  const words = ['say"hi"', 'C:\\tmp', '100%', 'Привет', '发票']
  for (const input of words) await space.run('f', { input })
  expect(words.map((word) => subjects(space, { text: word.toUpperCase() }))).toEqual(words.map((word) => [word]))
})

test('in the CSV, users’ text cannot become a formula or another row', async () => {
  const space = new TestWorkspace({ f: { nodes: [READ] } })
  await space.run('f', { input: '=SUM(A1), "x"' })
  const lines = (await space.command('runs', '--csv')).stdout.trimEnd().split('\n')
  expect(lines).toEqual([
    expect.stringMatching(/^Run,Status,Workflow,Subject,Step,Reason,/),
    expect.stringContaining(',Failed,f,"\'=SUM(A1), ""x""",Read it,'),
  ])
})

test('what version 7 stored has its marks and its spend', () => {
  const space = new TestWorkspace()
  restore(7, space)
  const { overview, runs } = space.service
  const listed = overview.search(space.folder, {}, 1000)
  const receipts = listed.map(({ run }) => runs.receipt(run))
  expect(listed.map(({ failed_items, warnings }) => [failed_items, warnings])).toEqual(
    receipts.map(({ status, failed_items, warnings }) =>
      status === 'done' ? [failed_items, warnings] : [undefined, undefined],
    ),
  )
  expect(groups(space).length).toBeGreaterThan(0)
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0)
  const spent = sum(
    space.service.spend(space.folder, 0).flatMap(({ workflow, dollars }) => (workflow === 'Composer' ? [] : dollars)),
  )
  expect(spent).toBeGreaterThan(0)
  expect(spent).toBeCloseTo(sum(listed.map(({ usage }) => usage.cost_usd ?? usage.cost_at_least_usd ?? 0)))
})
