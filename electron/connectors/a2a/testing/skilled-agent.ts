import { AgentCard, Message } from '@a2a-js/sdk'
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server'
import { jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express'
import express from 'express'
import type { Json, JsonObject } from '#shared/value.ts'
import { listen } from '../../http/testing/servers.ts'

export interface SkilledAgent {
  url: string
  /** `+skill` as each call begins, and `-skill` as it ends. */
  log: string[]
  /** The latest payload of each skill. */
  payloads: Record<string, JsonObject>
  mostAtOnce: number
  /** What its card publishes. */
  workflows: Json[]
  close(): void
}

/** The SDK's own server, with a function for each skill. A skill that gives text replies with a text part. */
export async function startSkilledAgent(
  skills: Record<string, (payload: JsonObject) => Json | Promise<Json>>,
): Promise<SkilledAgent> {
  const app = express()
  const { url, close } = await listen(app)
  const agent: SkilledAgent = { url, close, log: [], payloads: {}, mostAtOnce: 0, workflows: [] }
  const card = {
    name: 'Specialist',
    description: '',
    version: '1',
    capabilities: {},
    skills: Object.keys(skills).map((id) => ({ id, name: id, tags: [] })),
    supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  }
  let underWay = 0
  const requestHandler = new DefaultRequestHandler(AgentCard.fromJSON(card), new InMemoryTaskStore(), {
    async execute({ userMessage: { metadata, parts }, contextId }, bus) {
      const [skill, payload] = [String(metadata?.skill), parts[0]?.content?.value]
      agent.payloads[skill] = payload
      agent.log.push(`+${skill}`)
      agent.mostAtOnce = Math.max(agent.mostAtOnce, ++underWay)
      try {
        const result = await skills[skill]?.(payload)
        const part = typeof result === 'string' ? { text: result } : { data: result }
        const reply = { messageId: crypto.randomUUID(), role: 'ROLE_AGENT', contextId, parts: [part] }
        bus.publish(AgentEvent.message(Message.fromJSON(reply)))
      } finally {
        underWay -= 1
        agent.log.push(`-${skill}`)
      }
    },
    cancelTask: async () => undefined,
  })
  app.get('/.well-known/agent-card.json', (_request, response) =>
    response.json({ ...card, workflows: agent.workflows }),
  )
  app.use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
  return agent
}
