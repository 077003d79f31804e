import dns from 'node:dns'
import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import { userSettings } from '#shared/settings.ts'
import { startProxy } from './proxy.ts'

// A page on loopback cannot load without allow_private, so this is shown on the proxy alone.
test.each(['GET', 'CONNECT'])(
  '%s reaches a name that leads to this machine only with allow_private',
  async (method) => {
    const site = http.createServer((_, response) => response.end())
    await once(site.listen(0, '127.0.0.1'), 'listening')
    const { lookup } = dns
    const spy = vi
      .spyOn(dns, 'lookup')
      .mockImplementation(((_: string, ...rest: [dns.LookupOptions, () => void]) =>
        lookup('127.0.0.1', ...rest)) as never)
    onTestFinished(() => {
      spy.mockRestore()
      site.close()
    })
    const host = `shop.test:${(site.address() as AddressInfo).port}`

    async function outcome(allow_private: boolean): Promise<unknown> {
      const proxy = await startProxy({ web: userSettings.parse({ web: { allow_private } }).web })
      const request = http.request(proxy.address, { method, path: method === 'GET' ? `http://${host}/` : host }).end()
      return once(request, method === 'GET' ? 'response' : 'connect')
        .then(
          ([reply]) => reply.statusCode,
          () => String(proxy.faults.get('shop.test')),
        )
        .finally(proxy.close)
    }
    expect(await outcome(true)).toBe(200)
    expect(await outcome(false)).toContain('shop.test leads to 127.0.0.1')
  },
)
