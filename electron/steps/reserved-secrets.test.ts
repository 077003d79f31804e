// biome-ignore-all lint/suspicious/noTemplateCurlyInString: .mcp.json names variables so
import { expect, test, vi } from 'vitest'
import { startServer } from '../connectors/http/testing/servers.ts'
import { closeMcpServers } from '../connectors/mcp/pool.ts'
import { setSecret } from '../workspace/secrets.ts'
import { addServer, chain } from './testing/spaces.ts'

vi.mock('@napi-rs/keyring', () => {
  throw new Error('Tests have no keychain.')
})

const heard = ({ requests }) => requests.map(({ headers }) => headers.authorization)

test.each([
  ['groq', {}, ['the-users-key']],
  ['groq', { providers: { groq: {} } }, []],
  ['groq', { helper_model: 'groq/m' }, []],
  ['openai', {}, []],
])(
  '%s_api_key, with the settings %j, gives %j, and the workspace’s own is always given',
  async (name, settings, sent) => {
    const key = `${name}_api_key`
    vi.stubEnv(`STEPWELL_SECRET_${key.toUpperCase()}`, 'the-users-key')
    const site = await startServer((_, response) => response.end('ok'))
    const call = { type: 'api_call', url: site.url, headers: { authorization: `{secrets:${key}}` } }
    const space = chain([call], 'bypass', settings)
    expect(JSON.stringify(await space.command('run', 'flow')).includes('a provider’s key')).toBe(sent.length === 0)
    expect(heard(site)).toEqual(sent)

    await setSecret({ key, workspace: space.folder }, 'the-workspaces-key', true)
    expect((await space.run('flow')).status).toBe('done')
    expect(heard(site).at(-1)).toBe(sent[0] ?? 'the-workspaces-key')
  },
)

test('a provider’s variable in .mcp.json is filled from the workspace’s own secret', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'the-users-key')
  const site = await startServer(({ headers }, response) => response.writeHead(401).end(`Bad ${headers.authorization}`))
  const space = chain([{ type: 'mcp_call', server: 'kit', tool: 'get' }], 'bypass', {
    permissions: { allow: ['mcp(kit)', 'web(*)'] },
  })
  addServer(space, { url: site.url, headers: { Authorization: '${OPENAI_API_KEY}' } })
  await setSecret({ key: 'openai_api_key', workspace: space.folder }, 'the-workspaces-key', true)
  expect((await space.run('flow')).error).toContain('Bad [secret]')
  expect(heard(site)).toEqual(['the-workspaces-key'])
  await closeMcpServers()
})
