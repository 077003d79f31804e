import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '#shared/errors.ts'
import { LIMITS, megabytes, RATE_LIMIT } from '#shared/limits.ts'
import { TryLater } from '#shared/run/context.ts'
import { type EveryPage, USUAL_MOST_PAGES } from '#shared/steps/pages.ts'
import { isObject, type Json, own, toValue } from '#shared/value.ts'
import { counted, described, listed, suggestion } from '#shared/wording.ts'
import { HIDDEN, withMaskedErrors } from '../masking.ts'
import { type ApiRequest, type ApiResult, replyTo, resultOf } from './api-call.ts'
import { failureOf } from './body.ts'
import { discard, type HttpReply } from './client.ts'
import { parseAddress, type WebCall } from './guard.ts'
import { isRateLimit, retryAfterMs, withQuery } from './headers.ts'
import { asksForPlace, linkedAsNext, saysItIsLast, signOfMore } from './more.ts'

/** What servers answer when asked for a page past the last. */
const PAST_THE_END = new Set([400, 404, 416])

/** What lies at `data.orders`. A key may have a dot of its own, as `@odata.nextLink` does. */
function valueAt(body: Json | undefined, path: string): Json | undefined {
  if (!isObject(body)) return undefined
  const [first = '', ...rest] = path.trim().split('.')
  return own(body, path.trim()) ?? (rest.length > 0 ? valueAt(own(body, first), rest.join('.')) : own(body, first))
}

function keysIn(body: Json, before = ''): string[] {
  if (!isObject(body)) return []
  return Object.entries(body).flatMap(([key, value]) =>
    isObject(value) && before === '' ? keysIn(value, `${key}.`) : before + key,
  )
}

function itemsOf(body: Json, key: string | undefined, page: number): Json[] {
  if (body === null) return []
  if (key === undefined && Array.isArray(body)) return body
  if (!isObject(body)) throw new Refusal(`Page ${page} is ${described(body)}, with no list of items in it.`)
  const lists = keysIn(body).filter((name) => Array.isArray(valueAt(body, name)))
  if (key === undefined && lists.length > 1)
    throw new Refusal(`Page ${page} has several lists: ${listed(lists)}. Say in "items" which holds the items.`)
  const found = valueAt(body, key ?? lists[0] ?? '')
  if (Array.isArray(found)) return found
  // Some servers leave an empty list out.
  if (found === null || (found === undefined && lists.length === 0 && page > 1)) return []
  throw new Refusal(`Page ${page} has no list${key ? ` "${key}".${suggestion(key, lists)}` : ' of items.'}`)
}

/** A last page may lack the key too, so only another that leads on shows a slip. */
function refuseWrongKey(body: Json, key: string): void {
  const likely = keysIn(body).find((name) => /next/i.test(name) && valueAt(body, name))
  if (likely && valueAt(body, key) === undefined) throw new Refusal(`Page 1 has no "${key}". Did you mean "${likely}"?`)
}

/** Leaves the rest of the query as it was written. */
function withValue(url: URL, name: string, value: string | null): URL {
  const others = new URL(url)
  others.search = url.search
    .slice(1)
    .split('&')
    .filter((part) => !new URLSearchParams(part).has(name))
    .join('&')
  return withQuery(others, [{ name, value }])
}

function followed(link: string, current: URL): URL {
  let url = parseAddress(link, current)
  if (url.origin !== current.origin)
    throw new Refusal(`The next page is at ${url.origin}, but pages must stay at ${current.origin}.`)
  // A link that repeats a secret of the request comes with it hidden.
  for (const [name, value] of url.searchParams)
    if (value.includes(HIDDEN)) url = withValue(url, name, current.searchParams.get(name))
  return Object.assign(url, { username: current.username, password: current.password })
}

function lastId(items: Json[], key = 'id'): string {
  const id = valueAt(items.at(-1), key)
  if (typeof id === 'string' || typeof id === 'number') return String(id)
  throw new Refusal(`The last item of a page has no "${key}".${suggestion(key, keysIn(items.at(-1) ?? null))}`)
}

function nextAddress(pages: EveryPage, current: URL, reply: ApiResult['data'], items: Json[]): URL | undefined {
  const { body, headers } = reply
  if (pages.type !== 'cursor' && pages.type !== 'link') {
    if (items.length === 0 || saysItIsLast(reply)) return undefined
    const name = pages.parameter.trim()
    if (pages.type === 'last_id') return withValue(current, name, lastId(items, pages.id))
    const [first, stride] = pages.type === 'number' ? [1, 1] : [0, items.length]
    const place = Number(current.searchParams.get(name) ?? first)
    if (!Number.isInteger(place)) throw new Refusal(`"${name}" in the query has to be a whole number.`)
    return withValue(current, name, String(place + stride))
  }
  const next = pages.next === undefined ? linkedAsNext(headers) : valueAt(body, pages.next)
  if (next === undefined || next === null || next === '' || next === false) return undefined
  if (typeof next === 'object' || next === true)
    throw new Refusal(`"${pages.next}" in the reply is ${described(next)}, which leads to no page.`)
  return pages.type === 'link' ? followed(String(next), current) : withValue(current, pages.parameter.trim(), `${next}`)
}

/** A list that is asked for by a POST takes its place in the body. */
function requestAt(request: ApiRequest, url: URL, parameter: string): ApiRequest {
  const [place, { json }] = [url.searchParams.get(parameter), request]
  if (!isObject(json) || place === null) return { ...request, url: url.href, query: [] }
  return { ...request, url: withValue(url, parameter, null).href, query: [], json: { ...json, [parameter]: place } }
}

/** A rate limit is waited out here, since a retry from the first page would only meet it again. */
async function replyWhenFree(request: ApiRequest, call: WebCall): Promise<HttpReply> {
  for (let tries = 1; ; tries++) {
    const reply = await replyTo(request, call)
    if (!isRateLimit(reply)) return reply
    const askedMs = retryAfterMs(reply.headers['retry-after'])
    // Without the code `server_busy`, for which the step would begin again by itself.
    if (tries === RATE_LIMIT.attempts || askedMs > RATE_LIMIT.longestMs)
      throw new TryLater((await failureOf(reply, call.mask)).message, askedMs)
    discard(reply)
    await sleep(askedMs > 0 ? askedMs : RATE_LIMIT.delay * 2 ** (tries - 1), undefined, { signal: call.signal })
  }
}

/** Gives the items of every page as the body, with the last page's status and headers. It never gives a part of them. */
export function callEveryPage(request: ApiRequest, pages: EveryPage, call: WebCall): Promise<ApiResult> {
  return withMaskedErrors(call, async () => {
    const { limit = USUAL_MOST_PAGES } = pages
    const lists: Json[][] = []
    let url = withQuery(parseAddress(request.url), request.query ?? [])
    const parameter = 'parameter' in pages ? pages.parameter.trim() : ''
    const isFromStart = !asksForPlace(url.searchParams, parameter)
    const progress = { items: 0, pages: 0 }
    let [before, size] = ['', 0]
    /** The page before, where the next one is only our guess. */
    let mayBeLast: ApiResult['data'] | undefined
    for (let page = 1; ; page++) {
      const reply = await replyWhenFree(requestAt(request, url, parameter), call)
      if (mayBeLast && PAST_THE_END.has(reply.status)) {
        discard(reply)
        return whole(mayBeLast, lists)
      }
      const { data } = await resultOf(reply, call, request)
      const items = itemsOf(data.body, pages.items, page)
      if (page === 1 && 'next' in pages && pages.next) refuseWrongKey(data.body, pages.next)
      const written = JSON.stringify(items)
      if (items.length > 0 && written === before)
        throw new Refusal(
          `Page ${page} is the same as the one before. Check how ${url.host} wants to be asked for pages.`,
        )
      before = written
      size += written.length
      if (size > LIMITS.outputBytes)
        throw new Refusal(`The pages are larger than the ${megabytes(LIMITS.outputBytes)} that one step can give.`)
      lists.push(items)
      progress.items += items.length
      progress.pages += Math.sign(items.length)

      const next = nextAddress(pages, url, data, items)
      // It takes one request past the limit to learn that numbered pages are over.
      if (page > limit && (next || items.length > 0))
        throw new Refusal(
          `${url.host} has more than ${counted(limit, 'page')}. Ask for less, or raise the limit of pages.`,
        )
      const more = signOfMore(data, isFromStart ? progress : undefined, items.length === 0)
      if (!next && more)
        throw new Refusal(
          `The pages ended after ${counted(progress.items, 'item')}, but ${url.host} says that there is more: ${more}. Check "pages" against how it wants to be asked.`,
        )
      if (!next) return whole(data, lists)
      mayBeLast = more || pages.type === 'cursor' || pages.type === 'link' ? undefined : data
      url = next
    }
  })
}

function whole(last: ApiResult['data'], lists: Json[][]): ApiResult {
  const body = lists.flat()
  return { text: toValue(body).text, data: { ...last, body } }
}
