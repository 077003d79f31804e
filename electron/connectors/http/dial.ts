import dns from 'node:dns'
import { once } from 'node:events'
import net from 'node:net'
import { Refusal } from '#shared/errors.ts'
import { untilAborted } from '../waiting.ts'
import { isPublicAddress, isThisMachine } from './addresses.ts'
import { privateRefusal } from './guard.ts'
import { lookUpPublic } from './lookup.ts'
import { proxyFor } from './proxy-choice.ts'
import { authority, tunnel } from './tunnel.ts'

export interface Destination {
  host: string
  port: number
  /** For HTTP with no TLS, which has a variable of its own. */
  isPlainHttp?: boolean
  /** Refuses an address that is not public. */
  isGuarded?: boolean
}

/** None where only the proxy can look names up, as on many companies' networks. */
function addressesOf(host: string): Promise<string[]> {
  if (net.isIP(host)) return Promise.resolve([host])
  return new Promise((resolve) =>
    dns.lookup(host, { all: true }, (error, found) => resolve(error ? [] : found.map(({ address }) => address))),
  )
}

/** A connection through the proxy, or none where the way is direct, as it is to this machine and its own network. */
export async function throughProxy({
  host,
  port,
  isPlainHttp,
  isGuarded,
}: Destination): Promise<net.Socket | undefined> {
  if (isThisMachine(host)) return undefined
  const url = URL.parse(`${isPlainHttp ? 'http' : 'https'}://${authority(host, port)}`)
  const proxy = url && (await proxyFor(url))
  if (!proxy) return undefined
  const addresses = await addressesOf(host)
  if (!addresses.every(isPublicAddress)) return undefined
  if (!isGuarded) return tunnel(proxy, host, port)
  if (addresses.length === 0 && /^[^.]*$|\.(local|internal|lan|corp|home\.arpa)$/i.test(host.replace(/\.$/, '')))
    throw privateRefusal(host)
  // The proxy may get another answer for the name. With TLS the certificate shows who is there.
  if (!isPlainHttp) return tunnel(proxy, host, port)
  const checked = addresses.find(net.isIPv4) ?? addresses[0]
  if (checked) return tunnel(proxy, checked, port)
  throw new Refusal(
    `${host} cannot be looked up here, so there is no telling whether it is public. Use https://, or switch on “Private addresses too” in Settings (web.allow_private).`,
    { code: 'web_refused', details: { host } },
  )
}

/** A connected socket, for what does not go through undici. The signal cuts it at any time. */
export async function dial(to: Destination, signal?: AbortSignal): Promise<net.Socket> {
  const opening = throughProxy(to).then(async (proxied) => {
    const socket =
      proxied ?? net.connect({ host: to.host, port: to.port, ...(to.isGuarded && { lookup: lookUpPublic }) })
    const cut = (): void => void socket.destroy(new Error('Stopped'))
    socket.on('error', () => undefined).once('close', () => signal?.removeEventListener('abort', cut))
    if (signal?.aborted) cut()
    else signal?.addEventListener('abort', cut)
    if (!proxied) await once(socket, 'connect')
    return socket
  })
  return signal ? untilAborted(opening, signal) : opening
}
