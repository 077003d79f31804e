import { APICallError } from 'ai'
import { expect, test } from 'vitest'
import { userSettings } from '#shared/settings.ts'
import { stopClock } from '../testing/clock.ts'
import { chunk, onTheWire, says, send } from '../testing/wire.ts'
import { faultOf } from './faults.ts'
import { findModel } from './models.ts'

function faultAt(statusCode: number, body: unknown, responseHeaders = {}) {
  const responseBody = typeof body === 'string' ? body : JSON.stringify(body)
  const error = new APICallError({
    message: 'Status text',
    url: '',
    requestBodyValues: {},
    statusCode,
    responseBody,
    responseHeaders,
  })
  return faultOf(error, findModel('openai/m', userSettings.parse({})), 'sk-the-key').fault
}

const error = (message: string, rest = {}) => ({ error: { message, ...rest } })
const passedOn = (raw: unknown) =>
  error('Provider returned error', { metadata: { raw: JSON.stringify(raw), provider_name: 'Azure' } })
const gemini = (quotaId: string) =>
  error('You exceeded your current quota, please check your plan and billing details.', {
    status: 'RESOURCE_EXHAUSTED',
    details: [
      { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
      { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '41s' },
    ],
  })

test.each([
  [429, gemini('GenerateRequestsPerMinutePerProjectPerModel-FreeTier'), {}, 41_000],
  [429, [gemini('GenerateRequestsPerMinutePerProjectPerModel-FreeTier')], {}, 41_000],
  [429, passedOn(gemini('GenerateRequestsPerMinutePerProjectPerModel')), {}, 41_000],
  [429, error('Rate limit reached. Please try again in 1m2.5s. Upgrade at /settings/billing'), {}, 62_500],
  [429, error('Please try again in 250ms.'), {}, 250],
  [429, error('Please retry after 20 seconds.'), {}, 20_000],
  [429, error('Slow down'), { 'retry-after-ms': '1500', 'retry-after': '2' }, 1500],
  [402, error('Too many calls are under way'), { 'retry-after': '3' }, 3000],
  [503, '<html>Service Unavailable</html>', {}, 0],
])('the wait is found in %i %j %j', (status, body, headers, ms) => {
  stopClock()
  expect(faultAt(status, body, headers)).toMatchObject({ kind: 'busy', retryAt: Date.now() + ms })
})

test.each([
  [429, error('You exceeded your current quota.', { code: 'insufficient_quota' }), 'used up its credit'],
  [429, gemini('GenerateRequestsPerDayPerProjectPerModel-FreeTier'), 'no quota left today'],
  [429, error('Rate limit exceeded: free-models-per-day'), 'no quota left today'],
  [429, { error: 'Your team has either used all available credits or reached its monthly spending limit.' }, 'credit'],
  [402, error('Insufficient Balance'), 'used up its credit'],
  [400, error('Your credit balance is too low to access the Anthropic API.'), 'used up its credit'],
  [413, error('Request too large for model `m` on tokens per minute (TPM): Limit 8000'), 'in a minute'],
  [429, error('Request too large for m on tokens per min (TPM): Limit 30000'), 'in a minute'],
  [400, passedOn(error('This model’s maximum context length is 8192 tokens')), 'too long for openai/m.*8192'],
  [400, error(JSON.stringify(error('The model `m` has been decommissioned'))), 'has no model.*said: The model'],
  [403, error('Project does not have access to `m`', { code: 'model_not_found' }), 'has no model'],
])('%i %j is final', (status, body, words) => {
  expect(faultAt(status, body)).toMatchObject({ kind: 'refused', message: expect.stringMatching(words) })
})

test.each([
  [401, { detail: 'Unauthorized' }, true, 'Unauthorized'],
  [
    400,
    { code: 'Client specified an invalid argument', error: 'Incorrect API key provided: sk-the-key' },
    true,
    '[key]',
  ],
  [403, error('Your API key was reported as leaked.'), true, 'leaked'],
  [403, error('Your input was flagged for "violence"'), false, 'flagged'],
  [403, error('Country, region, or territory not supported'), false, 'Country'],
  [403, '<html>Blocked by the firewall</html>', false, 'Status text'],
  [401, error('Your IP is not authorized to make this request.'), false, 'Your IP'],
  [401, passedOn(error('invalid x-api-key')), false, 'Provider returned error: invalid x-api-key'],
])('whether %i %j is the key’s fault: %s', (status, body, isTheKey, words) => {
  const { cause, message, kind } = faultAt(status, body)
  expect([kind, cause?.code === 'key_refused', message]).toEqual(['refused', isTheKey, expect.stringContaining(words)])
})

const START = { type: 'message_start', message: { id: 'm', usage: { input_tokens: 9 } } }
const claude = (text: string) => [
  START,
  { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
  { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
]
const STOP = [
  { type: 'content_block_stop', index: 0 },
  { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
  { type: 'message_stop' },
]

test.each([
  [
    'anthropic',
    [...claude('Half'), { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }],
    [...claude('Whole'), ...STOP],
  ],
  ['openrouter', [chunk({ content: 'Half' }), error('Provider disconnected', { code: 502 })], says('Whole')],
  ['openai-compatible', [chunk({ content: 'Half' }), error('It went wrong', { type: 'server_error' })], says('Whole')],
  ['deepseek', [chunk({ content: 'Half' }), chunk({}, 'insufficient_system_resource')], says('Whole')],
])('an overload inside %s’s stream is tried again, and its half reply is withdrawn', async (type, broken, whole) => {
  let shownMeanwhile: unknown
  const { space, requests } = await onTheWire(
    (_, response) => {
      if (requests.length > 1) shownMeanwhile = space.service.runs.follow(run, 0).streams
      send(response, requests.length > 1 ? whole : broken)
    },
    { type },
  )
  const run = await space.start('flow')
  expect([(await space.end(run)).output, shownMeanwhile]).toEqual(['Whole', {}])
})

test('a quota that is used up is not tried again, even with retry', async () => {
  const body = error('You exceeded your current quota.', { type: 'insufficient_quota' })
  const { space, requests } = await onTheWire([{ status: 429, body }], {
    step: { retry: { attempts: 3, delay: '1ms' } },
  })
  expect([(await space.run('flow')).error, requests.length]).toEqual([expect.stringContaining('used up'), 1])
})

test('a call that others crowd out keeps its tries, and every item of a list finishes', async () => {
  let refusals = 4
  const { space } = await onTheWire(
    ({ body }, response) => {
      const isRefused = body.includes('unlucky') && refusals-- > 0
      send(response, isRefused ? { status: 429, body: error('Please try again in 5ms.') } : says('ok'))
    },
    {
      step: { instructions: 'Go {{ item }}', for_each: '["a", "unlucky", "b"]', retry: { attempts: 2, delay: '1ms' } },
    },
  )
  expect([await space.run('flow'), refusals]).toMatchObject([{ status: 'done', data: ['ok', 'ok', 'ok'] }, -1])
})
