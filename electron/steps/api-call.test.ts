import { once } from 'node:events'
import { expect, test } from 'vitest'
import { resolveToLoopback, startServer } from '../connectors/http/testing/servers.ts'
import { chain } from './testing/spaces.ts'

const echo = () => startServer(({ method, url, body }, response) => response.end(JSON.stringify({ method, url, body })))
const titles = ({ tasks }) => tasks.map(({ kind, title }) => `${kind}: ${title}`)

test('sends a query, headers and typed JSON, and a later step reads the reply', async () => {
  const site = await echo()
  const space = chain([
    {
      type: 'api_call',
      method: 'post',
      url: `${site.url}/orders/{{ input }}`,
      query: { note: '{{ input }}' },
      headers: [{ name: 'X-Run', value: '{{ 1 + 1 }}' }],
      json: { count: '{{ size(input) }}' },
    },
    { type: 'api_call', method: 'PUT', url: site.url, input: '{{ steps.a.data.status }} {{ steps.a.data.body.body }}' },
  ])
  const { data } = await space.run('flow', { input: 'a/b?c#d&é' })
  const encoded = 'a%2Fb%3Fc%23d%26%C3%A9'
  expect(site.requests[0]).toMatchObject({ url: `/orders/${encoded}?note=${encoded}`, headers: { 'x-run': '2' } })
  expect(data).toMatchObject({ status: 200, body: { method: 'PUT', body: '200 {"count":9}' } })
})

test.each([
  ['/a/{{ input }}/b', '..'],
  ['/a/{{ input }}', '.'],
  ['/a/{{ input }}{{ input }}/b', '.'],
  ['/a/.{{ input }}/b', '.'],
  ['/a/..{{ input }}/b', ''],
])('a dot segment from %s with "%s" sends nothing', async (path, input) => {
  const site = await echo()
  const { error } = await chain([{ type: 'api_call', url: site.url + path }]).run('flow', { input })
  expect([error, site.requests]).toEqual([expect.stringContaining('would lead to another address'), []])
})

test('a template that begins the address is taken as it is', async () => {
  const site = await echo()
  await chain([{ type: 'api_call', url: '{{ input }}/b' }]).run('flow', { input: `${site.url}/a` })
  expect(site.requests).toMatchObject([{ url: '/a/b' }])
})

test('a failure names the step and the status, and retry sends again without a question', async () => {
  const site = await startServer((_, response) => response.writeHead(503).end('Closed for lunch'))
  const step = { id: 'order', type: 'api_call', method: 'POST', url: site.url, retry: { attempts: 2, delay: '0s' } }
  expect((await chain([step]).run('flow')).error).toMatch(/order.*503.*Closed for lunch/)
  expect(site.requests).toHaveLength(2)
})

test.each([
  ['bypass', { web: {} }, 'web.allow_private'],
  ['bypass', { web: { enabled: false } }, 'web.enabled'],
  [
    'bypass',
    { web: { allow_private: true, allow_domains: ['shop.test'], deny_domains: ['shop.test'] } },
    'deny_domains',
  ],
  ['bypass', { permissions: { deny: ['web(*.shop.test)'] } }, 'The rule web(*.shop.test)'],
  ['dont-ask', {}, 'Add web(api.shop.test) to the allow rules'],
])('%s with %j refuses, and names the setting', async (mode, settings, words) => {
  resolveToLoopback()
  const site = await echo()
  const { error } = await chain([{ type: 'api_call', url: `http://api.shop.test:${site.port}` }], mode, settings).run(
    'flow',
  )
  expect([error, site.requests]).toEqual([expect.stringContaining(words), []])
})

test('allow_domains spares the question, but not that of an ask rule', async () => {
  resolveToLoopback()
  const site = await echo()
  const space = chain([{ type: 'api_call', url: `http://api.shop.test:${site.port}` }], 'ask')
  expect(titles(await space.run('flow'))).toEqual(['approval: Connect to api.shop.test?'])
  space.settings({ web: { allow_private: true, allow_domains: ['shop.test'] } })
  expect((await space.run('flow')).status).toBe('done')
  space.settings({ permissions: { ask: ['web'] } })
  expect((await space.run('flow')).status).toBe('waiting')
  expect(site.requests).toHaveLength(1)
})

async function redirecting(method, status) {
  resolveToLoopback()
  const other = await echo()
  const location = `http://other.test:${other.port}/there`
  const site = await startServer((_, response) => response.writeHead(status, { location }).end())
  const auth = { type: 'bearer', token: 'for-the-first-host' }
  const step = { type: 'api_call', method, url: site.url, auth, headers: { 'x-mine': '1' } }
  const space = chain([step], 'ask', { permissions: { allow: ['web(127.0.0.1)'] } })
  const waiting = await space.run('flow', { input: 'order' })
  expect([titles(waiting), other.requests]).toEqual([['approval: Connect to other.test?'], []])
  return { site, other, answer: (action) => space.answer(waiting.tasks[0], action) }
}

test.each([
  ['GET', 302, { method: 'GET', body: '' }, 2],
  ['POST', 303, { method: 'GET', body: '' }, 1],
  ['POST', 307, { method: 'POST', body: 'order' }, 1],
])(
  'a %s that a %i sends to another host asks, and goes on with no credentials',
  async (method, status, sent, times) => {
    const { site, other, answer } = await redirecting(method, status)
    expect(await answer('approve')).toMatchObject({ status: 'done', data: { body: { url: '/there', ...sent } } })
    expect(Object.keys(other.requests[0].headers).join()).not.toMatch(/authorization|x-mine/)
    expect(site.requests).toHaveLength(times)
  },
)

test('rejecting a redirect fails the step', async () => {
  const { answer } = await redirecting('POST', 303)
  expect((await answer('reject')).error).toContain('web(other.test) was rejected')
})

test('redirects between hosts count towards one limit', async () => {
  resolveToLoopback()
  const site = await startServer((_, response) =>
    response.writeHead(307, { location: `http://host${site.requests.length}.test:${site.port}` }).end(),
  )
  const { error } = await chain([{ type: 'api_call', method: 'POST', url: site.url }]).run('flow')
  expect([error, site.requests.length]).toEqual([expect.stringContaining('more than 10 times'), 11])
})

test('Stop hangs up', async () => {
  const { promise: reply, resolve } = Promise.withResolvers()
  const site = await startServer((_, response) => resolve(response))
  const space = chain([{ type: 'api_call', method: 'POST', url: site.url }])
  const run = await space.start('flow')
  const closed = once(await reply, 'close')
  space.service.runs.stop(run)
  await closed
  expect(await space.rest(run)).toMatchObject({ status: 'stopped', tasks: [] })
})

test('a reply in a charset that it does not declare fails, until the step names it', async () => {
  const site = await startServer((_, response) =>
    response.setHeader('content-type', 'text/csv').end(Buffer.from('Zoë', 'latin1')),
  )
  expect((await chain([{ type: 'api_call', url: site.url }]).run('flow')).error).toContain('set "encoding"')
  expect((await chain([{ type: 'api_call', url: site.url, encoding: 'windows-1252' }]).run('flow')).output).toBe('Zoë')
})

test.each([
  { data: { after: 't3_abc', before: null, children: [1] } },
  { continue: { sroffset: 10, continue: '-||' }, query: { search: [1] } },
  { hits: { total: { value: 2, relation: 'eq' }, hits: [1] } },
])('%j does not pass for a whole list', async (body) => {
  const site = await startServer((_, response) => response.end(JSON.stringify(body)))
  expect((await chain([{ type: 'api_call', url: site.url }]).run('flow')).error).toContain('only one page')
})
