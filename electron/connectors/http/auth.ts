import querystring from 'node:querystring'
import type { ReplyErrors } from '#shared/connections/app.ts'
import { Refusal } from '#shared/errors.ts'
import type { Credentials } from './client.ts'
import { admit, parseAddress, type WebCall } from './guard.ts'
import { type Pair, toHeaders } from './headers.ts'
import { type OAuth2, tokenFor } from './oauth.ts'

export type Auth =
  | { type: 'bearer'; token: string }
  | { type: 'basic'; username: string; password?: string }
  | { type: 'api_key'; name: string; value: string; in?: 'header' | 'query' }
  | OAuth2
  | SignedIn

/** A person's sign-in. After a 401 it is asked again, with the token that was sent and what the server wants. */
export type SignedIn = {
  type: 'signed_in'
  token(call: WebCall, refusal?: { token: string | undefined; challenge: string }): Promise<string | undefined>
}

/** An address and what is sent to its origin alone, with secrets filled in. */
export type Site = { url: string; headers?: Pair[]; auth?: Auth; errors?: ReplyErrors }

const AUTH_HEADER = /authorization$|api-?key$|(auth|access|private)-token$/

/** Admits the site, gets a token if it needs one, and tells the mask of all that will be sent. */
export async function credentialsFor(site: Site, call: WebCall): Promise<Credentials> {
  const url = parseAddress(site.url)
  const credentials: Credentials = { origin: url.origin, headers: toHeaders(site.headers ?? []) }
  const setHeader = (name: string, value: string): void => {
    Object.assign(credentials.headers, toHeaders([{ name, value }]))
  }
  await admit(url, call.guard)

  const auth = site.auth ?? loginInAddress(url)
  if (auth?.type === 'bearer') {
    // Tokens are often copied together with their scheme.
    const token = auth.token.trim().replace(/^bearer +/i, '')
    if (token === '') throw new Refusal('The bearer token is empty.')
    setHeader('Authorization', `Bearer ${token}`)
  } else if (auth?.type === 'basic') {
    const { username, password = '' } = auth
    call.mask.add(password)
    setHeader('Authorization', `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`)
  } else if (auth?.type === 'api_key') {
    call.mask.add(auth.value)
    if (auth.in === 'query') credentials.query = { name: auth.name, value: auth.value }
    else setHeader(auth.name, auth.value)
  } else if (auth?.type === 'oauth2') {
    const { token, forget } = await tokenFor(auth, call)
    setHeader('Authorization', `Bearer ${token}`)
    credentials.onRefused = forget
  } else if (auth?.type === 'signed_in') {
    let token = await auth.token(call)
    if (token) setHeader('Authorization', `Bearer ${token}`)
    credentials.renew = async (challenge) => {
      token = await auth.token(call, { token, challenge })
      if (token) setHeader('Authorization', `Bearer ${token}`)
      return token !== undefined
    }
  }

  for (const [name, value] of Object.entries(credentials.headers))
    if (AUTH_HEADER.test(name)) call.mask.addHeader(value)
  return credentials
}

function loginInAddress({ username, password }: URL): Auth | undefined {
  if (username === '' && password === '') return undefined
  return { type: 'basic', username: querystring.unescape(username), password: querystring.unescape(password) }
}
