import { vi } from 'vitest'
import type { Json, JsonObject } from '#shared/value.ts'
import { type Seen, startServer } from '../../connectors/http/testing/servers.ts'
import { chain } from './spaces.ts'

export const TOKEN = '123456:token-55aa77cc'

export type Asked = Seen & { path: string; query: Record<string, string>; json: JsonObject }

/** A reply that is not plain JSON with status 200. */
export class Raw {
  readonly parts: [status: number, body: string | Buffer, headers?: Record<string, string>]

  constructor(...parts: Raw['parts']) {
    this.parts = parts
  }
}

/** A ready-made app whose server is on loopback. `act` runs one of its actions, after any steps `before`. */
export async function fakeApp(app: string, answer: (asked: Asked) => Json | Raw) {
  const asked: Asked[] = []
  const { url } = await startServer((seen, response) => {
    const { pathname, searchParams } = new URL(seen.url, 'http://127.0.0.1')
    const json = seen.headers['content-type'] === 'application/json' ? JSON.parse(seen.body) : {}
    const request = { ...seen, path: decodeURIComponent(pathname), query: Object.fromEntries(searchParams), json }
    asked.push(request)
    const reply = answer(request)
    const [status, body, headers] = reply instanceof Raw ? reply.parts : [200, JSON.stringify(reply)]
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(body)
  })
  vi.stubEnv('STEPWELL_SECRET_TOKEN', TOKEN)
  const space = chain([])
  const auth = { type: 'bearer', token: '{secrets:token}' }
  space.write('.agents/connections/c.yaml', JSON.stringify({ app, base_url: url, auth }))

  async function act(operation: string, args: JsonObject = {}, { before, trial, ...more }: JsonObject = {}) {
    const step = { id: 'act', type: 'action', connection: 'c', operation, arguments: args, ...more }
    const first = before && { id: 'before', ...(before as JsonObject) }
    const edges = first ? [{ from: 'before', to: 'act' }] : []
    space.workflow('flow', { mode: 'bypass', nodes: [first ?? [], step].flat(), edges })
    const receipt = await space.run('flow', trial ? { trial: true } : {})
    return { ...receipt, error: receipt.steps.at(-1)?.error }
  }
  return { url, asked, space, act }
}
