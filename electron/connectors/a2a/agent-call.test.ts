import { Task } from '@a2a-js/sdk'
import { describe, expect, test } from 'vitest'
import { Paused } from '#shared/run/context.ts'
import type { Site } from '../http/auth.ts'
import { failureOf, resolveToLoopback, startServer, testCall } from '../http/testing/servers.ts'
import { type AgentMessage, cancelAgentTask, sendToAgent, waitForAgent } from './agent-call.ts'
import { checkAgentSkill } from './card.ts'
import type { AgentOutcome, AgentReply, AgentTask } from './replies.ts'
import { replyFrom } from './replies.ts'
import { startAgent } from './testing/agent.ts'

async function talk(agent: Site, message: AgentMessage, call = testCall()): Promise<AgentOutcome> {
  const reply = await sendToAgent(agent, message, call)
  return reply.state === 'working' ? waitForAgent(agent, reply.task, call) : reply
}

function taskOf(reply: AgentReply): AgentTask {
  if (reply.state === 'done') throw new Error('There is no task.')
  return reply.task
}

test.each([
  [[{ id: 1 }], { id: 1 }],
  [
    [{ id: 1 }, { id: 2 }],
    [{ id: 1 }, { id: 2 }],
  ],
])('the data parts %j all arrive', (values, data) => {
  const artifacts = values.map((value) => ({ parts: [{ data: value }] }))
  const task = Task.fromJSON({ id: 't', status: { state: 'TASK_STATE_COMPLETED' }, artifacts })
  expect(replyFrom(task, testCall().mask)).toEqual({ state: 'done', text: JSON.stringify(data), data })
})

describe.each([{ version: '1.0' }, { version: '0.3' }, { binding: 'HTTP+JSON' }] as const)('an agent of %j', (kind) => {
  test('takes text, data and a skill', async () => {
    const agent = await startAgent(kind)
    const reply = await talk(agent, { text: '{"a":1}', data: { id: 7, note: null }, skill: 'look_up' })
    expect(reply).toEqual({ state: 'done', text: '{"a":1}', data: { a: 1 } })
    expect(agent.messages[0]?.parts.map(({ content }) => content?.value)).toEqual(['{"a":1}', { id: 7 }])
    expect(agent.messages[0]?.metadata).toEqual({ skill: 'look_up' })
  })

  test('works for a while, fails, or asks', async () => {
    const agent = await startAgent(kind)
    const waiting = waitForAgent(agent, taskOf(await sendToAgent(agent, { text: 'slow' }, testCall())), testCall())
    await expect(talk(agent, { text: 'fail' })).rejects.toThrow('failed: Out of stock')
    agent.finish()
    expect(await waiting).toEqual({ state: 'done', text: 'Got slow', data: { count: 2 } })
    const asked = await talk(agent, { text: 'ask' })
    expect(asked).toMatchObject({ state: 'input-required', question: 'Which size?' })
    expect(await talk(agent, { text: 'large', task: taskOf(asked) })).toMatchObject({ text: 'Got large' })
  })

  test('has its task cancelled by Stop, unless the run will go on', async () => {
    const agent = await startAgent(kind)
    const task = taskOf(await sendToAgent(agent, { text: 'slow' }, testCall()))
    for (const willResume of [true, false]) {
      const call = testCall()
      const waiting = failureOf(waitForAgent(agent, task, { ...call, willResume: () => willResume }))
      call.stop()
      expect(await waiting).toBe(call.signal.reason)
      await expect.poll(() => agent.cancelled).toEqual(willResume ? [] : [task.taskId])
    }
  })

  test('is guarded where its card names another host, and gets no credentials there', async () => {
    resolveToLoopback()
    const other = await startAgent(kind)
    const home = await startAgent({ ...kind, endpoint: `http://other.test:${other.port}/shop/rpc` })
    const headers = [{ name: 'X-Team', value: 'private-team' }]
    const site: Site = { url: home.url, headers, auth: { type: 'bearer', token: 'private-token' } }
    const pausing = testCall()
    pausing.guard.permit = (host) => (host === 'other.test' ? Promise.reject(new Paused()) : Promise.resolve())
    await expect(talk(site, { text: 'a' }, pausing)).rejects.toBeInstanceOf(Paused)
    await expect(talk(site, { text: 'a' }, testCall({ deny_domains: ['other.test'] }))).rejects.toThrow(
      'web.deny_domains',
    )
    expect(other.requests).toEqual([])
    expect(await talk(site, { text: 'private-token' })).toMatchObject({ text: '[secret]' })
    expect(home.requests[0]?.headers).toMatchObject({ authorization: 'Bearer private-token', 'x-team': 'private-team' })
    expect(JSON.stringify(other.requests)).not.toContain('private-')
  })
})

test('finds the card from a base or its own address, and checks a skill', async () => {
  const { url } = await startAgent()
  for (const end of ['', '/', '/.well-known/agent-card.json'])
    await checkAgentSkill({ url: url + end }, 'look_up', testCall())
  await expect(checkAgentSkill({ url }, 'lookup', testCall())).rejects.toThrow('Did you mean "look_up"?')
  await expect(checkAgentSkill({ url: `${url}s` }, 'look_up', testCall())).rejects.toThrow('no agent card')
})

test('Stop in the middle of a wait cancels the task', async () => {
  const [agent, call] = [await startAgent(), testCall()]
  const waiting = failureOf(talk(agent, { text: 'slow' }, call))
  await expect.poll(() => agent.requests.length).toBeGreaterThan(3)
  call.stop()
  await waiting
  await expect.poll(() => agent.cancelled).toHaveLength(1)
})

test('cancels a task that nothing waits on', async () => {
  const agent = await startAgent()
  const task = taskOf(await talk(agent, { text: 'ask' }))
  await cancelAgentTask(agent, task, testCall())
  await expect(waitForAgent(agent, task, testCall())).rejects.toThrow('was cancelled')
})

test('an agent that answers with HTML, or dies during a wait, says so', async () => {
  const page = await startServer((_, response) => response.end('<html>'))
  await expect(talk(page, { text: 'a' })).rejects.toThrow('no agent card')
  await expect(talk(await startAgent({ endpoint: page.url }), { text: 'a' })).rejects.toThrow('not JSON')
  const agent = await startAgent()
  const waiting = failureOf(talk(agent, { text: 'slow' }))
  await expect.poll(() => agent.requests.length).toBeGreaterThan(3)
  agent.close()
  expect((await waiting).message).toContain('nothing is listening')
})
