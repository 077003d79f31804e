import { expect, test } from 'vitest'
import { stopClock } from '../../testing/clock.ts'
import { NEVER } from '../../testing/model.ts'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'

const flowOf = (first: string, value: string, keys = '') => `nodes:
  - {id: first, ${first}}
  - {id: second, type: timer, wait: 1h}
  - {id: last, type: set, value: ${value}, ${keys}}
edges: [{from: first, to: second}, {from: second, to: last}]`

const TIMER = 'type: timer, wait: 1h'
const HOUR = 3_600_000

/** A run whose timer fell due after its workflow had changed. */
async function heldRun() {
  const clock = stopClock()
  const space = new TestWorkspace({ flow: flowOf(TIMER, 'old') })
  const { run } = await space.run('flow')
  space.workflow('flow', flowOf(TIMER, 'new'))
  clock.pass(HOUR)
  const held = await space.rest(run)
  expect(held).toMatchObject({ status: 'waiting', tasks: [{ kind: 'changed' }] })
  expect(statuses(held).first).toBe('waiting')
  return { clock, space, run, task: held.tasks[0] }
}

test('going on as it started holds for the rest of the run', async () => {
  const { clock, space, run, task } = await heldRun()
  expect(statuses(await space.answer(task, 'as-started')).second).toBe('waiting')
  clock.pass(HOUR)
  expect(await space.rest(run)).toMatchObject({ status: 'done', output: 'old' })
})

test('a held run can be stopped, by its task or by Stop', async () => {
  const { space, task } = await heldRun()
  expect(await space.answer(task, 'stop')).toMatchObject({ status: 'stopped', tasks: [] })
  const other = await heldRun()
  other.space.service.runs.stop(other.run)
  expect((await other.space.rest(other.run)).status).toBe('stopped')
  expect(other.space.service.tasks.count()).toBe(0)
})

test('with the file put back it goes on, and a later change holds it again', async () => {
  const { clock, space, run } = await heldRun()
  space.workflow('flow', flowOf(TIMER, 'old'))
  expect(statuses(await space.rest(run)).second).toBe('waiting')
  expect(space.service.tasks.count()).toBe(0)
  space.workflow('flow', 'nodes: [')
  clock.pass(HOUR)
  expect((await space.rest(run)).tasks).toMatchObject([{ kind: 'changed' }])
})

test('a moved step, a title and a comment are no change', async () => {
  const space = new TestWorkspace({ flow: flowOf('type: human_task', 'old') })
  const { tasks } = await space.run('flow')
  space.workflow('flow', `# A comment\n${flowOf('type: human_task', 'old', 'title: Last, position: {x: 5, y: 9}')}`)
  expect(statuses(await space.answer(tasks[0], 'approve')).first).toBe('done')
})

test('after a change to a called workflow an answer is refused, unless it is to go on as it started', async () => {
  const space = new TestWorkspace({
    flow: 'nodes: [{id: call, type: workflow, workflow: child}]',
    child: 'result: old\nnodes: [{id: person, type: human_task}]',
  })
  const before = await space.run('flow')
  space.workflow('child', 'result: new\nnodes: [{id: person, type: human_task}]')
  const answer = (asStarted: boolean) =>
    space.service.tasks.answer(before.tasks[0].id, { action: 'approve', data: {} }, asStarted)
  expect(await answer(false)).toEqual({ outcome: 'changed', message: '/child has changed since this run started.' })
  expect(await space.rest(before.run)).toEqual(before)
  await answer(true)
  expect((await space.rest(before.run)).output).toBe('old')
})

test('a run that was cut off does no work until someone chooses', async () => {
  const space = new TestWorkspace({ flow: flowOf('type: agent, instructions: old', 'old') })
  const model = await space.model(({ line }) => (model.requests.length === 1 ? NEVER : line))
  const run = await space.start('flow')
  await expect.poll(() => model.requests).toHaveLength(1)
  space.quit()
  space.workflow('flow', flowOf('type: agent, instructions: new', 'old'))
  space.service.supervisor.start()
  await expect.poll(() => space.service.runs.row(run).status).toBe('waiting')
  expect(model.requests).toHaveLength(1)
  const [task] = space.service.tasks.summaries()
  expect((await space.answer(task, 'as-started')).steps[0].output).toBe('old')
})
