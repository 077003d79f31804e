import { expect, test } from 'vitest'
import { onTheWire, says } from '../testing/wire.ts'
import { cutPromptFault } from './cut-prompts.ts'

const LEASE = Array.from({ length: 1500 }, (_, index) => `Clause ${index} says that the tenant pays.`).join('\n')

test('a reply to a prompt that the server cut fails the step, is paid for, and is not tried again', async () => {
  const { space, requests } = await onTheWire(
    [says('The last pages.', { prompt_tokens: 2050, completion_tokens: 9 })],
    {
      step: { retry: { attempts: 2, delay: '1ms' } },
    },
  )
  expect([await space.run('flow', { input: LEASE }), requests.length]).toMatchObject([
    { output: '', error: expect.stringContaining('cut short: p/m read 2,050 tokens'), usage: { input: 2050 } },
    1,
  ])
})

test.each([
  ['in OpenAI’s words', { prompt_tokens_details: { cached_tokens: 12_000 } }, 1.5],
  ['in Anthropic’s', { cache_read_input_tokens: 12_000, total_tokens: 12_309 }, 1.5],
  ['in DeepSeek’s', { prompt_cache_hit_tokens: 12_000 }, 1.5],
  ['as written', { cache_creation_input_tokens: 12_000, total_tokens: 12_309 }, 12.3],
])('a cache that is counted beside the prompt, %s, is read and paid for', async (_, cache, cost_usd) => {
  const { space } = await onTheWire([says('ok', { prompt_tokens: 300, completion_tokens: 9, ...cache })], {
    prices: { m: { input: 1000, cached: 100, output: 0 } },
  })
  expect(await space.run('flow', { input: LEASE })).toMatchObject({
    error: null,
    usage: { input: 12_300, output: 9, cost_usd },
  })
})

const result = (value: string) => ({
  role: 'tool',
  content: [{ type: 'tool-result', output: { type: 'text', value } }],
})

test.each([
  ['a tool’s result that was cut', result(LEASE), 4096, true],
  ['Chinese that was cut', { role: 'user', content: '租户按时支付租金。'.repeat(3000) }, 2050, true],
  ['Chinese, at a token for three signs', { role: 'user', content: '租户按时支付租金。'.repeat(3000) }, 9000, false],
  ['a token for each word', { role: 'user', content: LEASE }, 11_000, false],
  [
    'padding, which takes few tokens',
    { role: 'user', content: `a${' '.repeat(60)}${'-'.repeat(80)}\n`.repeat(900) },
    2700,
    false,
  ],
  ['a picture', { role: 'user', content: [{ type: 'file', data: 'ab1+'.repeat(50_000) }] }, 800, false],
  ['earlier reasoning', { role: 'assistant', content: [{ type: 'reasoning', text: LEASE }] }, 300, false],
  ['a count of only what was not cached', { role: 'user', content: LEASE }, 3, false],
])('%s', (_, message, read, isCut) => {
  expect(cutPromptFault('p/m', { system: '', messages: [message] }, read) !== undefined).toBe(isCut)
})
