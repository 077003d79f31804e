import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

export const RIGHT_KEY = 'the-right-key'

/** None of these exists. The newest that can be asked is closed to new keys, which leaves `heron-8`. */
const MODELS = [
  ['heron-9-embedding', '2031-06-01'],
  ['heron-9-preview', '2031-05-01'],
  ['heron-9', '2031-04-01'],
  ['heron-8', '2030-12-01'],
  ['heron-2', '2027-01-01'],
]

/** A provider of some years from now on the loopback address, in OpenAI's chat format. */
export class FutureProvider {
  readonly requests: { url: string; key: string | undefined; model?: string }[] = []
  /** What it says to a step's request. */
  reply: (body: { messages: { content: string }[] }) => string = () => 'Tea sales are up.'
  /** A step's reply stops half-way until this resolves. */
  pause: Promise<unknown> = Promise.resolve()
  url = ''
  readonly #server = http.createServer((request, response) => void this.#answer(request, response))

  static async start(): Promise<FutureProvider> {
    const provider = new FutureProvider()
    await once(provider.#server.listen(0, '127.0.0.1'), 'listening')
    provider.url = `http://127.0.0.1:${(provider.#server.address() as AddressInfo).port}/v1`
    return provider
  }

  /** Settings in which it stands for Groq, with no model chosen. */
  get settings(): { providers: { groq: { type: string; base_url: string } } } {
    return { providers: { groq: { type: 'groq', base_url: this.url } } }
  }

  /** The models that were called, in order. */
  get called(): string[] {
    return this.requests.flatMap(({ model }) => model ?? [])
  }

  [Symbol.dispose](): void {
    this.#server.close().closeAllConnections()
  }

  async #answer(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const body = JSON.parse((await text(request)) || '{}')
    const key = request.headers.authorization?.replace('Bearer ', '')
    this.requests.push({ url: request.url ?? '', key, model: body.model })
    const send = (status: number, reply: object): void =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply))
    const refuse = (status: number, code: string, message: string): void =>
      send(status, { error: { message, code, type: 'invalid_request_error' } })
    if (key !== RIGHT_KEY) return refuse(401, 'invalid_api_key', `Invalid API Key ${key}`)
    if (request.method === 'GET')
      return send(200, { data: MODELS.map(([id, day = '']) => ({ id, created: Date.parse(day) / 1000 })) })
    if (body.model !== 'heron-8') return refuse(404, 'model_not_found', `The model ${body.model} does not exist.`)

    const event = (choice: object, rest?: object): string =>
      `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }], ...rest })}\n\n`
    const isTest = body.max_tokens === 16
    const said = isTest ? 'OK' : this.reply(body)
    const half = Math.ceil(said.length / 2)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.write(event({ delta: { content: said.slice(0, half) } }))
    if (!isTest) await this.pause
    const usage = { prompt_tokens: Math.ceil(JSON.stringify(body).length / 4), completion_tokens: 5 }
    response.end(event({ delta: { content: said.slice(half) }, finish_reason: 'stop' }, { usage, x_groq: { usage } }))
  }
}
