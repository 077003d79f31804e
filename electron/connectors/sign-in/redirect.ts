import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { codeOf, messageOf, Refusal } from '#shared/errors.ts'
import { hostOf } from '../http/guard.ts'

const USUAL_ADDRESS = 'http://127.0.0.1/callback'
const PAGE_HEADERS = {
  'content-type': 'text/plain; charset=utf-8',
  'x-content-type-options': 'nosniff',
  connection: 'close',
}

export interface Redirect {
  address: string
  /** The query that the browser came back with, and the way to tell it how things ended. */
  arrival: Promise<{ query: URLSearchParams; show(text: string): void }>
  close(): void
}

/** Listens on this machine alone. A request with another `state` is not this sign-in's, and changes nothing. */
export async function listenForRedirect(state: string, wanted = USUAL_ADDRESS): Promise<Redirect> {
  const url = new URL(wanted)
  const { promise: arrival, resolve } = Promise.withResolvers<Awaited<Redirect['arrival']>>()
  let hasArrived = false
  const server = http.createServer((request, response) => {
    const asked = URL.parse(request.url ?? '', url.href)
    if (hasArrived || asked?.pathname !== url.pathname || asked.searchParams.get('state') !== state) {
      response.writeHead(400, PAGE_HEADERS).end('Stepwell is not waiting for this sign-in. Start it again from there.')
      return
    }
    hasArrived = true
    resolve({ query: asked.searchParams, show: (text) => void response.writeHead(200, PAGE_HEADERS).end(text) })
  })
  server.listen(Number(url.port), url.hostname === 'localhost' ? '127.0.0.1' : hostOf(url))
  await once(server, 'listening').catch((error: unknown) => {
    const fault = codeOf(error) === 'EADDRINUSE' ? 'another program is using its port' : messageOf(error)
    throw new Refusal(`Stepwell cannot listen at ${wanted}: ${fault}.`)
  })
  const { port } = server.address() as AddressInfo
  return {
    // Services compare it letter for letter, so not even a closing slash is added.
    address: url.port ? wanted : wanted.replace(/^http:\/\/[^/]+/i, `$&:${port}`),
    arrival,
    close: () => void server.close(),
  }
}
