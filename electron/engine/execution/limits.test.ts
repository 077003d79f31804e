import { expect, test } from 'vitest'
import { stopClock } from '../../testing/clock.ts'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'

const caught = (top: string, keys: string) => `${top}
nodes:
  - {id: ask, type: agent, instructions: go, ${keys}}
  - {id: rescue, type: set, value: "{{ incoming.data.error }}"}
edges: [{from: ask, to: rescue, error: true}]`

const RETRIED = 'retry: {attempts: 9, delay: 0s}'
const TEN_ITEMS = 'for_each: "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]", concurrency: 1, input: "{{ item }}"'

test('no error link or retry catches the workflow’s time limit', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({ flow: caught('limits: {time: 1m}', RETRIED) })
  const model = await space.model(() => clock.passAndHang(61_000))
  const receipt = await space.run('flow')
  await model.requests[0].closed
  expect(receipt.error).toBe('The workflow passed its time limit of 1 min, at step "ask".')
  expect(statuses(receipt)).toEqual({ ask: 'stopped', rescue: 'pending' })
})

test('a step’s time limit is for all its tries together, and its error link catches it', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({ flow: caught('', `${RETRIED}, timeout: 20s, limits: {time: 1m}`) })
  const model = await space.model(() => clock.passAndHang(25_000))
  expect(await space.run('flow')).toMatchObject({
    status: 'done',
    output: expect.stringMatching(/time limit of 1 min/),
  })
  expect(model.requests).toHaveLength(3)
})

test('waiting is not counted as time, but the work before and after it is', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({
    flow: `limits: {time: 1m}
nodes:
  - {id: before, type: agent, instructions: before}
  - {id: person, type: human_task}
  - {id: between, type: agent, instructions: between}
  - {id: after, type: agent, instructions: after}
edges: [{from: before, to: person}, {from: person, to: between}, {from: between, to: after}]`,
  })
  await space.model(({ line }) => {
    if (line === 'after') return clock.passAndHang(21_000)
    clock.pass(20_000)
    return line
  })
  const { tasks } = await space.run('flow')
  clock.pass(86_400_000)
  expect((await space.answer(tasks[0], 'approve')).error).toMatch(/time limit of 1 min, at step "after"/)
})

test('past the workflow’s cost limit no call starts, and no error link catches it', async () => {
  const space = new TestWorkspace({ flow: caught('limits: {cost: 0.03}', `${TEN_ITEMS}, keep_going: true`) })
  const model = await space.model()
  const receipt = await space.run('flow')
  expect(receipt).toMatchObject({ status: 'failed', error: expect.stringMatching(/cost limit of \$0.03/) })
  expect([model.requests.length, receipt.usage.cost_usd, statuses(receipt).rescue]).toEqual([3, 0.045, 'pending'])
})

test('a step’s cost limit is for all its items together, and is not tried again', async () => {
  const space = new TestWorkspace({ flow: caught('', `${TEN_ITEMS}, ${RETRIED}, limits: {cost: 0.02}`) })
  const model = await space.model()
  expect(await space.run('flow')).toMatchObject({
    status: 'done',
    output: expect.stringMatching(/cost limit of \$0.02/),
  })
  expect(model.requests).toHaveLength(2)
})

test('judges and called workflows count towards the cost', async () => {
  const space = new TestWorkspace({
    flow: `limits: {cost: 0.02}
nodes: [{id: call, type: workflow, workflow: child}, {id: next, type: agent, instructions: never}]
edges: [{from: call, to: next, if: Is it good}]`,
    child: 'nodes: [{id: ask, type: agent, instructions: go}]',
  })
  const model = await space.model(() => 'yes')
  expect(await space.run('flow')).toMatchObject({ status: 'failed', usage: { cost_usd: 0.03, input: 20 } })
  expect(model.requests).toHaveLength(2)
})

const overFile = (step: string, top = '') => `${top}
nodes: [{id: file, type: read_file, path: data.json}, {id: use, ${step}}]
edges: [{from: file, to: use}]`

test('a list past 100,000 items is refused, as is what is no list', async () => {
  const space = new TestWorkspace({ flow: overFile('type: set, for_each: incoming.data, value: "{{ item }}"') })
  space.write('data.json', JSON.stringify(Array(100_001).fill(0)))
  expect((await space.run('flow')).error).toMatch(/"use".*100,001 items, and the limit is 100,000/)
  space.write('data.json', '{"a": 1}')
  expect((await space.run('flow')).error).toMatch(/needs a list, but it gave/)
})

const many = (count: number, what: string) => Array(count).fill(what)
const TWENTY = `[${many(20, 'incoming.text')}]`

test.each([
  ['a text', overFile(`type: set, value: "${many(20, '{{ incoming.text }}').join('')}"`)],
  ['a text too long for the runtime', overFile(`type: set, value: "${many(300, '{{ incoming.text }}').join('')}"`)],
  ['data', overFile(`type: set, value: "{{ ${TWENTY} }}"`)],
  ['data too long for the runtime', overFile(`type: set, value: "{{ [${many(300, 'incoming.text')}] }}"`)],
  ['an input', overFile(`type: human_task, input: "{{ ${TWENTY} }}"`)],
  ['a list’s items', overFile(`type: set, for_each: "[${many(300, 0)}]", value: "{{ incoming.text }}"`)],
  ['a result', overFile('type: set, value: 1', `result: "{{ [${many(20, 'steps.file.text')}] }}"`)],
])('past 50 MB, %s is refused by name', async (_, flow) => {
  const space = new TestWorkspace({ flow })
  space.write('data.json', JSON.stringify('x'.repeat(3_000_000)))
  const { status, error, steps } = await space.run('flow')
  expect([status, error]).toEqual(['failed', expect.stringContaining('larger than the 50 MB')])
  // It is refused as soon as that is known.
  expect(steps[1].items?.length ?? 0).toBeLessThan(30)
})
