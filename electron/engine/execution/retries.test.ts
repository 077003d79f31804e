import { expect, test } from 'vitest'
import { stopClock } from '../../testing/clock.ts'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'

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
  const { code, stdout } = await space.spawn('run', 'flow', '--json').ended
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
  const clock = stopClock()
  const space = new TestWorkspace({ flow: ask('timeout: 1s, retry: {attempts: 5, delay: 0s}') })
  const model = await space.model(() => (model.requests.length < 2 ? clock.passAndHang(1001) : 'second'))
  const receipt = await space.run('flow')
  await model.requests[0].closed
  expect(receipt.output).toBe('second')
  expect(receipt.events.find(({ type }) => type === 'try.failed').message).toMatch(/time-out is 1 s/)
  expect(statuses(receipt)).toEqual({ ask: 'done' })
})

/** How long the run has been told to leave before its next try. */
async function nextDelay(space: TestWorkspace, run: string, attempt: number): Promise<number> {
  const failures = () => space.service.runs.follow(run, 0).events.filter(({ type }) => type === 'try.failed')
  await expect.poll(failures).toHaveLength(attempt)
  return failures().at(-1).retryAt - failures().at(-1).at
}

test('the delay doubles up to a minute, and a longer Retry-After wins', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({ flow: ask('retry: {attempts: 6, delay: 20s}') })
  const afters = ['1', '', '', '300', '']
  const model = await space.model(() => ({
    status: 429,
    headers: { 'retry-after': afters[model.requests.length - 1] },
  }))
  const run = await space.start('flow')
  const delays = []
  for (let attempt = 1; attempt <= 4; attempt++) {
    clock.pass(delays.at(-1) ?? 0)
    delays.push(await nextDelay(space, run, attempt))
  }
  expect(delays).toEqual([20_000, 40_000, 60_000, 300_000])
  expect(model.requests).toHaveLength(4)
})

test('each item has tries of its own', async () => {
  const each = `for_each: "['a', 'b']", retry: {attempts: 2, delay: 1ms}`
  const space = new TestWorkspace({ flow: `nodes: [{id: ask, type: agent, instructions: "{{ item }}", ${each}}]` })
  const isFirst = (line: string) => model.requests.filter((request) => request.line === line).length === 1
  const model = await space.model(({ line }) => (isFirst(line) ? { status: 500 } : line))
  expect((await space.run('flow')).data).toEqual(['a', 'b'])
  expect(model.requests).toHaveLength(4)
})

test('a time-out on a call stops the called workflow, and the next try takes it up again', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({
    flow: 'nodes: [{id: call, type: workflow, workflow: child, timeout: 1m, retry: {attempts: 2, delay: 0s}}]',
    child: ask(''),
  })
  const model = await space.model(() => (model.requests.length > 1 ? 'second' : clock.passAndHang(61_000)))
  const { output, steps } = await space.run('flow')
  await model.requests[0].closed
  expect(output).toBe('second')
  expect(steps[0].calls.map(statuses)).toEqual([{ ask: 'done' }])
})
