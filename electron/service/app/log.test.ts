import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { Mask } from '../../connectors/masking.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { setSecret } from '../../workspace/secrets.ts'
import { logError, logFile } from './log.ts'

const logged = () => fs.readFileSync(logFile(), 'utf8')

test('the log has an error’s stack and cause, and no secret from anywhere', async () => {
  new TestWorkspace()
  const secrets = ['from a variable', 'provider/key+one', 'typed in the window', 'a-renewed-token']
  vi.stubEnv('STEPWELL_SECRET_SHOP', secrets[0])
  vi.stubEnv('OPENAI_API_KEY', secrets[1])
  await setSecret({ key: 'typed' }, secrets[2], true)
  new Mask().addHeader(`Bearer ${secrets[3]}`)
  const spellings = secrets.flatMap((secret) => [secret, encodeURIComponent(secret), btoa(secret)])
  const unknown = `sk-${'a1'.repeat(15)}`
  const cause = new Error(`Refused ${[...spellings, unknown].join(', ')}.`)
  logError('Testing', Object.assign(new Error('It broke', { cause }), { request: 'a private prompt' }))

  expect(logged()).toMatch(/Testing: Error: It broke\n {4}at .*log\.test\.ts.*Caused by: Error: Refused \[secret\]/s)
  expect([...spellings, unknown, 'private prompt'].filter((text) => logged().includes(text))).toEqual([])
})

test('the log tells a repeated error once, and never grows past two files', () => {
  new TestWorkspace()
  for (const _ of [1, 2, 3]) logError('Again', 'the same\n2030-01-01 another')
  expect(logged().match(/^\S/gm)).toHaveLength(1)
  for (let count = 0; count < 400; count++) logError(`Error ${count}`, 'word '.repeat(2000))
  const folder = path.dirname(logFile())
  expect(fs.readdirSync(folder).map((name) => fs.statSync(path.join(folder, name)).size < 1_100_000)).toEqual([
    true,
    true,
  ])
  expect(logged()).toContain('Error 399')
})
