import { LLMock } from '@copilotkit/aimock'
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { HOSTED_PROVIDERS, isProviderType } from '#shared/providers.ts'
import { TestWorkspace } from '../testing/workspace.ts'

vi.mock('@napi-rs/keyring', () => {
  throw new Error('Tests have no keychain.')
})

const KEY = 'sk-right-0123456789'
const USAGE = {
  prompt_tokens: 1000,
  completion_tokens: 100,
  input_tokens: 1000,
  output_tokens: 100,
  promptTokenCount: 1000,
  candidatesTokenCount: 100,
}
// The provider, its address on the mock, its model, the path that is called, and the published price of USAGE.
const FORMATS = [
  ['anthropic', '/v1', 'claude-sonnet-4-5', '/v1/messages', 0.0045],
  ['openai', '/v1', 'gpt-5-mini', '/v1/responses', 0.00045],
  ['google', '/v1beta', 'gemini-2.5-flash', ':streamGenerateContent', 0.00055],
  ['local', '/v1', 'gpt-5-mini', '/v1/chat/completions', null],
  ['openrouter', '/api/v1', 'openai/gpt-5-mini', '/chat/completions', 0.00045],
  ['deepseek', '/v1', 'deepseek-v3.2', '/v1/chat/completions', 0.00026312],
  ['azure', '', 'gpt-5-mini', '/v1/responses', 0.00045],
]

beforeEach(() => {
  for (const name of HOSTED_PROVIDERS.flatMap(({ variables }) => variables)) vi.stubEnv(name, undefined)
})
afterEach(() => vi.unstubAllEnvs())

async function setUp([provider, base, model], { key = KEY, step = {}, prices } = {}) {
  const mock = new LLMock({ port: 0, host: '127.0.0.1', auth: { apiKeys: [KEY] } })
  await mock.start()
  onTestFinished(() => mock.stop())
  vi.stubEnv(`STEPWELL_SECRET_${provider.toUpperCase()}_API_KEY`, key)
  const nodes = [{ id: 'a', type: 'agent', instructions: 'Count {{ 1 + 1 }} things', ...step }]
  const space = new TestWorkspace({ ask: { nodes } })
  const type = isProviderType(provider) ? provider : undefined
  space.settings({
    model: `${provider}/${model}`,
    providers: { [provider]: { type, base_url: mock.url + base, prices } },
  })
  return { mock, space, run: () => space.run('ask', { input: 'tea, tins' }) }
}

const RETRY = { retry: { attempts: 2, delay: '1ms' } }

describe.each(FORMATS)('in the format of %s', (...format) => {
  const [provider, , model, called, price] = format

  test('a reply gives text, data, tokens and a price', async () => {
    const { mock, run } = await setUp(format)
    mock.onMessage(/Count 2 things[\s\S]*tea, tins/, { content: '```json\n{"count": 2}\n```', usage: USAGE })
    expect(await run()).toMatchObject({
      status: 'done',
      data: { count: 2 },
      usage: { input: 1000, output: 100, cost_usd: price && expect.closeTo(price, 8) },
      steps: [{ models: [`${provider}/${model}`] }],
    })
    expect(mock.getRequests()).toMatchObject([{ path: expect.stringContaining(called) }])
  })

  test('a wrong key is not tried again', async () => {
    const { run } = await setUp(format, { key: 'sk-wrong', step: RETRY })
    expect(await run()).toMatchObject({ error: expect.stringContaining('refused the key'), steps: [{ attempts: 1 }] })
  })

  test('a key that the provider echoes is not kept', async () => {
    const { mock, run } = await setUp(format)
    mock.nextRequestError(401, { message: `Incorrect key: ${KEY}` })
    const receipt = await run()
    expect(receipt.error).toContain('Incorrect key: [key]')
    expect(JSON.stringify(receipt)).not.toContain(KEY)
  })

  test('half a reply is a failure', async () => {
    const { mock, run } = await setUp(format)
    mock.onMessage('Count', { content: 'word '.repeat(50) }, { chunkSize: 5, latency: 2, truncateAfterChunks: 8 })
    expect(await run()).toMatchObject({ status: 'failed', output: '', error: expect.stringContaining('broke off') })
  })

  test('a busy provider is tried again', async () => {
    const { mock, run } = await setUp(format, { step: RETRY })
    mock.onMessage('Count', { content: 'Two' }).nextRequestError(503)
    expect(await run()).toMatchObject({ output: 'Two', steps: [{ attempts: 2 }] })
  })
})

const [ANTHROPIC, , , LOCAL] = FORMATS

test('the user’s own prices come first', async () => {
  const { mock, run } = await setUp(ANTHROPIC, { prices: { 'claude-sonnet-4-5': { input: 1000, output: 10_000 } } })
  mock.onMessage('Count', { content: 'Two', usage: USAGE })
  expect((await run()).usage.cost_usd).toBe(2)
})

test.each([
  [{ content: 'Tw', finishReason: 'length' }, 'token limit'],
  [{ content: 'Tw', finishReason: 'abort' }, 'ended early'],
  [{ content: ' ' }, 'was empty'],
  [{ error: { message: 'Unknown model' }, status: 404 }, 'has no model local/gpt-5-mini'],
])('the reply %j fails the step', async (reply, words) => {
  const { mock, run } = await setUp(LOCAL)
  mock.onMessage('Count', reply)
  expect((await run()).error).toContain(words)
})

test.each([
  ['No model is set', {}, { model: undefined }],
  ['or set ANTHROPIC_API_KEY', { key: '' }, {}],
  ['Did you mean "anthropic"?', { step: { model: 'antropic/x' } }, {}],
])('before any request: %s', async (words, options, settings) => {
  const { mock, space, run } = await setUp(ANTHROPIC, options)
  space.settings(settings)
  expect((await run()).error).toContain(words)
  expect(mock.getRequests()).toEqual([])
})

test.each([
  ['**Yes**, it does.', { status: 'done', output: 'taken' }],
  ['NO', { status: 'done', output: '' }],
  ['Nobody knows', { status: 'failed', error: expect.stringContaining('neither yes nor no') }],
])('an "if" link answered with %j', async (content, result) => {
  const { mock, space, run } = await setUp(LOCAL)
  space.workflow('ask', {
    nodes: [
      { id: 'a', type: 'inclusive' },
      { id: 'b', type: 'set', value: 'taken' },
    ],
    edges: [{ from: 'a', to: 'b', if: 'It names a drink' }],
  })
  mock.onMessage(/It names a drink[\s\S]*tea, tins/, { content })
  expect(await run()).toMatchObject(result)
})
