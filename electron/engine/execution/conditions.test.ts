import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { stopClock } from '../../testing/clock.ts'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'

const JUDGED = `nodes:
  - {id: write, type: agent, instructions: write, model: local/author}
  - {id: gate, type: exclusive}
  - {id: first, type: set, value: first}
  - {id: second, type: set, value: second}
  - {id: other, type: set, value: other}
edges:
  - {from: write, to: gate}
  - {from: gate, to: first, if: Is it short}
  - {from: gate, to: second, if: Is it long}
  - {from: gate, to: other, default: true}`

test.each([
  ['**YES**, it is', 'first', 2],
  ['No. Yes would be wrong', 'other', 3],
])('the reply "%s" leads to %s, asked of the model that wrote the text', async (reply, output, calls) => {
  const space = new TestWorkspace({ flow: JUDGED })
  const model = await space.model(({ line }) => (line === 'write' ? 'The draft' : reply))
  const receipt = await space.run('flow')
  expect([receipt.output, receipt.links[1].why]).toEqual([output, `The model said: ${reply}`])
  expect(model.requests.map((request) => request.model)).toEqual(Array(calls).fill('author'))
  expect(model.requests[1].prompt).toMatch(/Is it short.*The draft/s)
})

test('a reply that is neither yes nor no fails the step, and never counts as no', async () => {
  const space = new TestWorkspace({ flow: JUDGED })
  await space.model(() => 'Yesterday it was')
  const receipt = await space.run('flow')
  expect([receipt.error, statuses(receipt).other]).toEqual([expect.stringMatching(/"gate".*neither/), 'pending'])
})

test('each question has the step’s whole time-out, which cuts a silent judge off', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({
    flow: `nodes:
  - {id: a, type: agent, instructions: write, timeout: 10s, retry: {attempts: 2}}
  - {id: b, type: set, value: b}
  - {id: c, type: set, value: c}
  - {id: rescue, type: set, value: "{{ incoming.text }}"}
edges: [{from: a, to: b, if: Is it short}, {from: a, to: c, if: Is it long}, {from: a, to: rescue, error: true}]`,
  })
  const model = await space.model(async () => {
    if (model.requests.length === 3) return clock.passAndHang(10_001)
    clock.pass(9000)
    // Long enough for the engine to look at the clock.
    await sleep(150)
    return 'No'
  })
  const { output, steps } = await space.run('flow')
  expect([output, steps[0].attempts]).toEqual([
    'Step "a" failed: Asking about its link to "c" timed out: its time-out is 10 s.',
    1,
  ])
  await model.requests[2].closed
})

test('a step that only passed its input on is not its author', async () => {
  const space = new TestWorkspace({
    flow: `nodes:
  - {id: write, type: agent, instructions: write, model: local/author}
  - {id: polish, type: agent, instructions: polish, model: local/other, skip_if: "true"}
  - {id: end, type: set, value: end}
edges: [{from: write, to: polish}, {from: polish, to: end, if: Is it good}]`,
  })
  const model = await space.model(() => 'yes')
  await space.run('flow')
  expect(model.requests.map((request) => request.model)).toEqual(['author', 'author'])
})

test('in a later round the author is the step that the loop link came from', async () => {
  const space = new TestWorkspace({
    flow: `nodes:
  - {id: write, type: agent, instructions: write, model: local/author}
  - {id: gate, type: exclusive}
  - {id: fix, type: agent, instructions: fix, model: local/fixer}
edges: [{from: write, to: gate}, {from: gate, to: fix, if: Is it bad}, {from: fix, to: gate, loop: 1}]`,
  })
  const model = await space.model(() => 'yes')
  await space.run('flow')
  const judges = model.requests.filter(({ line }) => line.startsWith('Condition'))
  expect(judges.map((request) => request.model)).toEqual(['author', 'fixer'])
})

test('a when link says what it read, and one that cannot be evaluated takes the error link', async () => {
  const space = new TestWorkspace({
    flow: `nodes: [{id: file, type: read_file, path: a.json}, {id: big, type: set, value: big}, {id: rescue, type: set, value: rescue}]
edges: [{from: file, to: big, when: output.data.total > 100}, {from: file, to: rescue, error: true}]`,
  })
  space.write('a.json', '{"total": 150}')
  expect((await space.run('flow')).links[0].why).toMatch(/is true, as output.data.total is 150/)
  space.write('a.json', '{}')
  expect(statuses(await space.run('flow'))).toEqual({ file: 'failed', big: 'skipped', rescue: 'done' })
})
