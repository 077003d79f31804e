import { afterEach, expect, test, vi } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'
import { findKey } from './keys.ts'

vi.mock('@napi-rs/keyring', () => {
  throw new Error('Tests have no keychain.')
})
afterEach(() => vi.unstubAllEnvs())

test('a provider’s usual variable is not used for another’s server that speaks its format', async () => {
  const base_url = 'http://127.0.0.1:1/v1'
  new TestWorkspace().settings({
    providers: { openai: { base_url }, second: { type: 'openai' }, cheap: { type: 'openai', base_url } },
  })
  vi.stubEnv('OPENAI_API_KEY', 'usual')
  const keyOf = async (provider) => (await findKey(provider, 'openai'))?.key
  expect(await Promise.all(['openai', 'second', 'cheap'].map(keyOf))).toEqual(['usual', 'usual', undefined])
  vi.stubEnv('STEPWELL_SECRET_CHEAP_API_KEY', 'its own')
  expect(await keyOf('cheap')).toBe('its own')
})
