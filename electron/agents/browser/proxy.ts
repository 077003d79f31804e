import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import { type Duplex, pipeline } from 'node:stream'
import { Refusal } from '#shared/errors.ts'
import { dial } from '../../connectors/http/dial.ts'
import { hostOf, parseAddress, type WebSettings, webRefusal } from '../../connectors/http/guard.ts'

export interface NetworkRules {
  web: WebSettings
  /** The permission rule that denies a host, if there is one. */
  denyingRule?(host: string): string | undefined
}

export interface GuardedProxy {
  address: string
  /** Why the latest connection to a host failed. The browser itself learns only that it did. */
  faults: Map<string, unknown>
  close(): void
}

function connect(url: URL, { web, denyingRule }: NetworkRules, signal: AbortSignal): Promise<Socket> {
  const refusal = webRefusal(url, web)
  if (refusal) throw refusal
  const host = hostOf(url)
  const rule = denyingRule?.(host)
  if (rule)
    throw new Refusal(`web(${host}) is refused. The rule ${rule} denies it.`, {
      code: 'permission_refused',
      details: { effect: `web(${host})` },
    })
  const port = Number(url.port || 80)
  // A tunnel does not say what is spoken over it.
  return dial({ host, port, isPlainHttp: port !== 443, isGuarded: !web.allow_private }, signal)
}

/**
 * The browser's only way out. Redirects, workers and WebSockets escape a hook on the page, and the browser would look
 * names up for itself, so the rules are applied here, where each connection is made.
 */
export async function startProxy(rules: NetworkRules): Promise<GuardedProxy> {
  const faults = new Map<string, unknown>()
  const clients = new Set<Duplex>()

  async function reach(address: string, client: Duplex, use: (upstream: Socket, url: URL) => void): Promise<void> {
    let host = address
    const left = new AbortController()
    const hangUp = (): void => left.abort()
    client.once('close', hangUp)
    const fail = (error: unknown): void => {
      if (!left.signal.aborted) faults.set(host, error)
      client.destroy()
    }
    try {
      const url = parseAddress(address)
      host = hostOf(url)
      faults.delete(host)
      const upstream = await connect(url, rules, left.signal)
      upstream.on('error', fail).once('close', () => client.off('close', hangUp))
      use(upstream, url)
    } catch (error) {
      fail(error)
    }
  }

  const server = http.createServer((request, response) =>
    reach(request.url ?? '', request.socket, (upstream, url) => {
      const { 'proxy-connection': _, ...headers } = request.headers
      const options = { method: request.method, path: url.pathname + url.search, headers }
      const onward = http.request({ ...options, createConnection: () => upstream }, (reply) => {
        try {
          response.writeHead(reply.statusCode ?? 502, reply.rawHeaders)
          pipeline(reply, response, () => upstream.destroy())
        } catch {
          // Node reads some statuses and headers that it will not write.
          response.destroy()
        }
      })
      request.pipe(onward.on('error', () => response.destroy()))
    }),
  )
  server.on('connect', (request, client, head) =>
    reach(`http://${request.url}`, client, (upstream) => {
      client.write('HTTP/1.1 200 Connection established\r\n\r\n')
      upstream.write(head)
      client.pipe(upstream).pipe(client)
    }),
  )
  server.on('connection', (client) => {
    clients.add(client)
    client.on('error', () => client.destroy()).on('close', () => clients.delete(client))
  })

  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    faults,
    close() {
      server.close()
      for (const client of clients) client.destroy()
    },
  }
}
