import { expect, test } from 'vitest'
import { Refusal } from '#shared/errors.ts'
import { Paused } from '#shared/run/context.ts'
import { isPublicAddress } from './addresses.ts'
import { callApi } from './api-call.ts'
import { dispatcherFor } from './dispatchers.ts'
import { findDomain } from './guard.ts'
import { failureOf, resolveToLoopback, startServer, testCall } from './testing/servers.ts'

test('classifies addresses', () => {
  const open = ['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8', '64:ff9b::808:808']
  const closed = `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 192.0.2.1 224.0.0.1
    255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 fe80::1 fec0::1 fd00::1 ff02::1 64:ff9b::a00:1 2002:a00:1:: 2001:db8::1 name`
  expect([...open, ...closed.split(/\s+/)].filter(isPublicAddress)).toEqual(open)
})

test.each([
  ['shop.test', 'shop.test', true],
  ['shop.test', 'api.shop.test', true],
  ['shop.test', 'myshop.test', false],
  ['*.shop.test', 'shop.test', false],
  ['*.shop.test', 'a.b.shop.test', true],
  [' https://Shop.test.:8443/a ', 'shop.test', true],
  ['bücher.test', 'xn--bcher-kva.test', true],
  ['::1', '::1', true],
  ['*', 'shop.test', true],
  ['', 'shop.test', false],
])('the domain %j against %s', (entry, host, isCovered) => {
  expect(findDomain([entry], host) !== undefined).toBe(isCovered)
})

test('a refusal names its setting, and comes before any question or request', async () => {
  const shop = await startServer((_, response) => response.end())
  const cases = [
    [{ enabled: false }, '127.0.0.1', 'web.enabled'],
    [{ deny_domains: ['localhost'] }, 'LOCALHOST.', 'web.deny_domains'],
    ...['127.0.0.1', '2130706433', '[::ffff:127.0.0.1]', 'localhost'].map(
      (host) => [{ allow_private: false }, host, 'web.allow_private'] as const,
    ),
  ] as const
  for (const [web, host, setting] of cases) {
    const call = testCall(structuredClone(web) as object)
    const error = await failureOf(callApi({ url: `http://${host}:${shop.port}` }, call))
    expect([error instanceof Refusal, error.message, call.asked]).toEqual([true, expect.stringContaining(setting), []])
  }
  expect(shop.requests).toEqual([])
})

test('names and literals are checked at connection, though a socket is open from before', async () => {
  resolveToLoopback()
  const shop = await startServer((_, response) => response.end())
  const url = `http://shop.test:${shop.port}`
  await callApi({ url }, testCall())
  const strict = testCall({ allow_private: false })
  await expect(callApi({ url }, strict)).rejects.toThrow(/leads to 127.0.0.1.*web.allow_private/)
  const direct = dispatcherFor(strict.guard.web).request({ origin: shop.url, path: '/', method: 'GET' })
  await expect(direct).rejects.toThrow('web.allow_private')
  expect(shop.requests).toHaveLength(1)
})

test('a redirect is checked and asked about, and a pause passes through', async () => {
  resolveToLoopback()
  const other = await startServer((_, response) => response.end('there'))
  const shop = await startServer(({ url }, response) =>
    response.writeHead(302, { location: url === '/' ? '/next' : `http://other.test:${other.port}` }).end('moved'),
  )
  await expect(callApi(shop, testCall({ deny_domains: ['other.test'] }))).rejects.toThrow('web.deny_domains')
  const pausing = testCall()
  pausing.guard.permit = (host) => (host === 'other.test' ? Promise.reject(new Paused()) : Promise.resolve())
  await expect(callApi(shop, pausing)).rejects.toBeInstanceOf(Paused)
  expect(other.requests).toEqual([])
  const call = testCall()
  expect([(await callApi(shop, call)).text, call.asked]).toEqual(['there', ['127.0.0.1', 'other.test']])
})

test.each(['header', 'query'] as const)('a key in the %s, and headers, stay at their origin', async (place) => {
  const other = await startServer((_, response) => response.end())
  const shop = await startServer(({ url }, response) =>
    response.writeHead(307, { location: url.startsWith('/next') ? other.url + url : '/next' }).end(),
  )
  const auth = { type: 'api_key', name: 'key', value: 'private-key', in: place } as const
  const headers = [{ name: 'X-Team', value: 'private-team' }]
  await callApi({ url: shop.url, method: 'POST', body: 'order', auth, headers }, testCall())
  expect(JSON.stringify(shop.requests[1]).match(/private-/g)).toHaveLength(2)
  expect(other.requests).toMatchObject([{ method: 'POST', body: 'order' }])
  expect(JSON.stringify(other.requests)).not.toContain('private-')
})

test('a 303 turns to GET, and redirects end after ten', async () => {
  const shop = await startServer((_, response) => response.writeHead(303, { location: '/' }).end())
  await expect(callApi({ url: shop.url, method: 'POST', body: 'a' }, testCall())).rejects.toThrow('more than 10 times')
  expect(shop.requests.map(({ method, body }) => method + body)).toEqual(['POSTa', ...Array(10).fill('GET')])
})

test('refuses line breaks in headers, and addresses that are not the web’s', async () => {
  const shop = await startServer((_, response) => response.writeHead(302, { location: 'mailto:a@shop.test' }).end())
  const withHeader = (name: string, value: string) => callApi({ url: shop.url, headers: [{ name, value }] }, testCall())
  await expect(withHeader('X-A', 'a\r\nX-B: b')).rejects.toThrow('line break')
  await expect(withHeader('X-A\nX-B', 'b')).rejects.toThrow('name of a header')
  await expect(callApi({ url: 'shop.test/a' }, testCall())).rejects.toThrow('not a web address')
  expect(shop.requests).toEqual([])
  await expect(callApi(shop, testCall())).rejects.toThrow('not a web address')
})
