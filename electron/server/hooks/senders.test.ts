import { expect, test } from 'vitest'
import { ECHO } from '../../service/triggers/testing/trigger-workspace.ts'
import { signed, startHooks, webhook } from '../testing/hooks.ts'

test('a signed delivery with no id starts one run, whatever is added to its signature', async () => {
  const { space, post } = await startHooks(webhook('slack'), ECHO)
  const time = String(Math.floor(Date.now() / 1000))
  const send = (body, more = '') =>
    post(body, {
      'content-type': 'application/json',
      'x-slack-request-timestamp': time,
      'x-slack-signature': `v0=${signed(`v0:${time}:${body}`)}${more}`,
    })
  const answers = [await send('{"a":1}'), await send('{"a":1}', ' more'), await send('{"a":2}')]
  expect(answers.map(({ status }) => status)).toEqual([202, 202, 202])
  expect(space.runs.map(({ input }) => input)).toEqual(['{"a":1}', '{"a":2}'])
})
