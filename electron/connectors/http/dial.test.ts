import dns from 'node:dns'
import net from 'node:net'
import { text } from 'node:stream/consumers'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { isWithoutEffect } from '#shared/errors.ts'
import { patientFetch } from '../../agents/patient-fetch.ts'
import { send } from './client.ts'
import { dial } from './dial.ts'
import { followSystemProxy, proxyFor } from './proxy-choice.ts'
import { failureOf, listen, startServer, testCall } from './testing/servers.ts'

const PUBLIC = '93.184.216.34'

/** What a lookup gives. No name server is asked, and a public address is only ever told to the test's proxy. */
function resolveTo(address?: string) {
  let asked = 0
  const spy = vi.spyOn(dns, 'lookup').mockImplementation((_host, options, answer) => {
    if (!address || (address === PUBLIC && ++asked > 1))
      return answer(Object.assign(new Error('unknown'), { code: 'ENOTFOUND' }))
    return options.all ? answer(null, [{ address, family: 4 }]) : answer(null, address, 4)
  })
  onTestFinished(() => spy.mockRestore())
}

/** A site, and a proxy that leads to it whatever it is asked for. */
async function behindProxy(status = 200, greeting = '') {
  const site = await startServer((_, response) => response.setHeader('connection', 'close').end('Hello'))
  const proxy = await listen(() => undefined)
  const asked = []
  proxy.server.on('connect', ({ url, headers }, client) => {
    asked.push([url, headers['proxy-authorization']].filter(Boolean).join(' '))
    client.write(`HTTP/1.1 ${status} So\r\n\r\n${greeting}`)
    if (status !== 200 || greeting) client.end()
    else client.pipe(net.connect(site.port, '127.0.0.1')).pipe(client)
  })
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY']) vi.stubEnv(name, proxy.url)
  return { site, proxy, asked }
}

async function get(url: string, allow_private = false, method = 'GET') {
  const { guard, signal } = testCall({ allow_private })
  return text((await send({ url: new URL(url), method, headers: {} }, guard, signal)).stream)
}

beforeEach(() => {
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'])
    for (const spelling of [name, name.toLowerCase()]) vi.stubEnv(spelling, '')
})

test('under the guard, the proxy is given the address that was checked, and the site no login of the proxy’s', async () => {
  const { site, proxy, asked } = await behindProxy()
  vi.stubEnv('HTTP_PROXY', `me:p%40ss@127.0.0.1:${proxy.port}`)
  resolveTo(PUBLIC)
  expect(await get('http://shop.test/a')).toBe('Hello')
  expect(asked).toEqual([`${PUBLIC}:80 Basic ${btoa('me:p@ss')}`])
  expect(site.requests[0].headers).toMatchObject({ host: 'shop.test' })
  expect(site.requests[0].headers).not.toHaveProperty('proxy-authorization')
})

test('the guard refuses what is private or may be, and the proxy hears nothing of it', async () => {
  const { site, asked } = await behindProxy()
  resolveTo('127.0.0.1')
  for (const scheme of ['http', 'https'])
    expect((await failureOf(get(`${scheme}://shop.test:${site.port}`))).message).toContain('leads to 127.0.0.1')
  resolveTo(undefined)
  expect((await failureOf(get('http://shop.test'))).message).toContain('cannot be looked up here')
  for (const host of ['wiki', 'wiki.internal.'])
    expect((await failureOf(get(`https://${host}`))).message).toContain('not a public address')
  expect([asked, site.requests]).toEqual([[], []])
})

test('a model’s request goes through the proxy, and one to this machine or its network directly', async () => {
  const { site, asked } = await behindProxy()
  resolveTo(undefined)
  expect(await (await patientFetch('http://models.test/')).text()).toBe('Hello')
  resolveTo('127.0.0.1')
  for (const host of ['127.0.0.1', 'nas.test']) expect(await get(`http://${host}:${site.port}`, true)).toBe('Hello')
  expect(asked).toEqual(['models.test:80'])
})

test('a server that speaks first is heard', async () => {
  const { asked } = await behindProxy(200, '220 Ready')
  resolveTo(undefined)
  expect([await text(await dial({ host: 'mail.test', port: 587 })), asked]).toEqual(['220 Ready', ['mail.test:587']])
})

test.each([
  [407, 'wants a login'],
  [403, 'add the host to NO_PROXY'],
  [502, 'could not reach shop.test:443 (502)'],
])('a proxy’s %i names the proxy, and a POST is known not to have been sent', async (status, words) => {
  const { proxy } = await behindProxy(status)
  resolveTo(undefined)
  const failure = await failureOf(get('https://shop.test', false, 'POST'))
  expect([failure.message, isWithoutEffect(failure)]).toEqual([expect.stringContaining(words), true])
  expect(failure.message).toContain(`127.0.0.1:${proxy.port}`)
})

test('variables come before the system, and NO_PROXY before both', async () => {
  onTestFinished(() => followSystemProxy(undefined))
  followSystemProxy(async (address) => (address.includes('near') ? 'DIRECT' : 'SOCKS5 system.test:1080; DIRECT'))
  const chosen = async (address) => (await proxyFor(new URL(address)))?.href
  expect([await chosen('https://a.test'), await chosen('https://near.test')]).toEqual([
    'socks5://system.test:1080',
    undefined,
  ])
  vi.stubEnv('https_proxy', 'own.test:3128')
  vi.stubEnv('NO_PROXY', 'corp.test, .dot.test,port.test:8443')
  const hosts = ['corp.test', 'a.corp.test', 'a.dot.test', 'port.test:8443', 'port.test', 'notcorp.test']
  const proxied = await Promise.all(
    hosts.map(async (host) => (await chosen(`https://${host}`)) === 'http://own.test:3128/'),
  )
  expect(proxied).toEqual([false, false, false, false, true, true])
  vi.stubEnv('https_proxy', 'ftp://me:password@own.test')
  expect((await failureOf(chosen('https://a.test'))).message).toMatch(/^The variable HTTPS_PROXY needs an address/)
})
