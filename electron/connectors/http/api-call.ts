import { Refusal } from '#shared/errors.ts'
import { type Json, jsonOf } from '#shared/value.ts'
import { withMaskedErrors } from '../masking.ts'
import { credentialsFor, type Site } from './auth.ts'
import { failureOf, readText } from './body.ts'
import { send } from './client.ts'
import { askingOnce, parseAddress, type WebCall } from './guard.ts'
import { type HeaderMap, type Pair, withQuery } from './headers.ts'

export type ApiRequest = Site & {
  method?: string
  query?: Pair[]
  body?: string
  json?: Json
  /** The step's input, which POST, PUT and PATCH send when they have no body. */
  input?: string
}

export type ApiResult = { text: string; data: { status: number; headers: Json; body: Json } }

const SENDS_INPUT = new Set(['POST', 'PUT', 'PATCH'])

export function callApi(request: ApiRequest, call: WebCall): Promise<ApiResult> {
  return withMaskedErrors(call, async () => {
    const { mask, signal } = call
    const guard = askingOnce(call.guard)
    const method = (request.method ?? 'GET').trim().toUpperCase()
    if (!/^[A-Z-]+$/.test(method) || method === 'CONNECT') {
      throw new Refusal(`"${request.method}" is not a method that a step can use. Use one such as GET or POST.`)
    }
    const url = withQuery(parseAddress(request.url), request.query ?? [])
    const credentials = await credentialsFor(request, { guard, mask, signal })
    const reply = await send({ url, method, credentials, ...contentOf(request, method) }, guard, signal)
    if (reply.status >= 400) throw await failureOf(reply, mask)

    const unmasked = await readText(reply)
    const text = mask.text(unmasked)
    // Parsed before masking, which would break JSON where a secret stands as a number.
    const body = mask.json(jsonOf(unmasked)) ?? (text === '' ? null : text)
    return { text, data: { status: reply.status, headers: mask.json(reply.headers), body } }
  })
}

function contentOf({ body, json, input }: ApiRequest, method: string): { headers: HeaderMap; body?: string } {
  if (json !== undefined) return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(json) }
  const text = body ?? (SENDS_INPUT.has(method) ? input : undefined)
  if (!text) return { headers: {} }
  const isJson = /^\s*[[{]/.test(text) && jsonOf(text) !== null
  return { headers: { 'content-type': isJson ? 'application/json' : 'text/plain; charset=utf-8' }, body: text }
}
