import { expect, test } from 'vitest'
import { NEVER } from '../testing/model.ts'
import { statuses, TestWorkspace } from '../testing/workspace.ts'

const ask = (keys: string) => `nodes: [{id: ask, type: agent, instructions: go, ${keys}}]`

test('attempts counts all tries, and the last failure is the cause', async () => {
  const space = new TestWorkspace({ flow: ask('retry: {attempts: 3, delay: 1ms}') })
  const model = await space.model(() => ({ status: 503 }))
  const receipt = await space.run('flow')
  expect(receipt).toMatchObject({ status: 'failed', error: expect.stringMatching(/"ask".*503/) })
  expect([model.requests.length, receipt.steps[0].attempts]).toEqual([3, 3])
})

test('a try that succeeds leaves no error behind', async () => {
  const space = new TestWorkspace({ flow: ask('retry: {attempts: 5, delay: 1ms}') })
  const model = await space.model(() => (model.requests.length < 3 ? { status: 500 } : 'at last'))
  const { code, stdout } = await space.command('run', 'flow', '--json')
  expect(code).toBe(0)
  expect(JSON.parse(stdout).steps[0]).toMatchObject({ status: 'done', output: 'at last', error: null, attempts: 3 })
})

test('a refusal is not tried again', async () => {
  const space = new TestWorkspace({ flow: ask('retry: {attempts: 3, delay: 1ms}') })
  const model = await space.model(() => ({ status: 401 }))
  expect((await space.run('flow')).status).toBe('failed')
  expect(model.requests).toHaveLength(1)
})

test('a time-out is for each try, and ends its request', async () => {
  const space = new TestWorkspace({ flow: ask('timeout: 1s, retry: {attempts: 5, delay: 1ms}') })
  const model = await space.model(() => (model.requests.length < 2 ? NEVER : 'second'))
  const receipt = await space.run('flow')
  await model.requests[0].closed
  expect(receipt.output).toBe('second')
  expect(receipt.events.find(({ type }) => type === 'try.failed').message).toMatch(/time-out is 1 s/)
  expect(statuses(receipt)).toEqual({ ask: 'done' })
})
