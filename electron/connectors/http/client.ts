import type { Dispatcher, FormData } from 'undici'
import { isWithoutEffect, Refusal, withoutEffect } from '#shared/errors.ts'
import { mapValues } from '#shared/value.ts'
import { trustSystemCertificates } from '../certificates.ts'
import { untilAborted } from '../waiting.ts'
import { dispatcherFor } from './dispatchers.ts'
import { explained, turnsDown } from './faults.ts'
import { admit, askingOnce, type Guard, parseAddress } from './guard.ts'
import { type HeaderMap, type Pair, withQuery } from './headers.ts'

/** What is sent to one origin and to no other. */
export interface Credentials {
  origin: string
  headers: HeaderMap
  query?: Pair & { value: string }
  /** Called when the origin answers 401. */
  onRefused?(): void
  /** After a 401, puts a new token in `headers` if it can. The request is then sent once more. */
  renew?(challenge: string): Promise<boolean>
}

export interface HttpRequest {
  url: URL
  method: string
  /** These follow redirects, so they hold nothing private. */
  headers: HeaderMap
  /** A redirect may send it again, so it is no stream. */
  body?: string | Uint8Array | Blob | FormData
  credentials?: Credentials
  /** Refuses a redirect to another origin. */
  staysAtOrigin?: boolean
  /** How many led here. */
  redirects?: number
}

/** It is not masked yet, and its body must be read or discarded. */
export interface HttpReply {
  url: URL
  status: number
  headers: HeaderMap
  stream: Dispatcher.ResponseData['body']
  /** The first request surely had no effect. */
  isTurnedDown: boolean
}

const MOST_REDIRECTS = 10
const REDIRECTS = new Set([301, 302, 303, 307, 308])
const USUAL_HEADERS = { 'user-agent': 'Stepwell', accept: '*/*', 'accept-encoding': 'gzip, br' }

/** The one way out to the web. Redirects are followed here, since undici would skip the guard and forward API keys. */
export async function send(
  first: HttpRequest,
  guard: Guard,
  signal: AbortSignal,
  beforeRedirect?: (next: HttpRequest) => void,
): Promise<HttpReply> {
  const onceGuard = askingOnce(guard)
  let request = first
  for (let redirects = first.redirects ?? 0; redirects <= MOST_REDIRECTS; redirects++) {
    await admit(request.url, onceGuard)
    // A 303 has said that the request was carried out, whatever comes of fetching its result.
    const wasTaken = request.method !== first.method
    const reply = await exchangeRenewing(request, guard, signal).catch((error: unknown) =>
      Promise.reject(withoutEffect(error, isWithoutEffect(error) && !wasTaken)),
    )
    const { location } = reply.headers
    if (!REDIRECTS.has(reply.status) || location === undefined)
      return { ...reply, isTurnedDown: reply.isTurnedDown && !wasTaken }
    discard(reply)
    request = { ...redirected(request, reply.status, location), redirects: redirects + 1 }
    beforeRedirect?.(request)
  }
  throw new Refusal(`${first.url.host} redirected more than ${MOST_REDIRECTS} times.`)
}

/** A short body is read to its end, which saves the connection for the next request. */
export function discard({ stream }: HttpReply): void {
  if (!stream.readableEnded) setImmediate(() => stream.destroy())
  stream.on('error', () => undefined).resume()
}

async function exchangeRenewing(request: HttpRequest, guard: Guard, signal: AbortSignal): Promise<HttpReply> {
  const reply = await exchange(request, guard, signal)
  const { credentials, url } = request
  if (reply.status !== 401 || credentials?.origin !== url.origin || !credentials.renew) return reply
  const isRenewed = await credentials.renew(reply.headers['www-authenticate'] ?? '').catch((error: unknown) => {
    discard(reply)
    throw error
  })
  if (!isRenewed) return reply
  discard(reply)
  return exchange(request, guard, signal)
}

async function exchange(request: HttpRequest, { web }: Guard, signal: AbortSignal): Promise<HttpReply> {
  signal.throwIfAborted()
  const { url, method } = request
  // undici streams a Blob, though its types leave that out.
  const body = request.body as Dispatcher.DispatchOptions['body']
  const credentials = request.credentials?.origin === url.origin ? request.credentials : undefined
  const key = credentials?.query
  const { pathname, search } = key && !url.searchParams.has(key.name, key.value) ? withQuery(url, [key]) : url
  const headers = { ...USUAL_HEADERS, ...request.headers, ...credentials?.headers }
  if (url.protocol === 'https:') trustSystemCertificates()
  try {
    // undici does not notice a signal while it is still connecting.
    const reply = await untilAborted(
      dispatcherFor(web).request({ origin: url.origin, path: pathname + search, method, headers, body, signal }),
      signal,
    )
    if (reply.statusCode === 401) credentials?.onRefused?.()
    const joined = mapValues(reply.headers, (value = '') => (Array.isArray(value) ? value.join(', ') : value))
    const status = reply.statusCode
    return { url, status, headers: joined, stream: reply.body, isTurnedDown: turnsDown(status) }
  } catch (error) {
    signal.throwIfAborted()
    throw explained(`${url.host} did not answer`, error, { code: 'server_unreachable', details: {} })
  }
}

function redirected(request: HttpRequest, status: number, location: string): HttpRequest {
  // Headers are read as Latin-1, but servers write addresses in UTF-8.
  const url = parseAddress(Buffer.from(location, 'latin1').toString(), request.url)
  const next = { ...request, url }
  if (url.origin !== request.url.origin) {
    if (request.staysAtOrigin) {
      throw new Refusal(
        `${request.url.origin} redirects to ${url.origin}. If that is right, give that address instead.`,
      )
    }
    // Many redirects repeat the query that they were given.
    const key = request.credentials?.query
    if (key && url.searchParams.has(key.name, key.value)) url.searchParams.delete(key.name, key.value)
    next.credentials = undefined
  }
  // A browser would go on with a GET, whose 200 says nothing about the POST. It may be a login page.
  if (status < 303 && request.method === 'POST') {
    const outcome = status === 301 ? 'has not taken it' : 'may or may not have taken it'
    throw new Refusal(
      `${request.url.host} answered the POST with a redirect (${status}) to ${url.origin}${url.pathname}, and ${outcome}. If the POST belongs there, give that address instead.`,
    )
  }
  if (status !== 303 || request.method === 'HEAD') return next
  const { 'content-type': _, ...headers } = request.headers
  return { ...next, method: 'GET', headers, body: undefined }
}
