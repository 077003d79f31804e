import { describe, expect, test, vi } from 'vitest'
import { startAgent } from '../connectors/a2a/testing/agent.ts'
import { resolveToLoopback } from '../connectors/http/testing/servers.ts'
import { statuses } from '../testing/workspace.ts'
import { chain } from './testing/spaces.ts'

const isPolled = (agent) =>
  expect.poll(() => agent.requests.filter(({ method }) => method === 'POST').length).toBeGreaterThan(1)

describe.each(['1.0', '0.3'])('protocol %s', (version) => {
  async function calling(settings = {}) {
    const agent = await startAgent({ version })
    return { agent, space: chain([{ type: 'a2a_call', url: agent.url, ...settings }]) }
  }

  test('sends the input, the data and the skill', async () => {
    const { agent, space } = await calling({ skill: 'look_up', data: { size: '{{ 2 }}', note: null } })
    expect((await space.run('flow', { input: 'hello' })).output).toBe('hello')
    const [{ parts, metadata }] = agent.messages
    expect([parts[1].content.value, metadata]).toEqual([{ size: 2 }, { skill: 'look_up' }])
    expect((await space.run('flow', { input: 'fail' })).error).toContain('Out of stock')
  })

  test('a question is a task, which outlasts a restart', async () => {
    const { agent, space } = await calling({ instructions: 'ask' })
    const { tasks } = await space.run('flow')
    expect(tasks).toMatchObject([{ kind: 'form', title: 'Which size?' }])
    space.quit()
    expect(await space.answer(tasks[0], 'send', { reply: 'large' })).toMatchObject({
      output: 'Got large',
      data: { count: 2 },
    })
    expect(agent.messages).toHaveLength(2)
  })

  test('cancelling at the question cancels the remote task', async () => {
    const { agent, space } = await calling({ instructions: 'ask' })
    const { status } = await space.answer((await space.run('flow')).tasks[0], 'cancel')
    expect([status, agent.cancelled.length]).toEqual(['failed', 1])
  })

  test('Stop at the question cancels the remote task, and an answer does not', async () => {
    const { agent, space } = await calling({ instructions: 'ask' })
    await space.answer((await space.run('flow')).tasks[0], 'send', { reply: 'large' })
    const { run } = await space.run('flow')
    space.service.runs.stop(run)
    await space.service.close()
    expect([agent.cancelled.length, agent.messages.length]).toEqual([1, 3])
  })

  test('a long task is left running by a quit, and cancelled by Stop', async () => {
    const { agent, space } = await calling({ instructions: 'slow' })
    const stopped = await space.start('flow')
    await isPolled(agent)
    space.service.runs.stop(stopped)
    await expect.poll(() => agent.cancelled).toHaveLength(1)

    agent.requests.length = 0
    const run = await space.start('flow')
    await isPolled(agent)
    space.quit()
    agent.finish()
    expect([(await space.rest(run)).output, agent.messages.length, agent.cancelled.length]).toEqual(['Got slow', 2, 1])
  })
})

test('the stop command cancels a task at its question, with the yes and the secret that the step had', async () => {
  const agent = await startAgent()
  vi.stubEnv('STEPWELL_SECRET_SHOP', 'open-sesame')
  const headers = { 'x-key': '{secrets:shop}' }
  const space = chain([{ type: 'a2a_call', url: agent.url, instructions: 'ask', headers }], 'ask')
  const { run } = await space.answer((await space.run('flow')).tasks[0], 'approve')
  expect((await space.command('stop', run)).code).toBe(0)
  expect([agent.cancelled.length, agent.requests.at(-1).headers['x-key']]).toEqual([1, 'open-sesame'])
})

test('Stop before the host is approved sends nothing', async () => {
  const agent = await startAgent()
  const space = chain([{ type: 'a2a_call', url: agent.url, instructions: 'ask' }], 'ask')
  space.service.runs.stop((await space.run('flow')).run)
  await space.service.close()
  expect(agent.requests).toEqual([])
})

test('a failure on another branch cancels a task at its question', async () => {
  const agent = await startAgent()
  const space = chain([])
  const nodes = [
    { id: 'remote', type: 'a2a_call', url: agent.url, instructions: 'ask' },
    { id: 'think', type: 'agent', instructions: 'Go.' },
  ]
  space.workflow('flow', { mode: 'bypass', nodes })
  await space.model(async () => {
    await vi.waitUntil(() => space.service.tasks.count(), 20_000)
    return { status: 400 }
  })
  expect((await space.run('flow')).status).toBe('failed')
  await expect.poll(() => agent.cancelled).toHaveLength(1)
})

test('a missing skill fails the run before its first step', async () => {
  const agent = await startAgent()
  const space = chain([
    { type: 'save_file', path: 'begun.txt' },
    { type: 'a2a_call', url: agent.url, skill: 'lookup' },
  ])
  const receipt = await space.run('flow')
  expect(receipt.error).toMatch(/no skill "lookup".*look_up/)
  expect(statuses(receipt)).toEqual({ a: 'pending', b: 'pending' })
})

test('the yes that the skill check needed holds for the step', async () => {
  const agent = await startAgent()
  const space = chain([{ type: 'a2a_call', url: agent.url, skill: 'look_up' }], 'ask')
  const { tasks } = await space.run('flow', { input: 'hello' })
  expect(agent.requests).toEqual([])
  expect((await space.answer(tasks[0], 'approve')).output).toBe('hello')
})

test('a card that names another host asks about it, and the message is not taken as cut off', async () => {
  resolveToLoopback()
  const behind = await startAgent()
  const front = await startAgent({ endpoint: `http://other.test:${behind.port}/shop/rpc` })
  const space = chain([{ type: 'a2a_call', url: front.url }], 'ask', { permissions: { allow: ['web(127.0.0.1)'] } })
  const { tasks } = await space.run('flow', { input: 'hello' })
  expect([tasks[0].title, behind.requests]).toEqual(['Connect to other.test?', []])
  expect((await space.answer(tasks[0], 'approve')).output).toBe('hello')
})
