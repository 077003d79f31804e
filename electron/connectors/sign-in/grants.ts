import { hash, randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type SignInPrompt, signInSubject } from '#shared/connections/sign-in.ts'
import { messageOf, Refusal, toFailure } from '#shared/errors.ts'
import { mapValues, toText } from '#shared/value.ts'
import { admit, parseAddress, type WebCall } from '../http/guard.ts'
import { untilAborted } from '../waiting.ts'
import {
  type Client,
  noKeychain,
  refuseWithoutKeychain,
  type SignIn,
  type Tokens,
  withSignInLock,
  writeKept,
} from './kept.ts'
import { listenForRedirect } from './redirect.ts'
import { type Denial, denialOf, postAsClient, requestTokens } from './token-service.ts'

export interface Asking extends WebCall {
  /** By a code that is typed in on any device, in place of this machine's browser. */
  byDevice?: boolean
  /** Sends the person on their way. */
  prompt(prompt: SignInPrompt): void
}

/** Gives the client for a sign-in that has none of its own, once the address for the way back is known. */
export interface ClientSource {
  redirect_uri?: string
  find(redirect: string | undefined, call: WebCall): Promise<Client>
}

const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code'
const USUAL_INTERVAL_S = 5

const randomText = (): string => randomBytes(32).toString('base64url')

function refusalOf({ error, said }: Denial): Refusal {
  if (error === 'access_denied') return new Refusal(`Access was refused (${said}). Sign in again, and allow it.`)
  if (error === 'expired_token') return new Refusal('The code ran out before it was typed in. Sign in again.')
  return new Refusal(`The service said ${said}. Check the client’s id, secret, scopes and redirect address.`)
}

function requestOf({ client_id, scopes = [], audience, resource, parameters = {} }: Client): Record<string, string> {
  return {
    ...mapValues(parameters, (value) => toText(value)),
    client_id,
    ...(scopes.length > 0 && { scope: scopes.join(' ') }),
    ...(audience && { audience }),
    ...(resource && { resource }),
  }
}

async function keepTokens(signIn: SignIn, client: Client, tokens: Tokens | Denial): Promise<void> {
  if ('error' in tokens) throw refusalOf(tokens)
  const kept = {
    ...tokens,
    recipient: signIn.recipient,
    client: signIn.client ? { ...client, client_secret: undefined } : client,
  }
  if (
    !(await withSignInLock(
      signIn,
      () => false,
      () => writeKept(signIn, kept),
    ))
  )
    throw noKeychain(signIn)
}

async function byBrowser(signIn: SignIn, source: ClientSource, asking: Asking): Promise<void> {
  const [state, verifier] = [randomText(), randomText()]
  const redirect = await listenForRedirect(state, source.redirect_uri)
  try {
    const client = await source.find(redirect.address, asking)
    if (!client.authorization_url) return await byDevice(signIn, client, asking)
    await admit(parseAddress(client.token_url), asking.guard)
    const url = parseAddress(client.authorization_url)
    const request = {
      ...requestOf(client),
      response_type: 'code',
      redirect_uri: redirect.address,
      state,
      code_challenge: hash('sha256', verifier, 'base64url'),
      code_challenge_method: 'S256',
    }
    for (const [name, value] of Object.entries(request)) url.searchParams.set(name, value)
    asking.prompt({ url: url.href })

    const { query, show } = await untilAborted(redirect.arrival, asking.signal)
    try {
      const [error, code, issuer] = [query.get('error'), query.get('code'), query.get('iss')]
      if (issuer && client.issuer && issuer !== client.issuer)
        throw new Refusal(`The answer came from ${issuer}, and not from ${client.issuer}.`)
      if (error || !code) throw refusalOf(denialOf(error ?? 'nothing', query.get('error_description')))
      asking.mask.add(code)
      const form = { grant_type: 'authorization_code', code, redirect_uri: redirect.address, code_verifier: verifier }
      await keepTokens(signIn, client, await requestTokens(client, form, asking))
    } catch (error) {
      show('The sign-in did not succeed. Stepwell says why. You can close this tab.')
      throw error
    }
    show(`Stepwell is signed in to ${signInSubject(signIn)}. You can close this tab.`)
  } finally {
    redirect.close()
  }
}

async function byDevice(signIn: SignIn, client: Client, asking: Asking): Promise<void> {
  if (!client.device_url)
    throw new Refusal('It has no "device_url", so it needs a browser that can reach this machine. Leave out --device.')
  for (const address of [client.device_url, client.token_url]) await admit(parseAddress(address), asking.guard)
  const answer = await postAsClient(client.device_url, client, requestOf(client), asking)
  if ('error' in answer) throw refusalOf(answer)
  // Google calls it verification_url.
  const { device_code, user_code, verification_url, verification_uri = verification_url, interval } = answer.granted
  if (typeof device_code !== 'string' || typeof user_code !== 'string' || typeof verification_uri !== 'string')
    throw new Refusal('The service gave no code to type in. Check "device_url".')
  asking.mask.add(device_code)
  asking.prompt({ url: parseAddress(verification_uri).href, code: user_code })
  for (let seconds = Number(interval) > 0 ? Number(interval) : USUAL_INTERVAL_S; ; ) {
    await sleep(seconds * 1000, undefined, { signal: asking.signal })
    const tokens = await requestTokens(client, { grant_type: DEVICE_GRANT, device_code }, asking)
    if (!('error' in tokens) || !['authorization_pending', 'slow_down'].includes(tokens.error))
      return keepTokens(signIn, client, tokens)
    if (tokens.error === 'slow_down') seconds += USUAL_INTERVAL_S
  }
}

/** Returns once the person has signed in and the tokens are kept. Until then, an earlier sign-in stays as it is. */
export async function askToSignIn(signIn: SignIn, source: ClientSource, asking: Asking): Promise<void> {
  await refuseWithoutKeychain(signIn)
  try {
    if (asking.byDevice) await byDevice(signIn, await source.find(undefined, asking), asking)
    else await byBrowser(signIn, source, asking)
  } catch (error) {
    const { signal } = asking
    const ended = signal.reason?.name === 'TimeoutError' ? 'It took too long. Sign in again.' : 'It was cancelled.'
    const fault = signal.aborted ? ended : messageOf(asking.mask.error(error))
    throw new Refusal(`The sign-in to ${signInSubject(signIn)} did not succeed. ${fault}`, toFailure(error))
  }
}
