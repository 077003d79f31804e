import type { OutgoingHttpHeaders } from 'node:http'
import zlib from 'node:zlib'
import { OAuth2Server } from 'oauth2-mock-server'
import { expect, onTestFinished, test, vi } from 'vitest'
import { TryLater } from '#shared/run/context.ts'
import { type ApiResult, callApi } from './api-call.ts'
import type { OAuth2 } from './oauth.ts'
import { failureOf, flood, startServer, testCall } from './testing/servers.ts'

async function get(status: number, headers: OutgoingHttpHeaders, body?: string | Buffer): Promise<ApiResult> {
  return callApi(await startServer((_, response) => response.writeHead(status, headers).end(body)), testCall())
}

test('sends a query and JSON, and gives status, headers and body', async () => {
  const shop = await startServer((_, response) => response.setHeader('X-Id', ['1', '2']).end('{"id":9007199254740993}'))
  const query = [{ name: 'q', value: 'a&b+c é' }]
  const { data } = await callApi({ url: `${shop.url}/a?x=%7e`, method: 'post', query, json: { n: 2 } }, testCall())
  expect(data).toMatchObject({ status: 200, headers: { 'x-id': '1, 2' }, body: { id: '9007199254740993' } })
  expect(shop.requests).toMatchObject([
    { url: '/a?x=%7e&q=a%26b%2Bc%20%C3%A9', body: '{"n":2}', headers: { 'content-type': 'application/json' } },
  ])
})

test('only POST, PUT and PATCH send the input, and calls share connections', async () => {
  const shop = await startServer((_, response) => response.end())
  let connections = 0
  shop.server.on('connection', () => connections++)
  const methods = ['GET', 'DELETE', 'POST', 'PUT', 'PATCH']
  for (const method of methods) await callApi({ url: shop.url, method, input: 'in' }, testCall())
  expect(shop.requests.map(({ body }) => body)).toEqual(['', '', 'in', 'in', 'in'])
  expect(connections).toBeLessThan(3)
})

const HTML = { 'content-type': 'text/html' }
const FEED = '<?xml version="1.0" encoding="windows-1252"?><a>é</a>'
const latin1 = (text: string) => Buffer.from(text, 'latin1')

test.each([
  ['an empty 204', 204, { 'content-encoding': 'gzip' }, undefined, null],
  ['HTML labelled as JSON', 200, { 'content-type': 'application/json' }, '<p>Hi', '<p>Hi'],
  ['a charset', 200, { 'content-type': 'text/plain; charset="ISO-8859-15"' }, Buffer.from([0x35, 0xa4]), '5€'],
  ['windows-1252', 200, { 'content-type': 'text/plain; charset=windows-1252' }, Buffer.from([0x80]), '€'],
  ['an unknown charset', 200, { 'content-type': 'text/plain; charset=nope' }, 'é', 'é'],
  ['a page’s own charset', 200, HTML, latin1('<meta charset="iso-8859-1">é'), '<meta charset="iso-8859-1">é'],
  ['a feed’s own charset', 200, { 'content-type': 'application/rss+xml' }, latin1(FEED), FEED],
  ['a mark against the header', 200, { 'content-type': 'text/csv; charset=iso-8859-1' }, '\uFEFFé', 'é'],
  ['UTF-16 with a mark', 200, {}, Buffer.from('\uFEFF[1]', 'utf16le'), [1]],
  ['gzip', 200, { 'content-encoding': 'gzip' }, zlib.gzipSync('[1]'), [1]],
  ['Brotli', 200, { 'content-encoding': 'br' }, zlib.brotliCompressSync('[1]'), [1]],
])('reads %s', async (_, status, headers, body, expected) => {
  expect((await get(status, headers, body)).data.body).toEqual(expected)
})

test('says what is wrong with a reply', async () => {
  await expect(get(502, {}, '<html>\nBad')).rejects.toThrow('status 502 Bad Gateway: <html> Bad')
  await expect(get(200, { 'content-type': 'image/png' }, Buffer.from([0x89, 0, 1]))).rejects.toThrow(
    'binary data (image/png)',
  )
  await expect(get(200, { 'content-encoding': 'gzip' }, 'plain text')).rejects.toThrow('compression is damaged')
  await expect(get(200, { 'content-encoding': 'gzip' }, zlib.gzipSync('a,b\n1,2\n').subarray(0, -9))).rejects.toThrow(
    'ends early',
  )
  for (const type of ['text/csv', 'application/json; charset=utf-8', 'text/html; charset=nope'])
    await expect(get(200, { 'content-type': type }, latin1('["José"]'))).rejects.toThrow(/not UTF-8/i)
  const later = await failureOf(get(429, { 'retry-after': '7' }))
  expect(later instanceof TryLater && later.afterMs).toBe(7000)
})

test('an endless reply, and a small one that unpacks to too much, meet the limit', async () => {
  const endless = await startServer(({ url }, response) => flood(response.writeHead(url === '/' ? 200 : 500)))
  await expect(callApi(endless, testCall())).rejects.toThrow('50 MB')
  await expect(callApi({ url: `${endless.url}/down` }, testCall())).rejects.toThrow('status 500')
  const packed = zlib.gzipSync(Buffer.alloc(51 * 1024 * 1024, 'a'), { level: 1 })
  await expect(get(200, { 'content-encoding': 'gzip' }, packed)).rejects.toThrow('50 MB')
})

test('a server that dies mid-reply, or is not there, says so', async () => {
  const shop = await startServer((_, response) => response.write('half', () => response.destroy()))
  await expect(callApi(shop, testCall())).rejects.toThrow('broke off: it closed the connection')
  shop.close()
  await expect(callApi(shop, testCall())).rejects.toThrow('nothing is listening')
})

test('Stop closes the request', async () => {
  const call = testCall()
  const closed = vi.fn()
  const shop = await startServer((_, response) => response.on('close', closed).write('half', () => call.stop()))
  expect(await failureOf(callApi(shop, call))).toBe(call.signal.reason)
  await expect.poll(() => closed).toHaveBeenCalled()
})

test('credentials are sent, and hidden when echoed', async () => {
  const shop = await startServer(({ url, headers: { authorization = '' } }, response) =>
    response.writeHead(url === '/' ? 200 : 401, { 'x-echo': authorization }).end(`${' '.repeat(1980)}${authorization}`),
  )
  const auth = { type: 'bearer', token: 'tok-8f3a/91c2+77-long' } as const
  expect((await callApi({ url: shop.url, auth }, testCall())).data.headers).toMatchObject({
    'x-echo': 'Bearer [secret]',
  })
  await expect(callApi({ url: `${shop.url}/no`, auth }, testCall())).rejects.toThrow(/: Bearer \[secret\]$/)
  const basic = await callApi({ url: shop.url.replace('//', '//me:p%40ss@') }, testCall())
  expect([basic.text.trim(), shop.requests[2]?.headers.authorization]).toEqual([
    'Basic [secret]',
    `Basic ${btoa('me:p@ss')}`,
  ])
})

test('calls share an OAuth2 token until it expires or is refused', async () => {
  const issuer = new OAuth2Server()
  await issuer.issuer.keys.generate('ES256')
  await issuer.start(0, '127.0.0.1')
  onTestFinished(() => issuer.stop())
  const forms: unknown[] = []
  issuer.service.on('beforeResponse', (_, request) => forms.push(request.body))
  const shop = await startServer(({ url, headers }, response) =>
    response.writeHead(url === '/' ? 200 : 401).end(headers.authorization),
  )
  const token_url = `http://127.0.0.1:${issuer.address().port}/token`
  const auth: OAuth2 = { type: 'oauth2', token_url, client_id: 'me', client_secret: 'pass', scopes: ['a', 'b'] }
  const call = (path = '') => callApi({ url: shop.url + path, auth }, testCall())

  expect((await Promise.all([call(), call(), call()])).map(({ text }) => text)).toEqual(
    Array(3).fill('Bearer [secret]'),
  )
  await call()
  expect(forms).toEqual([{ grant_type: 'client_credentials', scope: 'a b' }])
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_000)
  await call().finally(() => clock.mockRestore())
  expect(forms).toHaveLength(2)
  await failureOf(call('/refuse'))
  await call()
  expect(forms).toHaveLength(3)
})

test('stopping one call leaves the token request to the others; a login may go in the form', async () => {
  const first = testCall()
  const shop = await startServer(({ url, body }, response) => {
    first.stop()
    if (url !== '/token') response.end('in')
    else if (body.includes('client_secret=right')) response.end('{"access_token":"token-abcdef"}')
    else response.writeHead(401).end(body)
  })
  const auth: OAuth2 = { type: 'oauth2', token_url: `${shop.url}/token`, client_id: 'me', client_secret: 'right' }
  const results = await Promise.allSettled([first, testCall()].map((call) => callApi({ url: shop.url, auth }, call)))
  expect(results).toMatchObject([{ status: 'rejected' }, { value: { text: 'in' } }])
  const wrong = callApi({ url: shop.url, auth: { ...auth, client_secret: 'wrong secret' } }, testCall())
  await expect(wrong).rejects.toThrow(/token service.*401.*client_secret=\[secret\]/)
})
