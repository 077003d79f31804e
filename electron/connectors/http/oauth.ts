import { isObject, type JsonObject, jsonOf } from '#shared/value.ts'
import { Mask } from '../masking.ts'
import { SharedWork } from '../waiting.ts'
import { failureOf, readText } from './body.ts'
import { discard, type HttpReply, send } from './client.ts'
import { admit, alreadyPermitted, type Guard, parseAddress, type WebCall } from './guard.ts'
import type { HeaderMap } from './headers.ts'

export type OAuth2 = {
  type: 'oauth2'
  token_url: string
  client_id: string
  client_secret: string
  scopes?: string[]
  audience?: string
}

type Grant = { token: string; expires: number }
type Kept = { request: SharedWork<Grant>; expires: number }

const kept = new Map<string, Kept>()

/** A token is given up a little early, so that it does not run out on its way. */
const MOST_EARLY_MS = 30_000

/** A token by client credentials. `forget` is for one that has been refused before its time. */
export async function tokenFor(auth: OAuth2, call: WebCall): Promise<{ token: string; forget(): void }> {
  const { guard, mask, signal } = call
  mask.add(auth.client_secret)
  const url = parseAddress(auth.token_url)
  await admit(url, guard)
  signal.throwIfAborted()

  const { client_id, client_secret, scopes, audience } = auth
  const key = JSON.stringify([url, client_id, client_secret, scopes, audience, guard.web.allow_private])
  for (const [other, { request, expires }] of kept) if (request.hasFailed || expires <= Date.now()) kept.delete(other)
  const entry = kept.get(key) ?? {
    request: new SharedWork((ending) => requestToken(url, auth, { guard, mask, signal: ending })),
    expires: Number.POSITIVE_INFINITY,
  }
  kept.set(key, entry)
  const { token, expires } = await entry.request.wait(signal)
  entry.expires = expires
  mask.add(token)
  const forget = (): void => {
    entry.expires = 0
  }
  return { token, forget }
}

async function requestToken(url: URL, auth: OAuth2, { guard, mask: callMask, signal }: WebCall): Promise<Grant> {
  const { client_id, client_secret, scopes = [], audience } = auth
  const basic = basicOf(client_id, client_secret)
  const mask = new Mask([basic])
  mask.include(callMask)
  const form = {
    grant_type: 'client_credentials',
    ...(scopes.length > 0 && { scope: scopes.join(' ') }),
    ...(audience && { audience }),
  }
  const asked = Date.now()
  let reply = await postForm(url, form, { authorization: `Basic ${basic}` }, guard, signal)
  // The standard has every server take the header, but some only look in the form.
  if (reply.status === 400 || reply.status === 401) {
    discard(reply)
    reply = await postForm(url, { ...form, client_id, client_secret }, {}, guard, signal)
  }
  const subject = `The token service at ${url.host}`
  if (reply.status >= 400) throw await failureOf(reply, mask, subject)

  const grant = jsonOf(await readText(reply))
  // The reply is not quoted: it may hold a token under another name.
  if (!isObject(grant) || typeof grant.access_token !== 'string' || grant.access_token === '') {
    throw new Error(`${subject} gave no access_token. Check "token_url".`)
  }
  return { token: grant.access_token, expires: expiryOf(grant, asked) }
}

export function basicOf(clientId: string, secret: string): string {
  return btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(secret)}`)
}

export function expiryOf(grant: JsonObject, asked: number): number {
  const life = Number(grant.expires_in ?? Number.NaN) * 1000
  return Number.isFinite(life) ? asked + life - Math.min(life / 10, MOST_EARLY_MS) : Number.POSITIVE_INFINITY
}

export function postForm(
  url: URL,
  form: Record<string, string>,
  login: HeaderMap,
  guard: Guard,
  signal: AbortSignal,
): Promise<HttpReply> {
  const headers = { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' }
  const credentials = { origin: url.origin, headers: login }
  const body = new URLSearchParams(form).toString()
  return send({ url, method: 'POST', headers, body, credentials, staysAtOrigin: true }, alreadyPermitted(guard), signal)
}
