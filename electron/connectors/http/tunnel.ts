import { once } from 'node:events'
import http from 'node:http'
import https from 'node:https'
import { isIPv6, type Socket } from 'node:net'
import { unescape as decoded } from 'node:querystring'
import { Refusal } from '#shared/errors.ts'
import { trustSystemCertificates } from '../certificates.ts'
import { networkFault } from './faults.ts'
import { hostOf } from './guard.ts'

const CONNECT_MS = 30_000
const SOCKS_PORT = 1080

export function authority(host: string, port: number): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`
}

async function bySocks(proxy: URL, host: string, port: number): Promise<Socket> {
  const { SocksClient } = await import('socks')
  const { socket } = await SocksClient.createConnection({
    proxy: {
      host: hostOf(proxy),
      port: Number(proxy.port || SOCKS_PORT),
      type: proxy.protocol.includes('4') ? 4 : 5,
      userId: decoded(proxy.username),
      password: decoded(proxy.password),
    },
    command: 'connect',
    destination: { host, port },
    timeout: CONNECT_MS,
  })
  return socket
}

async function byConnect(proxy: URL, host: string, port: number): Promise<Socket> {
  const target = authority(host, port)
  const login = Buffer.from(`${decoded(proxy.username)}:${decoded(proxy.password)}`).toString('base64')
  const headers = { host: target, ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }) }
  if (proxy.protocol === 'https:') trustSystemCertificates()
  const request = (proxy.protocol === 'https:' ? https : http).request(proxy.origin, {
    method: 'CONNECT',
    path: target,
    headers,
    agent: false,
    timeout: CONNECT_MS,
    // Node would take it from `host`, which is the target's.
    servername: /[a-z]/i.test(proxy.hostname) && !proxy.hostname.startsWith('[') ? proxy.hostname : '',
  })
  request.on('timeout', () => request.destroy(new Error('the connection timed out')))
  const [{ statusCode: status = 0 }, socket, head] = (await once(request.end(), 'connect')) as [
    http.IncomingMessage,
    Socket,
    Buffer,
  ]
  if (status >= 200 && status < 300) {
    // Mail servers and MySQL speak first.
    if (head.length > 0) socket.unshift(head)
    return socket.setTimeout(0)
  }
  socket.destroy()
  if (status === 407 || status === 401) {
    const cure = proxy.username
      ? 'refused its user or password'
      : 'wants a login. Put one in HTTPS_PROXY, as in http://user:password@host:port'
    throw new Refusal(`The proxy ${proxy.host} ${cure}.`)
  }
  if (status >= 500) throw new Error(`it could not reach ${target} (${status})`)
  throw new Refusal(
    `The proxy ${proxy.host} refuses to connect to ${target} (${status}). To go there directly, add the host to NO_PROXY.`,
  )
}

/** A connection that a proxy passes on, whatever is spoken over it. */
export function tunnel(proxy: URL, host: string, port: number): Promise<Socket> {
  return (proxy.protocol.startsWith('socks') ? bySocks : byConnect)(proxy, host, port).catch((error: unknown) => {
    throw error instanceof Refusal ? error : new Error(`the proxy ${proxy.host} failed: ${networkFault(error)}`)
  })
}
