import { OAuth2Server } from 'oauth2-mock-server'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { resolveToLoopback, startServer } from '../connectors/http/testing/servers.ts'
import { everythingOverStdio } from '../connectors/mcp/testing/servers.ts'
import { WorkspaceCheck } from '../service/workflows/checking.ts'
import { removeSecret, setSecret } from '../workspace/secrets.ts'
import { addServer, chain, stored } from './testing/spaces.ts'

// A machine with no keychain, so that the real one is never asked.
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry() {
    throw new Error('No keychain')
  },
}))
afterEach(() => void vi.unstubAllEnvs())

const SECRET = 'hunter2/é&"kept"'
const SPELLINGS = /hunter2|aHVudGVy/

const echo = (status = 200) =>
  startServer((request, response) => response.writeHead(status).end(JSON.stringify(request)))

async function hold(name, value) {
  await setSecret(name, value, true)
  onTestFinished(async () => void (await removeSecret(name)))
}

/** The journal is read too, since the database may hold it packed. */
function allKept(space, receipt) {
  const tasks = receipt.tasks.map(({ id }) => space.service.tasks.get(id))
  return JSON.stringify([receipt, tasks, space.service.runs.follow(receipt.run, 0)]) + stored(space)
}

test.each([200, 500])('a secret is sent, and its echo with status %i is never kept', async (status) => {
  vi.stubEnv('STEPWELL_SECRET_SHOP_KEY', SECRET)
  const site = await echo(status)
  const space = chain([
    {
      type: 'api_call',
      method: 'POST',
      url: `${site.url}/{{ input }}/{secrets:shop-key}`,
      json: { keys: ['{{ input }} {secrets:shop.key}'] },
      auth: { type: 'basic', username: 'me', password: '{secrets:shop_key}' },
    },
    { type: 'human_task', instructions: 'Is {{ incoming.text }} right?' },
  ])
  const receipt = await space.run('flow', { input: 'é' })
  expect(site.requests).toMatchObject([
    {
      url: `/%C3%A9/${encodeURIComponent(SECRET)}`,
      body: JSON.stringify({ keys: [`é ${SECRET}`] }),
      headers: { authorization: `Basic ${Buffer.from(`me:${SECRET}`).toString('base64')}` },
    },
  ])
  expect(receipt.error ?? receipt.tasks[0].title).toContain('/%C3%A9/[secret]')
  expect(allKept(space, receipt)).not.toMatch(SPELLINGS)
  expect(allKept(space, receipt)).not.toContain(site.requests[0].headers.authorization.slice(6))
})

test.each([
  ['{{ input }}', '{secrets:key}'],
  ['{{ input }}{{ "key}" }}', '{secrets:'],
  ['{secrets:{{ input }}}', 'key'],
  ['{{ input }}secrets:key}', '{'],
  [undefined, '{secrets:key}'],
])('the body %s with the input %s is only text', async (body, input) => {
  vi.stubEnv('STEPWELL_SECRET_KEY', 'hunter2-kept')
  const site = await echo()
  const step = { type: 'api_call', method: 'POST', url: site.url, body, headers: { key: '{secrets:key}' } }
  await chain([step]).run('flow', { input })
  expect(site.requests).toMatchObject([{ body: '{secrets:key}', headers: { key: 'hunter2-kept' } }])
})

test('each item gets the secret in its own place, after a restart too', async () => {
  vi.stubEnv('STEPWELL_SECRET_KEY', 'hunter2-kept')
  const site = await echo()
  const each = { for_each: '["a", "{secrets:" + "key}"]', headers: { key: '{{ item }} {secrets:key}' } }
  const space = chain([{ type: 'api_call', url: site.url, ...each }], 'ask')
  const { tasks } = await space.run('flow')
  space.quit()
  for (const task of tasks) await space.answer(task, 'approve')
  expect(site.requests.map(({ headers }) => headers.key)).toEqual(['a hunter2-kept', '{secrets:key} hunter2-kept'])
})

test('an OAuth2 token is fetched, used and never kept', async () => {
  vi.stubEnv('STEPWELL_SECRET_KEY', SECRET)
  const issuer = new OAuth2Server()
  await issuer.issuer.keys.generate('ES256')
  await issuer.start(0, '127.0.0.1')
  onTestFinished(() => issuer.stop())
  const site = await echo()
  const token_url = `http://127.0.0.1:${issuer.address().port}/token`
  const auth = { type: 'oauth2', token_url, client_id: 'me', client_secret: '{secrets:key}' }
  const space = chain([{ type: 'api_call', url: site.url, auth }])
  const receipt = await space.run('flow')
  expect(receipt.output).toContain('Bearer [secret]')
  expect(allKept(space, receipt)).not.toContain(site.requests[0].headers.authorization.slice(7))
})

test('an MCP server gets secrets in its environment and arguments, and shows neither', async () => {
  vi.stubEnv('STEPWELL_SECRET_ONE', 'hunter2-one')
  vi.stubEnv('STEPWELL_SECRET_TWO', 'hunter2-two')
  const space = chain(
    [
      { type: 'mcp_call', server: 'kit', tool: 'echo', arguments: { message: '{secrets:one}' } },
      { type: 'mcp_call', server: 'kit', tool: 'get-env' },
    ],
    'ask',
    { permissions: { allow: ['mcp(kit:get-env)'] } },
  )
  addServer(space, everythingOverStdio({ KEY: '{secrets:two}' }))
  const waiting = await space.run('flow')
  expect(allKept(space, waiting)).not.toMatch(SPELLINGS)
  const receipt = await space.answer(waiting.tasks[0], 'approve')
  expect([receipt.steps[0].output, receipt.data.KEY]).toEqual(['Echo: [secret]', '[secret]'])
  expect(allKept(space, receipt)).not.toMatch(SPELLINGS)
})

test('a missing secret fails the step before any request', async () => {
  const site = await echo()
  const { error } = await chain([{ type: 'api_call', url: `${site.url}/{secrets:gone}` }]).run('flow')
  expect([error, site.requests]).toEqual([expect.stringContaining('stepwell secret set gone'), []])
})

test.each(['OpenAI-API.key', 'smtp'])('a workspace cannot name %s, in a step or in .mcp.json', async (key) => {
  vi.stubEnv('STEPWELL_SECRET_OPENAI_API_KEY', SECRET)
  vi.stubEnv('STEPWELL_SECRET_SMTP', SECRET)
  const site = await echo()
  const email = { work: { host: '127.0.0.1', user: 'me', password: '{secrets:smtp}' } }
  const space = chain([{ type: 'mcp_call', server: 'kit', tool: 'echo' }], 'bypass', { email })
  addServer(space, { url: site.url, headers: { key: `{secrets:${key}}` } })
  expect([(await space.run('flow')).error, site.requests]).toEqual([expect.stringContaining('cannot use'), []])
  space.workflow('flow', { nodes: [{ id: 'a', type: 'api_call', url: `${site.url}/{secrets:${key}}` }] })
  const { problems } = await new WorkspaceCheck(space.folder).one({ name: 'flow' })
  expect(problems).toMatchObject([{ severity: 'error', message: expect.stringContaining('cannot use') }])
})

test('the user’s own secret needs a yes once for each host, whatever the mode', async () => {
  resolveToLoopback()
  const site = await echo()
  const space = chain([{ type: 'api_call', url: '{{ input }}', headers: { key: '{secrets:mine}' } }])
  await hold({ key: 'mine' }, 'the-users')
  const runAt = (host) => space.run('flow', { input: `http://${host}:${site.port}` })

  const { tasks } = await runAt('one.test')
  expect([tasks[0].title, site.requests]).toEqual(['Send your secret "mine" to one.test?', []])
  await space.answer(tasks[0], 'approve')
  expect((await runAt('one.test')).status).toBe('done')
  expect((await space.answer((await runAt('two.test')).tasks[0], 'reject')).status).toBe('failed')
  space.settings({ mode: 'dont-ask', permissions: { allow: ['web'] } })
  expect((await runAt('two.test')).error).toContain('needs a yes the first time')

  await hold({ key: 'mine', workspace: space.folder }, 'the-workspaces')
  await runAt('two.test')
  vi.stubEnv('STEPWELL_SECRET_MINE', 'the-environments')
  await runAt('two.test')
  const sent = site.requests.map(({ headers }) => headers.key)
  expect(sent).toEqual(['the-users', 'the-users', 'the-workspaces', 'the-environments'])
})

test('with no keychain a secret is not taken, and not written', async () => {
  const space = chain([])
  expect(await setSecret({ key: 'mine' }, SECRET)).toBe(false)
  expect(stored(space)).not.toMatch(/hunter2|mine/)
})
