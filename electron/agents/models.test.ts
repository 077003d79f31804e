import { afterEach, expect, test, vi } from 'vitest'
import { HOSTED_PROVIDERS } from '#shared/providers.ts'
import { userSettings } from '#shared/settings.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { readSettings } from '../workspace/settings.ts'
import { accessTo, findModel } from './models.ts'
import { patientFetch } from './patient-fetch.ts'

vi.mock('@napi-rs/keyring', () => {
  throw new Error('Tests have no keychain.')
})
// These are the providers' real addresses, so nothing goes out.
vi.mock('./patient-fetch.ts', () => ({ patientFetch: vi.fn(async () => new Response('', { status: 400 })) }))

afterEach(() => {
  vi.unstubAllEnvs()
  vi.mocked(patientFetch).mockClear()
})

const PLAIN = 'openai-compatible'

test.each([
  ['local', { base_url: 'http://127.0.0.1:11434/v1' }, 'ollama'],
  ['ollama', { type: PLAIN, base_url: 'http://gpu:11434/v1/' }, 'ollama'],
  ['groq', { base_url: 'https://api.groq.com/openai/v1' }, 'groq'],
  ['router', { type: PLAIN, base_url: 'https://openrouter.ai/api/v1' }, 'openrouter'],
  ['deepseek', { base_url: 'https://api.deepseek.com' }, 'deepseek'],
  ['work', { base_url: 'https://shop.openai.azure.com/openai/v1/' }, 'azure'],
  ['mistral', { base_url: 'http://127.0.0.1:8080/v1' }, PLAIN],
  ['groq', { base_url: 'https://api.groq.com.example/openai/v1' }, PLAIN],
  ['groq', { type: 'groq', base_url: 'https://gateway.example/v1' }, 'groq'],
  ['groq', { prices: {} }, 'groq'],
  ['anthropic', { base_url: 'https://gateway.example/v1' }, 'anthropic'],
  ['openai', { type: PLAIN, base_url: 'https://api.openai.com/v1' }, PLAIN],
])('the provider %s with %j is of type %s', (name, entry, type) => {
  expect(findModel(`${name}/m`, userSettings.parse({ providers: { [name]: entry } })).type).toBe(type)
})

test('a server of one’s own that is called mistral needs no key, and is not sent Mistral’s', async () => {
  new TestWorkspace().settings({ providers: { mistral: { base_url: 'http://127.0.0.1:8080/v1' } } })
  vi.stubEnv('MISTRAL_API_KEY', 'for-mistral')
  expect(await accessTo(findModel('mistral/m', readSettings()))).toMatchObject({ key: undefined })
})

const ask = (model: string) =>
  new TestWorkspace({ flow: { nodes: [{ id: 'a', type: 'agent', instructions: 'Go', model }] } })
const hostsCalled = () => vi.mocked(patientFetch).mock.calls.map(([address]) => new URL(address).host)

test.each(HOSTED_PROVIDERS.filter(({ ownAddress }) => !ownAddress))(
  'no variable says where the key of $label goes',
  async ({ type }) => {
    vi.stubEnv(`${type.toUpperCase()}_BASE_URL`, 'https://elsewhere.example/v1')
    vi.stubEnv(`STEPWELL_SECRET_${type.toUpperCase()}_API_KEY`, 'pasted')
    await ask(`${type}/m`).run('flow')
    expect(hostsCalled()).toEqual([expect.not.stringContaining('elsewhere')])
  },
)

test.each(['anthropic', 'openai'])(
  'a key that is set beside another address for %s goes nowhere until the settings say',
  async (type) => {
    const [key, address] = ['API_KEY', 'BASE_URL'].map((name) => `${type.toUpperCase()}_${name}`)
    vi.stubEnv(key, 'for-the-gateway')
    vi.stubEnv(address, 'https://gateway.example/v1')
    const space = ask(`${type}/m`)
    expect([(await space.run('flow')).error, hostsCalled()]).toEqual([expect.stringContaining(`${address} is set`), []])

    space.settings({ providers: { [type]: { base_url: 'https://gateway.example/v1' } } })
    await space.run('flow')
    space.settings({ providers: {} })
    vi.stubEnv(address, `https://api.${type}.com`)
    await space.run('flow')
    expect(hostsCalled()).toEqual(['gateway.example', `api.${type}.com`])
  },
)
