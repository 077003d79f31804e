import { createCanvas } from '@napi-rs/canvas'
import { expect, test } from 'vitest'
import { inLine } from '../../testing/flows.ts'
import { onTheWire, says, send } from '../../testing/wire.ts'

const DONE = { done: true, done_reason: 'stop', prompt_eval_count: 30_000, eval_count: 5 }
const OK = [{ message: { content: 'ok' } }, DONE]

/** Plays Ollama's own API. `chats` gives the bodies that `/api/chat` was sent. */
async function ollama(replies: unknown[], { loaded = [], ...options } = {}) {
  const { space, url, requests } = await onTheWire(
    ({ url }, response) => {
      const reply =
        { '/api/ps': [{ models: loaded }], '/api/tags': [{ models: [] }], '/api/version': [{ version: '0.24.0' }] }[
          url
        ] ?? replies.shift()
      if (Array.isArray(reply)) response.end(reply.map((line) => `${JSON.stringify(line)}\n`).join(''))
      else send(response, reply)
    },
    { type: 'ollama', ...options },
  )
  const chats = () => requests.filter(({ url }) => url === '/api/chat').map(({ body }) => JSON.parse(body))
  return { space, url, chats }
}

test.each([
  ['a short prompt', 'Tea', [], 16_384],
  ['a long prompt', 'word '.repeat(16_000), [], 65_536],
  ['a table of numbers', '1234,'.repeat(8000), [], 65_536],
  ['a model that is loaded with more', 'Tea', [{ name: 'm:latest', context_length: 40_000 }], 40_000],
  ['another model', 'Tea', [{ name: 'other', context_length: 40_000 }], 16_384],
])('the context is sized for %s, and nothing may be dropped', async (_, input, loaded, num_ctx) => {
  const { space, chats } = await ollama([OK], { loaded })
  expect(await space.run('flow', { input })).toMatchObject({ output: 'ok', usage: { input: 30_000, output: 5 } })
  expect(chats()).toMatchObject([{ model: 'm', truncate: false, shift: false, options: { num_ctx } }])
})

test('a prompt of more tokens than it seemed gets a larger context, and one that fits none fails', async () => {
  const tooLong = { status: 400, body: { error: 'the input length exceeds the context length' } }
  const { space, chats } = await ollama([tooLong, tooLong])
  expect((await space.run('flow', { input: 'x'.repeat(60_000) })).error).toContain('The prompt is too long for p/m')
  expect(chats().map(({ options }) => options.num_ctx)).toEqual([32_768, 131_072])
})

test('a tool turn goes back with its thinking, and with the agent’s limits', async () => {
  const tool_calls = [{ id: 'c', function: { name: 'read_file', arguments: { path: 'a.txt' } } }]
  const first = [{ message: { thinking: 'Read it.' } }, { message: { tool_calls } }, DONE]
  const { space, chats } = await ollama([first, OK], { step: { agent: 'brief', tools: ['read_file'] } })
  space.write('.agents/agents/brief.md', '---\nmax_tokens: 50\ntemperature: 0.5\n---\nBe brief.')
  space.write('a.txt', 'Tea')
  expect(await space.run('flow')).toMatchObject({ error: null, output: 'ok' })
  const { messages, options, tools } = chats()[1]
  expect([options, tools, messages.slice(-2)]).toMatchObject([
    { num_predict: 50, temperature: 0.5, num_ctx: 4096 },
    [{ function: { name: 'read_file' } }],
    [
      { thinking: 'Read it.', tool_calls },
      { role: 'tool', tool_name: 'read_file', content: expect.stringContaining('Tea') },
    ],
  ])
})

test.each([
  [[{ message: { content: 'Ha' } }, { error: 'the runner has stopped' }], 'broke off: the runner has stopped'],
  [[{ message: { content: 'Ha' } }], 'broke off'],
  [[{ message: { content: 'Ha' }, ...DONE, done_reason: 'length' }], 'token limit'],
  [{ status: 404, body: { error: "model 'm' not found" } }, 'has no model p/m'],
])('%j fails the step', async (reply, words) => {
  const { space } = await ollama([reply])
  expect((await space.run('flow')).error).toContain(words)
})

test('a connection that is lost half-way fails the step', async () => {
  const { space } = await onTheWire(
    ({ url }, response) =>
      url === '/api/ps'
        ? response.end('{}')
        : response.write('{"message":{"content":"Ha"}}\n', () => response.destroy()),
    { type: 'ollama' },
  )
  expect((await space.run('flow')).error).toContain('broke off')
})

test('a server in OpenAI’s format that is called ollama gets Ollama’s own API only if it has it', async () => {
  const real = await ollama([OK])
  real.space.settings({
    model: 'ollama/m',
    providers: { ollama: { type: 'openai-compatible', base_url: `${real.url}/v1` } },
  })
  expect([(await real.space.run('flow')).output, real.chats().length]).toEqual(['ok', 1])

  const proxy = await onTheWire(({ url }, response) =>
    send(response, url === '/v1/chat/completions' ? says('ok') : { status: 404, body: '' }),
  )
  proxy.space.settings({ model: 'ollama/m', providers: { ollama: { base_url: `${proxy.url}/v1` } } })
  expect((await proxy.space.run('flow')).output).toBe('ok')
})

test.each([
  [['completion', 'vision'], null, 1],
  [['completion'], expect.stringContaining('did not take the picture a.png'), 0],
])('a picture goes to a model that has %j only if it can see', async (capabilities, error, calls) => {
  const { space, chats } = await ollama([[{ capabilities }], OK])
  const ask = { id: 'ask', type: 'agent', instructions: 'Look.' }
  space.workflow('f', inLine({ id: 'read', type: 'read_file', path: 'a.png' }, ask))
  space.write('a.png', createCanvas(8, 8).toBuffer('image/png'))
  expect((await space.run('f')).error).toEqual(error)
  expect(chats().filter(({ messages }) => messages.at(-1).images.length === 1)).toHaveLength(calls)
})

test('a server that has only OpenAI’s format, where Ollama is expected, is called in that', async () => {
  const { space } = await onTheWire(
    ({ url }, response) => send(response, url === '/v1/chat/completions' ? says('ok') : { status: 404, body: '' }),
    { type: 'ollama' },
  )
  expect(await space.run('flow')).toMatchObject({ error: null, output: 'ok' })
})

test('a reply that cannot be read is ended, and not left to run on', async () => {
  const closed = Promise.withResolvers()
  const { space } = await onTheWire(
    ({ url }, response) =>
      url === '/api/ps' ? response.end('{}') : response.on('close', closed.resolve).write('<p>\n'),
    { type: 'ollama' },
  )
  expect((await space.run('flow')).error).toContain('broke off')
  await closed.promise
})
