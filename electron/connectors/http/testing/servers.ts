import dns from 'node:dns'
import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { onTestFinished, vi } from 'vitest'
import { Mask } from '../../masking.ts'
import type { WebCall, WebSettings } from '../guard.ts'

export type Seen = { method: string; url: string; headers: http.IncomingHttpHeaders; body: string }
export type TestServer = { url: string; port: number; close(): void }

/** On loopback, until the test ends. */
export async function listen(listener: http.RequestListener): Promise<TestServer & { server: http.Server }> {
  const server = http.createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const close = (): void => server.close().closeAllConnections()
  onTestFinished(close)
  const { port } = server.address() as AddressInfo
  return { url: `http://127.0.0.1:${port}`, port, close, server }
}

export async function startServer(
  answer: (request: Seen, response: http.ServerResponse) => unknown,
): Promise<TestServer & { server: http.Server; requests: Seen[] }> {
  const requests: Seen[] = []
  const server = await listen(async (request, response) => {
    const { method = '', url = '', headers } = request
    const seen = { method, url, headers, body: await text(request) }
    requests.push(seen)
    answer(seen, response)
  })
  return { ...server, requests }
}

export function flood(response: http.ServerResponse): void {
  const chunk = Buffer.alloc(1024 * 1024, 'a')
  response.on('drain', () => response.write(chunk)).write(chunk)
}

export type TestCall = WebCall & { asked: string[]; stop(): void }

/** A call that may reach loopback, and notes the hosts that it asks about. */
export function testCall(web: Partial<WebSettings> = {}, secrets: string[] = []): TestCall {
  const controller = new AbortController()
  const asked: string[] = []
  const guard = {
    web: { enabled: true, allow_private: true, allow_domains: [], deny_domains: [], ...web },
    permit: async (host: string) => void asked.push(host),
  }
  return { guard, mask: new Mask(secrets), signal: controller.signal, asked, stop: () => controller.abort() }
}

/** Until the test ends every name leads to loopback, and no name server is asked. */
export function resolveToLoopback(): void {
  const { lookup } = dns
  const spy = vi.spyOn(dns, 'lookup').mockImplementation((_host, ...rest) => lookup('127.0.0.1', ...rest))
  onTestFinished(() => spy.mockRestore())
}

export function failureOf(work: Promise<unknown>): Promise<Error> {
  return work.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error) => error,
  )
}
