import { expect, test, vi } from 'vitest'
import { startServer } from '../connectors/http/testing/servers.ts'
import { WorkspaceCheck } from '../service/workflows/checking.ts'
import { hashSources } from '../service/workflows/source-files.ts'
import { chain, stored } from './testing/spaces.ts'

const TOKEN = 'token-55aa:77cc'
const BEARER = { type: 'bearer', token: '{secrets:shop}' }
const FILE = '.agents/connections/shop.yaml'
const echo = () => startServer((request, response) => response.end(JSON.stringify(request)))

function connected(file, step = {}) {
  vi.stubEnv('STEPWELL_SECRET_SHOP', TOKEN)
  const space = chain([{ type: 'api_call', connection: 'shop', url: '{{ input }}', ...step }])
  space.write(FILE, typeof file === 'string' ? file : JSON.stringify(file))
  return space
}

const check = (space) => new WorkspaceCheck(space.folder).one({ name: 'flow' })

test('a relative address goes on from the base, with the connection’s headers and auth', async () => {
  const shop = await echo()
  const headers = { 'X-Version': '1', 'X-Other': 'base' }
  const space = connected({ base_url: `${shop.url}/api?v=2`, headers, auth: BEARER }, { headers: { 'x-other': 'own' } })
  for (const input of ['orders?a=1', '/orders/7', `${shop.url}/else`, '//orders'])
    expect((await space.run('flow', { input })).status).toBe('done')
  expect(shop.requests.map(({ url }) => url)).toEqual([
    '/api/orders?v=2&a=1',
    '/api/orders/7?v=2',
    '/else',
    '/api//orders?v=2',
  ])
  expect(shop.requests[0].headers).toMatchObject({
    authorization: `Bearer ${TOKEN}`,
    'x-version': '1',
    'x-other': 'own',
  })
  expect((await space.run('flow', { input: '../admin' })).error).toContain('leads out of the address')
  expect(stored(space)).not.toContain('55aa')
})

test('a secret in the base’s path is sent as it is, and never kept', async () => {
  const shop = await echo()
  const space = connected({ base_url: `${shop.url}/bot{secrets:shop}` })
  const receipt = await space.run('flow', { input: 'getMe' })
  expect(shop.requests[0].url).toBe(`/bot${TOKEN}/getMe`)
  expect(JSON.stringify(receipt) + stored(space)).not.toContain('55aa')
})

test('credentials reach no other origin, by an address, a redirect or a next page', async () => {
  const other = await echo()
  const shop = await startServer(({ url }, response) =>
    url === '/moved'
      ? response.writeHead(307, { location: other.url }).end()
      : response.writeHead(200, { link: `<${other.url}/2>; rel="next"` }).end('[1]'),
  )
  const file = { base_url: shop.url, auth: BEARER, headers: { 'X-Api-Key': '{secrets:shop}' } }
  const space = connected(file)
  expect((await space.run('flow', { input: other.url })).error).toContain(`"shop" is for ${shop.url}`)
  await space.run('flow', { input: 'moved' })
  const paged = await connected(file, { pages: { type: 'link' } }).run('flow', { input: 'list' })
  expect(paged.error).toContain('pages must stay at')
  expect(other.requests).toHaveLength(1)
  expect(JSON.stringify(other.requests)).not.toContain('55aa')
})

test('a file that is changed to another origin asks before its secret goes there, in any mode', async () => {
  const [shop, other] = [await echo(), await echo()]
  const space = connected({ base_url: shop.url, auth: BEARER }, { url: 'orders' })
  expect((await space.run('flow')).status).toBe('done')
  space.write(FILE, JSON.stringify({ base_url: `${shop.url}/v2`, auth: BEARER }))
  expect((await space.run('flow')).status).toBe('done')

  space.write(FILE, JSON.stringify({ base_url: other.url, auth: BEARER }))
  const [task] = (await space.run('flow')).tasks
  expect(task.title).toContain(other.url)
  expect((await space.answer(task, 'reject')).status).toBe('failed')
  expect(other.requests).toEqual([])
  expect((await space.answer((await space.run('flow')).tasks[0], 'approve')).status).toBe('done')
  expect((await space.run('flow')).status).toBe('done')
})

test.each([
  ['base_url: https://a.example\nauth: {type: bearer, token: abc}', 'line 2: A connection’s file holds no secret'],
  ['base_url: https://a.example?api_key=abc', 'holds no secret'],
  ['base_url: https://me:pw@a.example', 'Take the user and password out'],
  ['base_url: "https://{secrets:shop}/a"', 'and then a host'],
  ['base_url: "https://a.example/{{ input }}"', 'A template is not filled in here'],
  ['baseurl: https://a.example', 'Did you mean "base_url"?'],
  ['', 'It needs keys with values'],
  ['{database: postgres, host: a, name: b, user: c, password: d}', 'holds no secret'],
  ['{database: postgres, host: "a:5432", name: b, user: c}', 'a name or an IP address alone'],
  ['{database: mysql, host: a, name: b, user: c}', '"shop" is not a connection to an API'],
  [
    '{base_url: "https://a.example", auth: {type: oauth2, client_id: 1, token_url: "https://a.example", authorization_url: "https://a.example"}}',
    'add "grant: code"',
  ],
])('the check refuses %s', async (file, message) => {
  expect((await check(connected(file))).problems[0].message).toContain(message)
})

test('the check knows the connection’s host and secrets, and a rerun its file', async () => {
  const space = connected({ base_url: 'https://a.example', auth: { type: 'bearer', token: '{secrets:unset}' } })
  const { effects, problems, workflow } = await check(space)
  expect(effects).toEqual(['web(a.example)'])
  expect(problems.map(({ cause }) => cause.code)).toEqual(['secret_not_set'])
  const before = hashSources(space.folder, { flow: workflow })
  space.write(FILE, 'base_url: https://b.example')
  expect(hashSources(space.folder, { flow: workflow })).not.toEqual(before)
  const both = await check(connected({ base_url: 'https://a.example' }, { auth: BEARER }))
  expect(both.problems[0].message).toContain('signs in')
})
