import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk'
import { AgentEvent, type AgentExecutor, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server'
import { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express'
import express from 'express'
import { listen, type Seen } from '../../http/testing/servers.ts'

export type TestAgent = {
  url: string
  port: number
  requests: Omit<Seen, 'body'>[]
  messages: Message[]
  cancelled: string[]
  /** Lets `slow` tasks end. */
  finish(): void
  close(): void
}

type Reply = (text: string) => string
type Options = { version?: '1.0' | '0.3'; binding?: 'JSONRPC' | 'HTTP+JSON'; endpoint?: string; reply?: Reply }

/** The SDK's own server. `slow`, `fail` and `ask` start tasks; any other text gets `reply`, or its echo, in a message. */
export async function startAgent({
  version = '1.0',
  binding = 'JSONRPC',
  endpoint,
  reply = (text) => text,
}: Options = {}): Promise<TestAgent> {
  const app = express()
  const { url: origin, port, close } = await listen(app)
  const finished = Promise.withResolvers<void>()
  const url = `${origin}/shop`
  const agent: TestAgent = { url, port, requests: [], messages: [], cancelled: [], finish: finished.resolve, close }
  const address = endpoint ?? `${url}/rpc`
  const about = { name: 'Shop', description: '', version: '1', skills: [{ id: 'look_up', name: 'Look up', tags: [] }] }
  const supportedInterfaces = [{ url: address, protocolBinding: binding, protocolVersion: version }]
  const card = AgentCard.fromJSON({ ...about, capabilities: {}, supportedInterfaces })
  const requestHandler = new DefaultRequestHandler(
    card,
    new InMemoryTaskStore(),
    executorFor(agent, reply, finished.promise),
  )
  const options = {
    requestHandler,
    userBuilder: UserBuilder.noAuthentication,
    legacyCompat: { enabled: version === '0.3' },
  }

  app.use(({ method, url, headers }, _response, next) => {
    agent.requests.push({ method, url, headers })
    next()
  })
  app.use(
    '/shop/.well-known/agent-card.json',
    version === '1.0'
      ? agentCardHandler({ agentCardProvider: requestHandler })
      : (_request, response) => response.json({ ...about, url: address, protocolVersion: '0.3.0' }),
  )
  app.use('/shop/rpc', binding === 'JSONRPC' ? jsonRpcHandler(options) : restHandler(options))
  return agent
}

function executorFor(agent: TestAgent, reply: Reply, finished: Promise<void>): AgentExecutor {
  const says = (text: string): object => ({ messageId: crypto.randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] })
  const update = (ids: object, state: string, text: string) =>
    AgentEvent.statusUpdate(
      TaskStatusUpdateEvent.fromJSON({ ...ids, status: { state: `TASK_STATE_${state}`, message: says(text) } }),
    )
  const contexts = new Map<string, string>()
  return {
    async execute({ userMessage, taskId, contextId, task }, bus) {
      agent.messages.push(userMessage)
      contexts.set(taskId, contextId)
      const ids = { taskId, contextId }
      const text = String(userMessage.parts[0]?.content?.value)
      if (!task && !['slow', 'fail', 'ask'].includes(text)) {
        bus.publish(AgentEvent.message(Message.fromJSON({ ...says(reply(text)), contextId })))
        return
      }
      bus.publish(
        AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } })),
      )
      if (text === 'fail') return bus.publish(update(ids, 'FAILED', 'Out of stock'))
      if (text === 'ask') return bus.publish(update(ids, 'INPUT_REQUIRED', 'Which size?'))
      if (text === 'slow') await finished
      const artifact = { artifactId: 'a', parts: [{ text: `Got ${text}` }, { data: { count: 2 } }] }
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ ...ids, artifact })))
      bus.publish(update(ids, 'COMPLETED', 'Done'))
    },
    async cancelTask(taskId, bus) {
      agent.cancelled.push(taskId)
      bus.publish(update({ taskId, contextId: contexts.get(taskId) }, 'CANCELED', 'Cancelled'))
    },
  }
}
