// biome-ignore-all lint/suspicious/noTemplateCurlyInString: .mcp.json names variables so
import { afterEach, expect, test, vi } from 'vitest'
import { startServer } from '../connectors/http/testing/servers.ts'
import { closeMcpServers } from '../connectors/mcp/pool.ts'
import { everythingOverStdio } from '../connectors/mcp/testing/servers.ts'
import { listServers } from '../service/app/probes.ts'
import { addServer, chain, stored } from './testing/spaces.ts'

// A machine with no keychain, so that the real one is never asked.
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry() {
    throw new Error('No keychain')
  },
}))
afterEach(async () => {
  vi.unstubAllEnvs()
  await closeMcpServers()
})

function calling(server, mode = 'bypass') {
  const space = chain([{ type: 'mcp_call', server: 'kit', tool: 'get-env' }], mode, {
    permissions: { allow: ['mcp(kit)', 'web(*)'] },
  })
  addServer(space, server)
  return space
}

const refusing = () =>
  startServer(({ headers }, response) => response.writeHead(401).end(`Bad ${headers.authorization}`))

test('a variable reaches a command after one yes, and only what is secret is hidden', async () => {
  vi.stubEnv('CRM_TOKEN', 'hunter2-kept')
  vi.stubEnv('CRM_PROJECT', 'northwind {secrets:x} ${CRM_TOKEN}')
  vi.stubEnv('CRM_URL', 'postgres://me:hunter2-other@db/shop')
  vi.stubEnv('CRM_EMPTY', '')
  const env = {
    A: '${CRM_TOKEN}',
    B: '${CRM_PROJECT:-none}',
    C: '${CRM_URL}',
    D: '${CRM_EMPTY:-eu}${CRM_NONE:-1}${CRM_EMPTY}',
    E: '${HOME}/docs',
  }
  const space = calling(everythingOverStdio(env))
  let receipt = await space.run('flow')
  for (const name of ['CRM_TOKEN', 'CRM_PROJECT', 'CRM_URL']) {
    expect(receipt.tasks[0]).toMatchObject({
      title: `Send your variable "${name}" to the server kit?`,
      details: [{ text: expect.stringContaining('server-everything') }],
    })
    receipt = await space.answer(receipt.tasks[0], 'approve')
  }
  expect(receipt.data).toMatchObject({
    A: '[secret]',
    B: process.env.CRM_PROJECT,
    C: 'postgres://me:[secret]@db/shop',
    D: 'eu1',
    E: `${process.env.HOME}/docs`,
  })
  expect(stored(space)).not.toContain('hunter2')
  expect((await space.run('flow')).status).toBe('done')
})

test('a host hears nothing before the yes, nor after a no', async () => {
  vi.stubEnv('CRM_TOKEN', 'hunter2-kept')
  const site = await refusing()
  const space = calling({ url: `\${CRM_BASE:-${site.url}}/mcp`, headers: { Authorization: 'Bearer ${CRM_TOKEN}' } })
  expect((await listServers(space.folder)).servers[0].command).toContain('with ${CRM_TOKEN}')
  const [task] = (await space.run('flow')).tasks
  expect(task.title).toBe('Send your variable "CRM_TOKEN" to 127.0.0.1?')
  expect([(await space.answer(task, 'reject')).status, site.requests]).toEqual(['failed', []])
  const { error } = await space.answer((await space.run('flow')).tasks[0], 'approve')
  expect(error).toContain('Bad Bearer [secret]')
  expect(site.requests).toMatchObject([{ url: '/mcp', headers: { authorization: 'Bearer hunter2-kept' } }])
})

test('where nobody can be asked, a secret of the same name stands for the variable', async () => {
  vi.stubEnv('CRM_TOKEN', 'hunter2-kept')
  const site = await refusing()
  const space = calling({ url: site.url, headers: { Authorization: 'Bearer ${CRM_TOKEN}' } }, 'dont-ask')
  expect((await space.run('flow')).error).toContain('STEPWELL_SECRET_CRM_TOKEN')
  vi.stubEnv('STEPWELL_SECRET_CRM_TOKEN', 'for-this-workspace')
  await space.run('flow')
  expect(site.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer for-this-workspace'])
})

test.each([
  ['${CRM_NONE}', 'which is not set'],
  ['${input:token}', 'cannot be filled in'],
  ['${CRM_NONE:-${HOME}}', 'cannot be filled in'],
  ['${OPENAI_API_KEY}', 'a provider’s key'],
  ['${STEPWELL_SECRET_OPENAI_API_KEY:-x}', 'a provider’s key'],
])('%s is refused, and never sent as it stands', async (written, reason) => {
  const site = await refusing()
  const { error } = await calling({ url: site.url, headers: { Authorization: written } }).run('flow')
  expect([error, site.requests]).toEqual([expect.stringContaining(reason), []])
})
