import { isObject, type JsonObject, jsonOf, toText } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { failureOf, readText } from '../http/body.ts'
import { parseAddress, type WebCall } from '../http/guard.ts'
import { basicOf, expiryOf, postForm } from '../http/oauth.ts'
import type { Client, Tokens } from './kept.ts'

// Services stray from the standard, in ways that client libraries refuse: they fail with status 200, and name other
// token types.

/** An answer of no, as against a service that is out of order. `said` is masked. */
export type Denial = { error: string; said: string }

/** These show that the service knows the client, so another way to present it would not help. */
const ABOUT_THE_GRANT = ['invalid_grant', 'authorization_pending', 'slow_down', 'access_denied', 'expired_token']
const PASSING = ['server_error', 'temporarily_unavailable', 'internal_error', 'service_unavailable', 'ratelimited']

export function denialOf(error: string, description: string | null | undefined): Denial {
  return { error, said: excerpt(description ? `${error}: ${description}` : error, 300).replace(/\.$/, '') }
}

async function post(
  url: URL,
  form: Record<string, string>,
  login: Record<string, string>,
  { guard, mask, signal }: WebCall,
): Promise<{ granted: JsonObject } | Denial> {
  const reply = await postForm(url, form, login, guard, signal)
  const { status } = reply
  if (status >= 500 || [404, 405, 408, 429].includes(status)) throw await failureOf(reply, mask, url.host)
  const body = jsonOf(await readText(reply))
  // The reply is not quoted: it may hold a token under another name.
  if (!isObject(body)) throw new Error(`${url.host} answered with status ${status}, and not as a token service does.`)
  if (status < 400 && !body.error) return { granted: body }
  const error = mask.text(toText(body.error ?? `status ${status}`))
  const denial = denialOf(error, mask.text(toText(body.error_description ?? '')))
  if (PASSING.includes(error)) throw new Error(`${url.host} is out of order (${denial.said}).`)
  return denial
}

export async function postAsClient(
  address: string,
  { client_id, client_secret }: Client,
  form: Record<string, string>,
  call: WebCall,
): Promise<{ granted: JsonObject } | Denial> {
  const url = parseAddress(address)
  if (!client_secret) return post(url, { ...form, client_id }, {}, call)
  const basic = basicOf(client_id, client_secret)
  for (const secret of [basic, client_secret]) call.mask.add(secret)
  const first = await post(url, form, { authorization: `Basic ${basic}` }, call)
  if ('granted' in first || ABOUT_THE_GRANT.includes(first.error)) return first
  // The standard has every service take the header, but some only look in the form.
  const second = await post(url, { ...form, client_id, client_secret }, {}, call)
  return 'granted' in second || second.error !== 'invalid_client' ? second : first
}

export async function requestTokens(
  client: Client,
  form: Record<string, string>,
  call: WebCall,
): Promise<Tokens | Denial> {
  const { token_url, resource } = client
  const asked = Date.now()
  const answer = await postAsClient(token_url, client, { ...form, ...(resource && { resource }) }, call)
  if ('error' in answer) return answer
  const { access_token: access, refresh_token: refresh } = answer.granted
  if (typeof access !== 'string' || access === '')
    throw new Error(`${parseAddress(token_url).host} gave no access_token. Check "token_url".`)
  const expires = expiryOf(answer.granted, asked)
  const tokens: Tokens = { access, ...(Number.isFinite(expires) && { expires }) }
  if (typeof refresh === 'string' && refresh !== '') tokens.refresh = refresh
  for (const token of [access, tokens.refresh ?? '']) call.mask.add(token)
  return tokens
}
