import { expect, test } from 'vitest'
import { NEVER } from '../../testing/model.ts'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'

const BUSY = {
  flow: `nodes:
  - {id: ask, type: agent, instructions: go, retry: {attempts: 3, delay: 0s}}
  - {id: rescue, type: set, value: caught}
  - {id: person, type: human_task}
  - {id: wait, type: timer, wait: 1h}
  - {id: call, type: workflow, workflow: child, for_each: "[1, 2]", input: "{{ item }}"}
edges: [{from: ask, to: rescue, error: true}]`,
  child: 'nodes: [{id: inner, type: agent, instructions: go}, {id: person, type: human_task}]',
}
const STOPPED = { ask: 'stopped', rescue: 'pending', person: 'stopped', wait: 'stopped', call: 'stopped' }

async function busySpace() {
  const space = new TestWorkspace(BUSY)
  const model = await space.model(() => NEVER)
  const isBusy = () => expect.poll(() => [model.requests.length, space.service.tasks.count()]).toEqual([3, 3])
  async function expectStopped(run: string) {
    const receipt = await space.rest(run)
    await Promise.all(model.requests.map(({ closed }) => closed))
    expect(receipt).toMatchObject({ status: 'stopped', tasks: [] })
    expect(statuses(receipt)).toEqual(STOPPED)
    expect(receipt.steps[4].items.map(({ calls }) => calls[0].status)).toEqual(['stopped', 'stopped'])
    expect([model.requests.length, space.service.tasks.count()]).toEqual([3, 0])
  }
  return { space, isBusy, expectStopped }
}

test('Stop ends requests, calls, timers and tasks, and no retry or error link follows', async () => {
  const { space, isBusy, expectStopped } = await busySpace()
  const run = await space.start('flow')
  await isBusy()
  space.service.runs.stop(run)
  await expectStopped(run)
})

test('Stop reaches a run that another process drives', async () => {
  const { space, isBusy, expectStopped } = await busySpace()
  const { ended } = space.spawn('run', 'flow')
  await isBusy()
  const [{ run }] = space.service.runs.running()
  space.service.runs.stop(run)
  expect((await ended).code).toBe(1)
  await expectStopped(run)
})

test('the command stops a run of this process', async () => {
  const { space, isBusy, expectStopped } = await busySpace()
  const run = await space.start('flow')
  await isBusy()
  expect((await space.command('stop', run)).code).toBe(0)
  await expectStopped(run)
})

test('stopping a run that was cut off starts none of its work again', async () => {
  const { space, isBusy, expectStopped } = await busySpace()
  const run = await space.start('flow')
  await isBusy()
  space.quit()
  space.service.runs.stop(run)
  await expectStopped(run)
})

test('Stop does not wait out a retry’s delay', async () => {
  const space = new TestWorkspace({
    flow: 'nodes: [{id: file, type: read_file, path: none.txt, retry: {attempts: 2, delay: 1h}}]',
  })
  const run = await space.start('flow')
  await expect.poll(() => space.service.runs.receipt(run).events.at(-1).type).toBe('try.failed')
  space.service.runs.stop(run)
  expect((await space.rest(run)).steps[0]).toMatchObject({ status: 'stopped', attempts: 1 })
})

test('Stop is heard among steps that wait for nothing', async () => {
  const space = new TestWorkspace({
    flow: `nodes: [{id: each, type: set, for_each: "input.split('')", value: "{{ index }}"}]`,
  })
  const { runs } = space.service
  const run = await space.start('flow', { input: 'x'.repeat(100_000) })
  while (runs.follow(run, 10).events.length === 0) await runs.nextLook()
  runs.stop(run)
  const { status, steps } = await space.rest(run)
  expect(status).toBe('stopped')
  expect(steps[0].items.length).toBeLessThan(100_000)
})

test('Stop is heard between steps whose large outputs take long to store', async () => {
  const space = new TestWorkspace({
    flow: `nodes: [{id: grow, type: set, value: "{{ incoming.text + '.' }}"}]\nedges: [{from: grow, to: grow, loop: 100}]`,
  })
  const { runs } = space.service
  const run = await space.start('flow', { input: 'x'.repeat(2_000_000) })
  const done = () => runs.follow(run, 0).events.filter(({ type }) => type === 'step.done')
  while (done().length < 3) await runs.nextLook()
  runs.stop(run)
  expect([(await space.rest(run)).status, done().length]).toEqual(['stopped', 3])
})

test('a stopped run takes no answer, and stopping it again changes nothing', async () => {
  const space = new TestWorkspace({ flow: 'nodes: [{id: person, type: human_task}]' })
  const { run, tasks } = await space.run('flow')
  space.service.runs.stop(run)
  await expect(space.answer(tasks[0], 'approve')).rejects.toThrow(/no open task/)
  const receipt = await space.rest(run)
  space.service.runs.stop(run)
  expect(await space.rest(run)).toEqual({ ...receipt, status: 'stopped' })
})

test('a stop step in a called workflow ends that one alone', async () => {
  const space = new TestWorkspace({
    flow: `nodes: [{id: call, type: workflow, workflow: child, for_each: "['done', 'failed']", input: "{{ item }}", keep_going: true}]`,
    child: `nodes:
  - {id: which, type: exclusive}
  - {id: well, type: stop, message: early}
  - {id: badly, type: stop, status: failed, message: No stock}
  - {id: wait, type: timer, wait: 1h}
edges: [{from: which, to: well, when: input == "done"}, {from: which, to: badly, default: true}]`,
  })
  const { status, data } = await space.run('flow')
  expect([status, data]).toEqual(['done', ['early', { error: '/child ended as failed. No stock' }]])
})
