import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { stopClock } from '../../testing/clock.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

const DAY = 86_400_000
const ECHO = `nodes: [{id: a, type: set, value: "{{ input == 'fail' ? 1 / int(0) : input }}"}]`
const large = () => randomBytes(200_000).toString('hex')
const kept = (space: TestWorkspace) => space.service.runs.summaries(space.folder, undefined, 99).map(({ run }) => run)

test('old runs go, with the room that they took, and a waiting run stays whole however old', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({
    echo: ECHO,
    ask: 'nodes: [{id: person, type: human_task}]\nresult: "{{ input }}"',
  })
  const shared = large()
  const waiting = await space.run('ask', { input: shared })
  const alsoWaiting = await space.run('ask')
  for (const input of [shared, large(), large(), large(), large(), 'fail']) await space.run('echo', { input })
  clock.pass(25 * DAY)
  const recent = [await space.run('echo'), await space.run('echo')]
  clock.pass(6 * DAY)
  space.quit()

  const { history } = space.service
  const before = history.use()
  expect([await history.prune(), history.countOlderThan(30), history.countOlderThan(32)]).toEqual([0, 6, 0])
  space.settings({ history: { keep_days: 30 } })
  expect(await history.prune()).toBe(6)
  expect(kept(space).reverse()).toEqual([waiting, alsoWaiting, ...recent].map(({ run }) => run))
  expect(before.bytes - history.use().bytes).toBeGreaterThan(1_500_000)
  expect((await space.answer(waiting.tasks[0], 'approve')).output === shared).toBe(true)
})

test('a workflow’s latest run and its latest success stay, so that the next run knows since when', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({ echo: ECHO })
  space.settings({ history: { keep_days: 1 } })
  const runs = []
  for (const input of ['', '', 'fail', 'fail']) {
    runs.push(await space.run('echo', { input }))
    clock.pass(9 * DAY)
  }
  expect(await space.service.history.prune()).toBe(2)
  expect(kept(space)).toEqual([runs[3].run, runs[1].run])
  space.workflow('echo', 'nodes: [{id: a, type: set, value: "{{ run.last_success }}"}]')
  expect((await space.run('echo')).output).toBe(runs[1].started)
})

test.each(['history: {keep_days: 0}', 'history: {keep_days: 1}\nmode: ['])('%j removes nothing', async (settings) => {
  const clock = stopClock()
  const space = new TestWorkspace({ echo: ECHO })
  for (const input of ['a', 'b']) await space.run('echo', { input })
  clock.pass(9 * DAY)
  fs.writeFileSync(path.join(space.home, 'settings.yaml'), settings)
  expect([await space.service.history.prune(), kept(space).length]).toEqual([0, 2])
})

const NEEDS_FILE = `
nodes: [{id: since, type: set, value: "{{ run.last_success }}"}, {id: read, type: read_file, path: "{{ input }}"}]
edges: [{from: since, to: read}]
result: "{{ steps.since.text }}"`

const goOn = async (space: TestWorkspace, run: string) =>
  space.rest((await space.service.debugging.prepare({ run, origin: 'command' })).start())

test('going on from an old run does not turn the last success back, before or after pruning', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({ f: NEEDS_FILE })
  space.settings({ history: { keep_days: 1 } })
  space.write('new', '')
  const old = await space.run('f', { input: 'old' })
  clock.pass(DAY)
  const newer = await space.run('f', { input: 'new' })
  clock.pass(2 * DAY)
  space.write('old', '')
  expect((await goOn(space, old.run)).status).toBe('done')
  expect((await space.run('f', { input: 'lost' })).steps[0].output).toBe(newer.started)
  await space.service.history.prune()
  expect((await space.run('f', { input: 'new' })).output).toBe(newer.started)
})

test('a rerun stays for as long as the run that it went on from, whose next rerun has to know of it', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({ f: NEEDS_FILE })
  space.settings({ history: { keep_days: 1 } })
  const first = await space.run('f', { input: 'lost' })
  const second = await goOn(space, first.run)
  // The first is kept by a rerun that waits.
  space.workflow('f', 'nodes: [{id: ask, type: human_task}]')
  const waiting = await goOn(space, first.run)
  clock.pass(2 * DAY)
  expect([await space.service.history.prune(), kept(space)]).toEqual([0, [waiting.run, second.run, first.run]])
  await space.answer(waiting.tasks[0], 'approve')
  expect([await space.service.history.prune(), kept(space)]).toEqual([2, [waiting.run]])
})
