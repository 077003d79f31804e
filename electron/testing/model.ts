import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export interface ModelRequest {
  model: string
  system: string
  /** The user's message. */
  prompt: string
  /** The first line of the prompt, which for an agent step is its instructions. */
  line: string
  /** The names of the tools on offer. */
  tools: string[]
  /** What the tools have given so far. */
  results: string[]
  body: Body
  /** Resolves when the reply is over, or the caller has hung up. */
  closed: Promise<unknown>
}

export type ModelReply =
  | string
  | { text: string; input?: number; output?: number }
  | { calls: [name: string, input: unknown][]; text?: string }
  | { status: number; headers?: Record<string, string>; message?: string }

export type Script = (request: ModelRequest) => ModelReply | Promise<ModelReply>

export interface ScriptedModel {
  url: string
  requests: ModelRequest[]
  /** May be replaced at any time. */
  script: Script
  /** The texts of each call for embeddings. */
  embedded: string[][]
  /** Gives their vectors, or fails. Each text counts as one token. */
  embed(texts: string[]): number[][] | { status: number } | Promise<never>
  close(): void
}

/** A reply that never comes. */
export const NEVER: Promise<never> = new Promise(() => undefined)

type Body = {
  model: string
  input?: string[]
  messages: { role: string; content: string }[]
  tools?: { function: { name: string } }[]
}

function send(response: http.ServerResponse, given: ModelReply): void {
  const reply = typeof given === 'string' ? { text: given } : given
  if ('status' in reply) {
    response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers })
    response.end(JSON.stringify({ error: { message: reply.message ?? 'A scripted failure' } }))
    return
  }
  const { text, input = 10, output = 5 } = 'text' in reply ? reply : { text: null }
  const calls = ('calls' in reply ? reply.calls : undefined)?.map(([name, given], index) => ({
    index,
    id: `call_${index}`,
    type: 'function',
    function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
  }))
  const chunks = [
    { choices: [{ index: 0, delta: { role: 'assistant', content: text, tool_calls: calls } }] },
    {
      choices: [{ index: 0, delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: input, completion_tokens: output },
    },
  ]
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('')}data: [DONE]\n\n`)
}

/** A model server on the loopback address that speaks OpenAI's format and says what the script tells it to. */
export async function startModel(script: Script): Promise<ScriptedModel> {
  const server = http.createServer(async (incoming, response) => {
    if (incoming.method === 'GET') return void response.writeHead(404).end()
    // A caller may be killed half-way through its request.
    const body = (await json(incoming).catch(() => undefined)) as Body | undefined
    if (!body) return
    if (body.input) {
      model.embedded.push(body.input)
      const vectors = await model.embed(body.input)
      if ('status' in vectors) return send(response, vectors)
      const data = vectors.map((embedding, index) => ({ index, embedding }))
      response.writeHead(200, { 'content-type': 'application/json' })
      return void response.end(JSON.stringify({ data, usage: { prompt_tokens: body.input.length } }))
    }
    const said = (role: string): string => body.messages.findLast((message) => message.role === role)?.content ?? ''
    // A message with a file is a list of parts, and its text comes first.
    const asked = said('user') as string | { text: string }[]
    const prompt = typeof asked === 'string' ? asked : (asked[0]?.text ?? '')
    const closed = new Promise((resolve) => response.on('close', resolve))
    const request = {
      model: body.model,
      system: said('system'),
      prompt,
      line: prompt.split('\n')[0] ?? '',
      tools: (body.tools ?? []).map((tool) => tool.function.name),
      results: body.messages.flatMap(({ role, content }) => (role === 'tool' ? content : [])),
      body,
      closed,
    }
    model.requests.push(request)
    send(response, await model.script(request))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const model: ScriptedModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: [],
    script,
    embedded: [],
    embed: (texts) => texts.map(() => [1]),
    close: () => server.close().closeAllConnections(),
  }
  return model
}
