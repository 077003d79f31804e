import { once } from 'node:events'
import http from 'node:http'
import { json } from 'node:stream/consumers'

/** A model server that writes the first half of each reply, and the rest once the test lets it. */
export class HeldModel {
  requests = []
  hangUps = 0
  halves = ['Tea sales are up', ', and tins are low.']
  url = ''
  finishReplies: () => void
  #released: Promise<void>
  #server = http.createServer((request, response) => this.answer(request, response))

  static async start(): Promise<HeldModel> {
    const model = new HeldModel()
    await once(model.#server.listen(0, '127.0.0.1'), 'listening')
    model.url = `http://127.0.0.1:${model.#server.address().port}/v1`
    return model
  }

  [Symbol.dispose](): void {
    this.#server.close().closeAllConnections()
  }

  constructor() {
    this.#released = new Promise((resolve) => {
      this.finishReplies = resolve
    })
  }

  get settings() {
    return {
      model: 'local/test',
      providers: {
        local: { type: 'openai-compatible', base_url: this.url, prices: { test: { input: 1, output: 10 } } },
      },
    }
  }

  async answer(request, response) {
    this.requests.push({ headers: request.headers, body: await json(request) })
    response.on('close', () => {
      if (!response.writableEnded) this.hangUps += 1
    })
    const send = (choice, rest = {}) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }], ...rest })}\n\n`)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    send({ delta: { role: 'assistant', content: this.halves[0] } })
    await this.#released
    send(
      { delta: { content: this.halves[1] }, finish_reason: 'stop' },
      { usage: { prompt_tokens: 1200, completion_tokens: 80 } },
    )
    response.end('data: [DONE]\n\n')
  }
}
