import { Refusal, withoutEffect } from '#shared/errors.ts'
import type { RunFiles } from '#shared/files/access.ts'
import { isObject, type Json, jsonOf, toText } from '#shared/value.ts'
import { withMaskedErrors } from '../masking.ts'
import { credentialsFor, type Site } from './auth.ts'
import { failureOf, readText } from './body.ts'
import { type HttpReply, type HttpRequest, send } from './client.ts'
import { readContent } from './download.ts'
import { askingOnce, parseAddress, type WebCall } from './guard.ts'
import { type Pair, withQuery } from './headers.ts'
import { refuseIfError } from './reply-errors.ts'
import { type Content, requestBody } from './request-body.ts'

export type ApiRequest = Site &
  Content & {
    method?: string
    query?: Pair[]
    redirects?: number
    /** The reply's, whatever it declares. */
    encoding?: string
  }

/** With no `files`, only text is sent and taken. */
export type ApiCall = WebCall & { files?: RunFiles }

/** What is left of a call that a redirect sends to another host. */
export type Onward = { url: string; method: string; redirects: number }

export type ApiResult = { text: string; data: { status: number; headers: Json; body: Json } }

const IDEMPOTENCY_KEY = /idempoten(cy|ce)[-_]?(key|token)$|^paypal-request-id$/i

/** Thrown to leave a call at a redirect. It is no Error, so masking lets it by. */
class Leaving {
  readonly onward: Onward

  constructor(onward: Onward) {
    this.onward = onward
  }
}

/** As `callApi`, but it stops short of another host, so that a question about that never has to repeat this request. */
export function callOneHost(request: ApiRequest, call: ApiCall): Promise<ApiResult | Onward> {
  function leaveAtOtherHost({ url, method, redirects = 0 }: HttpRequest): void {
    // An address with a secret in it cannot be recorded, and is followed at once.
    if (url.hostname !== parseAddress(request.url).hostname && call.mask.text(url.href) === url.href)
      throw new Leaving({ url: url.href, method, redirects })
  }
  return callApi(request, call, leaveAtOtherHost).catch((error: unknown) =>
    error instanceof Leaving ? error.onward : Promise.reject(error),
  )
}

export function callApi(
  request: ApiRequest,
  call: ApiCall,
  beforeRedirect?: (next: HttpRequest) => void,
): Promise<ApiResult> {
  return withMaskedErrors(call, async () => resultOf(await replyTo(request, call, beforeRedirect), call, request))
}

/** Whatever its status. Its errors are not masked. */
export async function replyTo(
  request: ApiRequest,
  call: ApiCall,
  beforeRedirect?: (next: HttpRequest) => void,
): Promise<HttpReply> {
  const { mask, signal } = call
  const guard = askingOnce(call.guard)
  const method = (request.method ?? 'GET').trim().toUpperCase()
  if (!/^[A-Z-]+$/.test(method) || method === 'CONNECT') {
    throw new Refusal(`"${request.method}" is not a method that a step can use. Use one such as GET or POST.`)
  }
  const url = withQuery(parseAddress(request.url), request.query ?? [])
  const content = await requestBody(request, method, call.files).catch((error: unknown) =>
    Promise.reject(withoutEffect(error)),
  )
  const credentials = await credentialsFor(request, { guard, mask, signal }).catch((error: unknown) =>
    Promise.reject(withoutEffect(error)),
  )
  const first = { url, method, credentials, redirects: request.redirects, ...content }
  // Only the sender knows the boundary that belongs in a multipart form's type.
  if (content.body && !content.headers['content-type']) delete credentials.headers['content-type']
  // The type belongs to the body, which a redirect may take to an origin that gets no other header.
  const type = credentials.headers['content-type']
  if (type && first.body) first.headers['content-type'] = type
  return send(first, guard, signal, beforeRedirect)
}

export async function resultOf(
  reply: HttpReply,
  { mask, files }: ApiCall,
  { encoding, errors }: Pick<ApiRequest, 'encoding' | 'errors'>,
): Promise<ApiResult> {
  if (reply.status >= 400) throw await failureOf(reply, mask)
  const unmasked = await (files ? readContent(reply, { files, mask, encoding }) : readText(reply, encoding))
  const head = { status: reply.status, headers: mask.json(reply.headers) }
  if (typeof unmasked !== 'string') return { text: toText(unmasked), data: { ...head, body: unmasked } }
  const text = mask.text(unmasked)
  // Parsed before masking, which would break JSON where a secret stands as a number.
  const body = mask.json(jsonOf(unmasked)) ?? (text === '' ? null : text)
  refuseIfError(reply.url.host, body, errors)
  return { text, data: { ...head, body } }
}

/** Whether the server can tell a repeat of it from a new request. The key is the same in every try of a step. */
export function hasIdempotencyKey({ headers = [], query = [], json, form }: ApiRequest): boolean {
  const fields = Object.entries(isObject(json) ? json : (form ?? {})).map(([name, value]) => ({ name, value }))
  return [...headers, ...query, ...fields].some(
    ({ name, value }) => IDEMPOTENCY_KEY.test(name.trim()) && toText(value ?? '').trim() !== '',
  )
}
