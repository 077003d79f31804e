import { expect, test } from 'vitest'
import { receiptMarkdown } from '#shared/run/receipt-text.ts'
import { stopClock } from '../../testing/clock.ts'
import { NEVER } from '../../testing/model.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

// A call costs $0.015 here, and about $17 is set aside for the first of a step.

const ask = { id: 'ask', type: 'agent', instructions: 'Go', tools: [] }
const call = { id: 'call', type: 'workflow', workflow: 'inner' }
const times = (count: number) => ({ for_each: JSON.stringify([...Array(count).keys()]), concurrency: count })
const limits = { cost: 0.05 }
const judged = [...Array(20).keys()].map((index) => ({ id: `s${index}`, type: 'set', value: 'x' }))

test.each([
  ['a workflow', { f: { limits, nodes: [{ ...ask, ...times(50) }] } }],
  ['a step', { f: { nodes: [{ ...ask, ...times(50), limits }] } }],
  ['a called workflow', { f: { nodes: [call] }, inner: { limits, nodes: [{ ...ask, ...times(50) }] } }],
  ['the caller', { f: { limits, nodes: [{ ...call, ...times(50) }] }, inner: { limits, nodes: [ask] } }],
  [
    'a workflow of judges',
    {
      f: {
        limits,
        nodes: [...judged, { id: 'end', type: 'accumulate' }],
        edges: judged.map(({ id }) => ({ from: id, to: 'end', if: 'Good?' })),
      },
    },
  ],
])('calls side by side pass the limit of %s by one call', async (_, workflows) => {
  const space = new TestWorkspace(workflows)
  const model = await space.model(() => 'Yes')
  const { error, usage } = await space.run('f')
  expect([error, usage.cost_usd, model.requests.length]).toEqual([expect.stringContaining('cost limit'), 0.06, 4])
})

test('far from its limit a run makes its calls side by side, and nearer to it fewer, whatever they turn out to cost', async () => {
  const space = new TestWorkspace({ f: { limits: { cost: 200 }, nodes: [{ ...ask, ...times(100) }] } })
  const together = Promise.withResolvers<void>()
  const model = await space.model(async () => {
    if (model.requests.length === 10) together.resolve()
    const output = model.requests.length <= 15 ? 5 : 4000
    await together.promise
    return { text: 'Tea', output }
  })
  const { error, usage } = await space.run('f')
  expect(error).toContain('cost limit')
  expect(usage.cost_usd ?? usage.cost_at_least_usd).toBeLessThanOrEqual(204.01)
  expect(model.requests.length).toBeLessThanOrEqual(15 + 50)
})

test.each([
  ['a step', { ...ask, ...times(6), timeout: '10s' }],
  ['the step that calls it', { ...call, ...times(6), timeout: '10s' }],
])('waiting for a turn does not use up the time-out of %s', async (_, step) => {
  const clock = stopClock()
  const space = new TestWorkspace({ f: { limits: { cost: 1 }, nodes: [step] }, inner: { nodes: [ask] } })
  const ticks = () => new Promise((resolve) => setTimeout(resolve, 45))
  await space.model(async () => {
    clock.pass(6000)
    await ticks()
    return 'Tea'
  })
  expect(await space.run('f')).toMatchObject({ error: null, usage: { cost_usd: 0.09 } })
})

test('a call that hangs is still timed out by the step around it, though another waits for it', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({
    f: { limits, nodes: [{ ...call, timeout: '10s' }] },
    inner: { nodes: [ask, { ...ask, id: 'other' }] },
  })
  await space.model(() => clock.passAndHang(11_000))
  expect((await space.run('f')).error).toContain('timed out')
})

test('a reply with no token count is estimated, is shown as that, and counts towards the limit', async () => {
  const space = new TestWorkspace({ f: { limits: { cost: 3 }, nodes: [{ ...ask, ...times(50) }] } })
  const model = await space.model(() => ({ text: 'word'.repeat(1000), input: 0, output: 0 }))
  const receipt = await space.run('f')
  expect([model.requests.length, receipt.usage]).toMatchObject([3, { output: 3000, estimated: true }])
  expect(receiptMarkdown(receipt)).toMatch(/Total.*about \$3\.\d\d/)
})

test.each(['quit', 'crash'])('a call that a %s cut off makes the cost "at least"', async (how) => {
  const space = new TestWorkspace({ f: { nodes: [ask] } })
  const model = await space.model(() => (model.requests.length === 1 ? NEVER : 'Tea'))
  const command = how === 'crash' ? space.spawn('run', 'f') : void (await space.start('f'))
  await expect.poll(() => model.requests, { timeout: 20_000 }).toHaveLength(1)
  command?.child.kill('SIGKILL')
  await command?.ended
  space.quit()
  const { usage, events } = await space.rest(space.service.runs.heads(space.folder)[0].run)
  expect(usage).toMatchObject({ cost_usd: null, cost_at_least_usd: 0.015 })
  expect(JSON.stringify(events)).toContain('1 model call that had been cut off')
})

test('a call that never went out costs nothing', async () => {
  const space = new TestWorkspace({ f: { nodes: [{ ...ask, model: 'lost/m' }] } })
  space.settings({ providers: { lost: { type: 'openai-compatible' } } })
  expect(await space.run('f')).toMatchObject({ status: 'failed', usage: { cost_usd: 0 } })
})
