import type { ServerResponse } from 'node:http'
import { vi } from 'vitest'
import type { JsonObject } from '#shared/value.ts'
import { type Seen, startServer } from '../connectors/http/testing/servers.ts'
import { TestWorkspace } from './workspace.ts'

// For tests of what a provider sends, to the letter. `model.ts` is for tests of what a model says.

/** The events of a stream, or a failure. */
export type Wire = object[] | { status: number; body: object | string; headers?: Record<string, string> }

export const USAGE = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 }

/** One event in OpenAI's chat format. */
export function chunk(delta: object, finish_reason: string | null = null, rest: object = {}): object {
  return { id: 'c', created: 1, model: 'm', choices: [{ index: 0, delta, finish_reason }], ...rest }
}

export function says(content: string, usage: object = USAGE): object[] {
  return [chunk({ role: 'assistant', content }), chunk({}, 'stop', { usage })]
}

export function send(response: ServerResponse, wire: Wire): void {
  if (Array.isArray(wire)) {
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(wire.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''))
    return
  }
  response.writeHead(wire.status, wire.headers)
  response.end(typeof wire.body === 'string' ? wire.body : JSON.stringify(wire.body))
}

interface Options {
  type?: string
  model?: string
  step?: object
  prices?: JsonObject
}

/** A workflow `flow` of one agent step `a`, whose provider `p` gives these replies in turn. */
export async function onTheWire(
  replies: Wire[] | ((request: Seen, response: ServerResponse) => unknown),
  { type = 'openai-compatible', model = 'm', step = {}, prices = {} }: Options = {},
): Promise<{ space: TestWorkspace; url: string; requests: Seen[] }> {
  const { url, requests } = await startServer(
    Array.isArray(replies) ? (_, response) => send(response, replies.shift() ?? []) : replies,
  )
  const space = new TestWorkspace({
    flow: { nodes: [{ id: 'a', type: 'agent', instructions: 'Go', tools: [], ...step }] },
  })
  space.settings({ model: `p/${model}`, providers: { p: { type, base_url: `${url}/v1`, prices } } })
  vi.stubEnv('STEPWELL_SECRET_P_API_KEY', 'made-up-key-0123456789')
  return { space, url, requests }
}
