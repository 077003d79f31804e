import { expect, test } from 'vitest'
import { chunk, onTheWire, says, USAGE } from '../../testing/wire.ts'
import { redactReply } from '../redaction.ts'

const toolCall = (name: string, written?: unknown) => ({
  tool_calls: [{ index: 0, id: 'call00001', type: 'function', function: { name, arguments: written } }],
})
const READ = toolCall('read_file', '{"path":"a.txt"}')
const CALLED = chunk({}, 'tool_calls', { usage: USAGE })
const detail = (rest: object) => ({
  reasoning_details: [{ type: 'reasoning.text', index: 0, format: 'anthropic-claude-v1', ...rest }],
})
const SIGNED_IN_PIECES = [
  { reasoning: 'Read ', ...detail({ text: 'Read ' }) },
  { reasoning: 'it.', ...detail({ text: 'it.' }) },
  detail({ signature: 'SIGNED' }),
]
const SIGNED = { reasoning: 'Read it.', ...detail({ text: 'Read it.', signature: 'SIGNED' }) }
const ENCRYPTED = {
  reasoning_details: [
    { type: 'reasoning.encrypted', data: 'SIGNED', id: 'call00001', format: 'google-gemini-v1', index: 0 },
  ],
}
const THINKING = { content: [{ type: 'thinking', thinking: [{ type: 'text', text: 'Read it.' }] }] }

test.each([
  ['groq', [{ reasoning: 'Read it.' }], { reasoning: 'Read it.' }],
  ['deepseek', [{ reasoning_content: 'Read it.' }], { reasoning_content: 'Read it.' }],
  ['mistral', [THINKING], THINKING],
  ['openrouter', SIGNED_IN_PIECES, SIGNED],
  ['openrouter', [ENCRYPTED], ENCRYPTED],
  ['openai-compatible', [{ reasoning: 'Read ' }, { reasoning: 'it.' }], { reasoning: 'Read it.' }],
  ['openai-compatible', [{ reasoning_content: 'Read it.' }], { reasoning_content: 'Read it.' }],
  ['openai-compatible', SIGNED_IN_PIECES, SIGNED],
  ['openai-compatible', [ENCRYPTED], ENCRYPTED],
  ['openai-compatible', [{ content: '<think>Read it.</think>' }], { content: '<think>Read it.</think>' }],
])('%s gets the reasoning %j back as it gave it', async (type, deltas, back) => {
  const first = [...deltas.map((delta) => chunk(delta)), chunk(READ), CALLED]
  const { space, requests } = await onTheWire([first, says('ok')], { type, step: { tools: ['read_file'] } })
  space.write('a.txt', 'Tea')
  expect(await space.run('flow')).toMatchObject({ error: null, output: 'ok' })
  const [turn, result] = JSON.parse(requests[1].body).messages.slice(-2)
  expect([turn, result]).toMatchObject([
    { ...back, tool_calls: [{ id: 'call00001' }] },
    { content: expect.stringContaining('Tea') },
  ])
  const namesIn = (message: object) =>
    Object.keys(message)
      .filter((name) => name.startsWith('reasoning'))
      .sort()
  expect(namesIn(turn)).toEqual(namesIn(back))
})

const response = (usage: object, ...items: object[]) => [
  { type: 'response.created', response: { id: 'r', created_at: 1, model: 'm', object: 'response', output: [] } },
  ...items.flatMap((item, output_index) => [
    { type: 'response.output_item.added', output_index, item },
    ...(item.type === 'message'
      ? [{ type: 'response.output_text.delta', item_id: 'i', output_index, content_index: 0, delta: 'ok' }]
      : []),
    { type: 'response.output_item.done', output_index, item },
  ]),
  { type: 'response.completed', response: { object: 'response', status: 'completed', output: [], usage } },
]
const MESSAGE = { type: 'message', id: 'i', role: 'assistant', status: 'completed', content: [] }
const COUNTS = { input_tokens: 1000, output_tokens: 100 }

test.each(['xai', 'azure'])('%s is told to keep nothing, and gets its encrypted reasoning back', async (type) => {
  const reasoning = { type: 'reasoning', id: 'rs', status: 'completed', summary: [], encrypted_content: 'SEALED' }
  const call = {
    type: 'function_call',
    id: 'f',
    call_id: 'c',
    status: 'completed',
    name: 'read_file',
    arguments: '{"path":"a.txt"}',
  }
  const replies = [response(COUNTS, reasoning, call), response(COUNTS, MESSAGE)]
  const { space, requests } = await onTheWire(replies, { type, step: { tools: ['read_file'] } })
  expect(await space.run('flow')).toMatchObject({ error: null, output: 'ok', usage: { input: 2000, output: 200 } })
  expect(JSON.parse(requests[1].body)).toMatchObject({
    store: false,
    input: expect.arrayContaining([expect.objectContaining({ encrypted_content: 'SEALED' })]),
  })
})

test('a secret is taken out of reasoning, wherever it is kept, unless it is signed', () => {
  const text = `It is sk-${'a1B2'.repeat(10)}`
  const part = (providerOptions) => ({ type: 'reasoning', text, providerOptions })
  const parts = [part({ asGiven: { reasoning: text, ...detail({ text }) } }), part({ anthropic: { signature: 'S' } })]
  const {
    parts: [unsigned, signed],
    reasoning,
  } = redactReply({ text: '', reasoning: text, ending: 'stop', parts })
  expect(JSON.stringify([unsigned, reasoning])).not.toContain('a1B2')
  expect(signed).toEqual(parts[1])
})

test.each([
  ['', true],
  [' ', true],
  ['[]', true],
  ['null', true],
  ['None', true],
  ['""', true],
  ['"{}"', true],
  ['{}{}', true],
  ['{"":{}}', true],
  [undefined, true],
  [{}, true],
  [[], true],
  ['[1]', false],
  ['now', false],
])('whether the arguments %j call a tool that takes none: %s', async (written, isCalled) => {
  const { space, requests } = await onTheWire([[chunk(toolCall('workflow__clock', written)), CALLED], says('ok')], {
    step: { agent: 'helper', tools: undefined },
  })
  space.write('.agents/agents/helper.md', '---\ntools: [workflows]\n---\nHelp.')
  space.workflow('clock', { nodes: [{ id: 'a', type: 'set', value: 'noon' }] })
  await space.run('flow')
  expect(JSON.parse(requests[1].body).messages.at(-1).content).toMatch(isCalled ? /^noon$/ : /one JSON object/)
})

test('arguments that come as an object, and not as text, are read and go back as text', async () => {
  const written = { path: 'é.txt' }
  const replies = [[chunk(toolCall('read_file', written)), CALLED], says('Use {"arguments": {}}.')]
  const { space, requests } = await onTheWire(replies, { step: { tools: ['read_file'] } })
  space.write('é.txt', 'Tea')
  expect(await space.run('flow')).toMatchObject({ error: null, output: 'Use {"arguments": {}}.' })
  expect(JSON.parse(requests[1].body).messages.slice(-2)).toMatchObject([
    { tool_calls: [{ function: { arguments: JSON.stringify(written) } }] },
    { content: expect.stringContaining('Tea') },
  ])
})

const withReasoning = (reasoning_tokens: number, rest = {}) => ({
  ...USAGE,
  completion_tokens_details: { reasoning_tokens },
  ...rest,
})

test.each([
  ['in the completion', withReasoning(60), 100],
  ['beside it', withReasoning(60, { total_tokens: 1160 }), 160],
  ['beside it, with no total', withReasoning(400, { total_tokens: undefined }), 500],
  ['only in the total', { ...USAGE, total_tokens: 1400 }, 400],
  [
    'nowhere, in a total that adds the cache',
    { ...USAGE, total_tokens: 1400, prompt_tokens_details: { cached_tokens: 300 } },
    100,
  ],
])('reasoning tokens that are counted %s are paid for once', async (_, usage, output) => {
  const { space } = await onTheWire([says('ok', usage)], { prices: { m: { input: 0, output: 1000 } } })
  expect((await space.run('flow')).usage).toMatchObject({ output, cost_usd: output / 1000 })
})

const CLAUDE = [
  { type: 'message_start', message: { id: 'm', usage: { input_tokens: 0, cache_creation_input_tokens: 1000 } } },
  { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
  { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'ok' } },
  { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 100 } },
  { type: 'message_stop' },
]

test.each([
  ['anthropic', 'claude-sonnet-4-5', CLAUDE, 0.00525],
  [
    'openai',
    'gpt-5.6-terra',
    response({ ...COUNTS, input_tokens_details: { cached_tokens: 0, cache_write_tokens: 1000 } }, MESSAGE),
    0.0037,
  ],
  ['xai', 'grok-code-fast-1', response(COUNTS, MESSAGE), 0.00035],
  ['groq', 'openai/gpt-oss-120b', [chunk({ content: 'ok' }), chunk({}, 'stop', { x_groq: { usage: USAGE } })], 0.00021],
  ['mistral', 'mixtral-8x7b', says('ok'), 0.00077],
])('%s’s %s has its price, cache writes included', async (type, model, reply, dollars) => {
  const { space } = await onTheWire([reply], { type, model })
  expect((await space.run('flow')).usage).toEqual({
    input: 1000,
    output: 100,
    cached: 0,
    cost_usd: expect.closeTo(dollars, 8),
  })
})

test('a price of one’s own can be higher for cache writes', async () => {
  const prices = { m: { input: 1000, output: 0, cache_write: 1250 } }
  const { space } = await onTheWire([CLAUDE], { type: 'anthropic', prices })
  expect((await space.run('flow')).usage.cost_usd).toBe(1.25)
})

test.each([
  [{ cost: 0.5, cost_details: { upstream_inference_cost: 0.5 } }, 0.5],
  [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, 5.25],
  [{}, null],
])('OpenRouter’s own word on the cost, %j, is taken', async (said, dollars) => {
  const { space } = await onTheWire([says('ok', { ...USAGE, ...said })], { type: 'openrouter', model: 'new/model' })
  expect((await space.run('flow')).usage.cost_usd).toBe(dollars)
})
