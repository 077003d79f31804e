import { expect, test, vi } from 'vitest'
import { stringify } from 'yaml'
import { startServer } from '../connectors/http/testing/servers.ts'
import { WorkspaceCheck } from '../service/workflows/checking.ts'
import { described, param, SHOP } from './testing/descriptions.ts'
import { chain, stored } from './testing/spaces.ts'

const TOKEN = 'token-55aa77cc'
const AUTH = { type: 'bearer', token: '{secrets:shop}' }
const FILE = '.agents/connections/shop.yaml'
const answering = (body = { id: 7 }) => startServer((_, response) => response.end(JSON.stringify(body)))
const act = (operation, args = {}, more = {}) => ({
  type: 'action',
  connection: 'shop',
  operation,
  arguments: args,
  ...more,
})

function connected(url, steps, description = SHOP, file = {}) {
  vi.stubEnv('STEPWELL_SECRET_SHOP', TOKEN)
  const space = chain(steps)
  space.write('shop.yaml', typeof description === 'string' ? description : stringify(description))
  space.write(FILE, JSON.stringify({ openapi: 'shop.yaml', base_url: `${url}/api`, auth: AUTH, ...file }))
  return space
}

const problemsOf = async (space) =>
  (await new WorkspaceCheck(space.folder).one({ name: 'flow' })).problems.map(
    ({ severity, message }) => `${severity}: ${message}`,
  )

test('a CSV row fills an operation with the types that it wants, and the reply’s body is the result', async () => {
  const shop = await answering()
  const body = {
    text: '{{ item.text }}',
    count: '{{ item.count }}',
    urgent: '{{ item.urgent }}',
    tags: '{{ item.text }}',
  }
  const space = connected(shop.url, [
    { type: 'read_file', path: 'rows.csv' },
    act(
      'addNote',
      { id: '{{ item.id }}', notify: '{{ item.urgent }}', body },
      { for_each: 'incoming.data', concurrency: 1 },
    ),
  ])
  space.write('rows.csv', 'id,text,count,urgent\nA/1 é,007,9007199254740993,TRUE\n2,true,,no\n')
  expect((await space.run('flow')).data).toEqual([{ id: 7 }, { id: 7 }])
  expect(shop.requests.map(({ url, body }) => [url, body])).toEqual([
    [
      '/api/orders/A%2F1%20%C3%A9/notes?notify=true',
      '{"text":"007","count":9007199254740993,"urgent":true,"tags":["007"]}',
    ],
    ['/api/orders/2/notes?notify=false', '{"text":"true","urgent":false,"tags":["true"]}'],
  ])
  expect(shop.requests[0].headers).toMatchObject({ authorization: `Bearer ${TOKEN}`, accept: 'application/json' })
  expect(stored(space)).not.toContain('55aa')
})

test.each([
  [
    { id: '1', body: { text: 'x', count: '{{ input }}' } },
    '1,200',
    '"body.count" needs a whole number, but is the text "1,200"',
  ],
  [{ id: '{{ input }}', body: { text: 'x' } }, '..', '"id" is part of the address'],
  [{ id: '{{ input }}', body: { text: 'x' } }, '', 'cannot be empty'],
  [{ id: '1', body: { text: '{{ null }}' } }, '', '"body.text" is needed, but is null'],
])('what does not fit is never sent: %j', async (args, input, message) => {
  const shop = await answering()
  expect((await connected(shop.url, [act('addNote', args)]).run('flow', { input })).error).toContain(message)
  expect(shop.requests).toEqual([])
})

test('a secret in an argument is sent, and neither it nor a trial’s request gets out', async () => {
  const shop = await answering()
  const space = connected(shop.url, [act('addNote', { id: '{secrets:shop}', body: { text: 'is {secrets:shop}' } })])
  await space.run('flow', { trial: true })
  expect(shop.requests).toEqual([])
  await space.run('flow')
  expect(shop.requests).toMatchObject([{ url: `/api/orders/${TOKEN}/notes`, body: `{"text":"is ${TOKEN}"}` }])
  expect(stored(space)).not.toContain('55aa')
})

test.each([
  [act('addNote', { id: '1' }), 'error: "body.text" is needed, but is missing.'],
  [
    act('addNote', { id: 1, body: { text: 'x', urgnt: true } }),
    'error: The description has no "body.urgnt". Did you mean "urgent"?',
  ],
  [
    act('addNote', { id: 1, body: { text: 'x', appendix_kind: 1 } }),
    'warning: The description has no "body.appendix_kind".',
  ],
  [
    act('addNote', { id: 1, notfy: true, body: { text: 'x' } }),
    'error: The description has no "notfy". Did you mean "notify"?',
  ],
  [act('addNote', { id: '{{ steps }}', notify: 'maybe', body: { text: 'x' } }), 'error: "notify" needs true or false'],
  [act('addNote', { id: 1, body: { text: 'x' } }, { all_pages: true }), 'error: Only a GET request can fetch pages'],
  [act('listOrders', { state: 'opne' }), 'error: "state" needs one of open, closed'],
  [act('addNot'), 'error: The connection "shop" has no operation "addNot". Did you mean "addNote"?'],
])('the check holds arguments to the description: %j', async (step, message) => {
  expect(await problemsOf(connected('https://a.example', [step]))).toEqual([expect.stringContaining(message)])
})

test('the check holds later paths to the reply’s schema', async () => {
  const reading = (value) =>
    problemsOf(connected('https://a.example', [act('listOrders', {}, { all_pages: true }), { type: 'set', value }]))
  expect(await reading('{{ steps.a.data[0].parent.total }}')).toEqual([])
  expect(await reading('{{ steps.a.data[0].totl }}')).toEqual([expect.stringMatching(/^error.*Did you mean "total"/)])
  expect(await reading('{{ steps.a.data[0].?unlisted.orValue(0) }}')).toEqual([])
})

test('all_pages follows the description’s cursor and waits out a rate limit, and one page never passes for all', async () => {
  let isLimited = true
  const shop = await startServer(({ url }, response) => {
    const isFirst = !url.includes('cursor=b')
    if (!isFirst && isLimited) {
      isLimited = false
      return response.writeHead(429, { 'retry-after': '0.01' }).end()
    }
    return response.end(JSON.stringify({ orders: [{ total: isFirst ? 1 : 2 }], next_cursor: isFirst ? 'b' : null }))
  })
  const run = (more) => connected(shop.url, [act('listOrders', { state: 'open' }, more)]).run('flow')
  expect((await run({ all_pages: true })).data).toEqual([{ total: 1 }, { total: 2 }])
  expect((await run({ all_pages: false })).data).toEqual({ orders: [{ total: 1 }], next_cursor: 'b' })
  expect((await run({})).error).toContain('Set "all_pages" to true')
})

test('pages that are counted from 0 start there', async () => {
  const shop = await startServer(({ url }, response) => response.end(/page=[01]/.test(url) ? `["${url}"]` : '[]'))
  const description = described({ parameters: [param('page', 'query', { type: 'integer', default: 0 })] }, 'get')
  const { data } = await connected(shop.url, [act('it', {}, { all_pages: true })], description).run('flow')
  expect(data).toEqual(['/api/it?page=0', '/api/it?page=1'])
})

test.each([
  ['application/x-www-form-urlencoded', { a: 'x y', b: [1, 2] }, /^application\/x-www/, /^a=x\+y&b=1&b=2$/],
  ['multipart/form-data', { a: 'x y' }, /^multipart.*boundary/, /name="a"\r\n\r\nx y\r\n/],
  [
    'multipart/form-data',
    { file: '{{ incoming.data }}' },
    /^multipart/,
    /name="file"; filename=".*"\r\n.*image\/png\r\n\r\n.PNG/,
  ],
  ['application/octet-stream', '{{ incoming.data }}', /^application\/octet-stream$/, /^.PNG/],
  ['image/*', '{{ incoming.data }}', /^image\/png$/, /^.PNG/],
  ['text/plain', '{"a": 1}', /^text\/plain$/, /^\{"a": 1\}$/],
  ['application/merge-patch+json', { a: null }, /^application\/merge-patch\+json$/, /^\{"a":null\}$/],
])('a body is sent as %s', async (type, body, header, sent) => {
  const shop = await answering()
  const schema = type.includes('form')
    ? { additionalProperties: true, properties: { file: { type: 'string', format: 'binary' } } }
    : {}
  const description = described({ requestBody: { content: { [type]: { schema } } } })
  const space = connected(shop.url, [{ type: 'read_file', path: 'a.png' }, act('it', { body })], description)
  space.write('a.png', Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'))
  expect((await space.run('flow')).error).toBeFalsy()
  expect(shop.requests[0].headers['content-type']).toMatch(header)
  expect(shop.requests[0].body).toMatch(sent)
})

test('a description at an address is fetched once, without credentials, and its servers move nothing', async () => {
  const [shop, other] = [await answering(), await answering()]
  const docs = await answering({ ...SHOP, servers: [{ url: other.url }] })
  const space = connected(shop.url, [act('listOrders')], SHOP, { openapi: docs.url })
  expect(await problemsOf(space)).toEqual([expect.stringMatching(/^warning.*has not been fetched yet/)])
  expect(docs.requests).toEqual([])
  for (const _ of [1, 2]) expect((await space.run('flow')).status).toBe('done')
  expect([docs, shop, other].map(({ requests }) => requests.length)).toEqual([1, 2, 0])
  expect(docs.requests[0].headers.authorization).toBeUndefined()
  space.write(FILE, JSON.stringify({ openapi: docs.url, auth: AUTH }))
  expect(await problemsOf(space)).toEqual([
    `error: The connection "shop" needs a "base_url". Its description suggests ${other.url}.`,
  ])
})

test('a description is fetched under the web guard, and with credentials where its own origin wants them', async () => {
  const shop = await startServer(({ headers }, response) =>
    response.writeHead(headers.authorization ? 200 : 401).end(JSON.stringify(SHOP)),
  )
  const space = connected(shop.url, [act('listOrders')], SHOP, { openapi: `${shop.url}/openapi.json` })
  space.settings({ mode: 'bypass', web: { allow_private: false } })
  expect((await space.run('flow')).error).toMatch(/"shop" was not fetched.*not a public address/)
  expect(shop.requests).toEqual([])
  space.settings({ mode: 'bypass', web: { allow_private: true } })
  expect((await space.run('flow')).status).toBe('done')
})

test('a description that is broken, cyclic or refers elsewhere names the connection and the cure', async () => {
  const other = await answering()
  const sending = (schema) => described({ requestBody: { content: { 'application/json': { schema } } } })
  const loop = {
    components: { schemas: { A: { $ref: '#/components/schemas/B' }, B: { $ref: '#/components/schemas/A' } } },
  }
  for (const [description, cure] of [
    ['{"openapi": "3.0.0", ', 'not valid JSON or YAML'],
    ['<html>Docs</html>', 'Give the JSON or YAML file'],
    ['openapi: 3.1.0\npaths: [1]', 'no operations'],
    [{ ...sending({ $ref: '#/components/schemas/A' }), ...loop }, 'leads only back to itself'],
    [sending({ $ref: '#/nowhere' }), 'which is not in it'],
    [sending({ properties: { a: { $ref: `${other.url}/a.json` } } }), 'Bundle the description into one file'],
  ]) {
    const space = connected(other.url, [act('it')], description)
    expect(await problemsOf(space)).toEqual([expect.stringMatching(new RegExp(`^error.*connection "shop".*${cure}`))])
  }
  expect(await problemsOf(connected(other.url, [act('it')], SHOP, { openapi: 'gone.json' }))).toEqual([
    expect.stringMatching(/"shop".*no such file/),
  ])
  expect(other.requests).toEqual([])
})

test('a null that the file spells out is sent, and one from a template is left out', async () => {
  const shop = await answering()
  const body = { text: 'x', count: null, urgent: '{{ null }}' }
  await connected(shop.url, [act('addNote', { id: 1, notify: null, body })]).run('flow')
  expect(shop.requests).toMatchObject([{ url: '/api/orders/1/notes', body: '{"text":"x","count":null}' }])
})

test('a trial that fetches the description does not send a POST as if it were a page', async () => {
  const [shop, docs] = [await answering([]), await answering(SHOP)]
  const step = act('addNote', { id: 1, body: { text: 'x' } }, { all_pages: true })
  const space = connected(shop.url, [step], SHOP, { openapi: docs.url })
  expect((await space.run('flow', { trial: true })).error).toMatch(/Only a GET request can fetch pages/)
  expect(shop.requests).toEqual([])
})
