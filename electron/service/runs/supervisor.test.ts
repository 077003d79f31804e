import { once } from 'node:events'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { stopClock } from '../../testing/clock.ts'
import { NEVER } from '../../testing/model.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

const DAY = 86_400_000
const TWO_CALLS = `nodes: [{id: one, type: agent, instructions: one}, {id: two, type: agent, instructions: two}]
edges: [{from: one, to: two}]`

test('it leaves a run to its owner, and takes it up once that is killed', async () => {
  const space = new TestWorkspace({ flow: TWO_CALLS })
  const model = await space.model(({ line }) => (model.requests.length === 2 ? NEVER : line))
  const { child } = space.spawn('run', 'flow')
  await expect.poll(() => model.requests).toHaveLength(2)
  const { supervisor, runs } = space.service
  const [{ run }] = runs.running()
  const { owner } = runs.row(run)
  supervisor.start()
  expect(runs.row(run).owner).toBe(owner)
  child.kill('SIGKILL')
  await expect.poll(() => runs.row(run).status).toBe('done')
  expect(model.requests.map(({ line }) => line)).toEqual(['one', 'two', 'two'])
})

test('a wait of months is not cut short, and fires after a restart or a sleep', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({ flow: 'nodes: [{id: wait, type: timer, wait: "{{ input }}"}]' })
  const [short, long] = [await space.run('flow', { input: '89d' }), await space.run('flow', { input: '90d' })]
  space.quit()
  clock.pass(90 * DAY - 1)
  const { supervisor, runs } = space.service
  supervisor.start()
  await expect.poll(() => runs.row(short.run).status).toBe('done')
  expect(runs.receipt(long.run)).toEqual(long)
  clock.pass(1)
  await expect.poll(() => runs.row(long.run).status).toBe('done')
})

test('more timers than it takes up at once all fire', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({ flow: 'nodes: [{id: wait, type: timer, wait: 1d}]' })
  for (let count = 0; count < 120; count++) await space.run('flow')
  clock.pass(DAY)
  const { supervisor, runs } = space.service
  supervisor.start()
  await expect
    .poll(() => runs.summaries(space.folder, 'flow', 200).filter(({ status }) => status === 'done'))
    .toHaveLength(120)
})

test('it tells of new tasks and failures, from other processes too', async () => {
  const space = new TestWorkspace({
    ask: 'nodes: [{id: person, type: human_task, instructions: Ready}]',
    fail: 'nodes: [{id: end, type: stop, status: failed, message: No stock}]',
  })
  const { supervisor } = space.service
  supervisor.start()
  const told = Promise.all([once(supervisor, 'tasks-opened'), once(supervisor, 'run-failed')])
  await Promise.all([space.spawn('run', 'ask').ended, space.run('fail')])
  expect(await told).toMatchObject([[[{ title: 'Ready' }]], [{ workflow: 'fail', error: 'No stock' }]])
})

test('a locked database only puts a due timer off', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({ flow: 'nodes: [{id: wait, type: timer, wait: 1d}]' })
  const { run } = await space.run('flow')
  clock.pass(DAY)
  const { supervisor, runs } = space.service
  const faults = []
  const other = new Sqlite(space.databaseFile).exec('BEGIN IMMEDIATE')
  supervisor.on('fault', (fault) => faults.push(fault)).start()
  other.close()
  await expect.poll(() => runs.row(run).status).toBe('done')
  expect(faults).toEqual([])
})

test('a run whose journal is damaged fails, and does not stay running for ever', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({
    flow: 'nodes: [{id: wait, type: timer, wait: 1d}, {id: person, type: human_task}]',
  })
  const { run } = await space.run('flow')
  new Sqlite(space.databaseFile).exec(`UPDATE events SET body = '{' WHERE number = 2`).close()
  clock.pass(DAY)
  const { supervisor, runs, tasks } = space.service
  supervisor.start()
  expect(runs.summaries(space.folder, 'flow', 1)).toMatchObject([
    { run, status: 'failed', error: expect.stringMatching(/journal cannot be read/) },
  ])
  expect(tasks.count()).toBe(0)
})
