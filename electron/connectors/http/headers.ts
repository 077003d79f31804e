import { Refusal } from '#shared/errors.ts'
import { own } from '#shared/value.ts'

/** One whose value is null is not sent. */
export type Pair = { name: string; value: string | null }

/** Names are in lower case. */
export type HeaderMap = Record<string, string>

/** The client works these out. They turn up in requests copied from a browser, and are passed over. */
const FRAMING = new Set([
  'host',
  'content-length',
  'transfer-encoding',
  'connection',
  'keep-alive',
  'upgrade',
  'expect',
])

/** A message never shows a value, which may be a secret too short to mask. */
export function toHeaders(pairs: readonly Pair[]): HeaderMap {
  const headers: HeaderMap = {}
  for (const pair of pairs) {
    if (pair.value === null) continue
    const [name, value] = [pair.name.trim().toLowerCase(), pair.value.trim()]
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
      throw new Refusal(`${JSON.stringify(pair.name)} cannot be the name of a header. Use letters, digits and hyphens.`)
    }
    if (/[^\t\x20-\x7e\xa0-\xff]/.test(value)) {
      const culprit = /[\r\n]/.test(value) ? 'a line break' : 'a character outside Latin-1 text'
      throw new Refusal(`The header "${pair.name}" has ${culprit} in it, which a header cannot carry.`)
    }
    if (FRAMING.has(name)) continue
    const earlier = own(headers, name)
    headers[name] = earlier === undefined ? value : `${earlier}${name === 'cookie' ? ';' : ','} ${value}`
  }
  return headers
}

/** Leaves the query that is there as it was written. */
export function withQuery(url: URL, pairs: readonly Pair[]): URL {
  const encode = (text: string): string => encodeURIComponent(text.toWellFormed())
  const added = pairs.flatMap(({ name, value }) => (value === null ? [] : `${encode(name)}=${encode(value)}`))
  if (added.length === 0) return url
  const longer = new URL(url)
  longer.search = [url.search.slice(1), ...added].filter(Boolean).join('&')
  return longer
}

/** GitHub says so with a 403, and others with a 503. */
export function isRateLimit({ status, headers }: { status: number; headers: HeaderMap }): boolean {
  return status === 429 || ((status === 403 || status === 503) && retryAfterMs(headers['retry-after']) > 0)
}

/** A Retry-After header gives seconds or a date. 0 if it gives neither. */
export function retryAfterMs(header = ''): number {
  return (/^\d{1,9}(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0
}
