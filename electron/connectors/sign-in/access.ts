import { hash } from 'node:crypto'
import { isUsersOwn, type SignInState, signInSubject } from '#shared/connections/sign-in.ts'
import { messageOf, Refusal, StepwellError, toFailure, withoutEffect } from '#shared/errors.ts'
import { TryLater } from '#shared/run/context.ts'
import { onClosing } from '../closing.ts'
import { alreadyPermitted, type WebCall } from '../http/guard.ts'
import { untilAborted } from '../waiting.ts'
import { isUnsaved, type Kept, readKept, type SignIn, type SignInId, withSignInLock, writeKept } from './kept.ts'

const RENEWAL_MS = 60_000

const renewals = new Set<Promise<unknown>>()

/** A process must not end between asking for new tokens and keeping them. Undefined if it is not doing that. */
export function renewalsUnderWay(): Promise<unknown> | undefined {
  return renewals.size > 0 ? Promise.allSettled(renewals) : undefined
}

onClosing(async () => void (await renewalsUnderWay()))

/** A step that fails with this, inside `withSignIn`, waits for the person. `reason` is a sentence. */
export function signedOut({ kind, name }: SignInId, reason: string): StepwellError {
  const message = `Sign in to ${signInSubject({ kind, name })}, in ${isUsersOwn(kind) ? 'Settings' : 'Studio'} or with \`stepwell connect ${name}\`. ${reason}`
  return withoutEffect(new StepwellError(message, { code: 'signed_out', details: { kind, name, reason } }))
}

const NEVER_SIGNED_IN = 'Nobody is signed in to it on this machine.'
const LOCKED = 'Its tokens are in the system keychain, which cannot be read. Unlock that.'

const hashOfSecret = ({ client }: SignIn): string => hash('sha256', client?.client_secret ?? '')

const hasRunOut = ({ expires = Number.POSITIVE_INFINITY }: Kept): boolean => expires <= Date.now()

/** Why what is kept is of no use, now or after a renewal. It stays, since a change to a file may be taken back. */
function lapseOf(signIn: SignIn, kept: Kept): string | undefined {
  const { recipient, client = kept.client } = signIn
  if (recipient !== kept.recipient) return `Its sign-in was for ${kept.recipient}, and it now leads to ${recipient}.`
  if (client.token_url !== kept.client.token_url || client.client_id !== kept.client.client_id)
    return 'Its token address or its client has changed since the sign-in.'
  if (client.scopes?.some((scope) => !kept.client.scopes?.includes(scope)))
    return 'It asks for more scopes than it did at the sign-in.'
  if (kept.refused?.secret === hashOfSecret(signIn)) return kept.refused.reason
  return hasRunOut(kept) && !kept.refresh ? 'Its sign-in has run out.' : undefined
}

/** As far as can be told without asking the service. */
export async function signInState(signIn: SignIn): Promise<SignInState> {
  const kept = await readKept(signIn).catch(() => null)
  if (kept === undefined) return { status: 'signed_out' }
  const reason = kept ? lapseOf(signIn, kept) : LOCKED
  return reason ? { status: 'lapsed', reason } : { status: 'signed_in' }
}

async function keptFor(signIn: SignIn, isSure = false): Promise<Kept> {
  const kept = await readKept(signIn, isSure).catch(() => Promise.reject(signedOut(signIn, LOCKED)))
  const lapse = kept && lapseOf(signIn, kept)
  if (!kept || lapse) throw signedOut(signIn, lapse ?? NEVER_SIGNED_IN)
  return kept
}

/** Stop does not cut it off: the service may have used the old refresh token up by then. */
async function renew(signIn: SignIn, kept: Kept, { guard, mask }: WebCall): Promise<Kept> {
  if (!kept.refresh) throw signedOut(signIn, `${signIn.recipient} refuses its token, which may have been revoked.`)
  mask.add(kept.refresh)
  const { requestTokens } = await import('./token-service.ts')
  const call = { guard: alreadyPermitted(guard), mask, signal: AbortSignal.timeout(RENEWAL_MS) }
  const form = { grant_type: 'refresh_token', refresh_token: kept.refresh }
  const answer = await requestTokens(signIn.client ?? kept.client, form, call).catch((error: unknown) => {
    const fault = call.signal.aborted ? 'Its token service did not answer.' : messageOf(error)
    const message = `The sign-in of ${signInSubject(signIn)} could not be renewed. ${fault}`
    if (error instanceof Refusal) throw new Refusal(message, error.failure)
    const later = `${message} Try again later.`
    throw withoutEffect(
      error instanceof TryLater ? new TryLater(later, error.afterMs) : new StepwellError(later, toFailure(error)),
    )
  })
  if ('error' in answer) {
    const reason = `Its sign-in has run out or was revoked (${answer.said}).`
    await writeKept(signIn, { ...kept, refused: { reason, secret: hashOfSecret(signIn) } })
    throw signedOut(signIn, reason)
  }
  // A service that does not rotate sends no new refresh token.
  const renewed = { recipient: kept.recipient, client: kept.client, refresh: kept.refresh, ...answer }
  await writeKept(signIn, renewed)
  return renewed
}

/**
 * A fresh access token, which the call's mask is told of. `refused` is one that the recipient has just turned down.
 * One process at a time renews a sign-in, and keeps the new tokens before anything uses them.
 *
 * @example
 * await withSignIn(context, () => context.record('read', async () => read(await accessToken(signIn, call))))
 */
export async function accessToken(signIn: SignIn, call: WebCall, refused?: string): Promise<string> {
  const { mask, signal } = call
  const isGood = (kept: Kept): boolean => !hasRunOut(kept) && kept.access !== refused
  async function inTurn(): Promise<Kept> {
    let kept = await keptFor(signIn)
    if (!isGood(kept)) kept = await keptFor(signIn, true)
    if (isGood(kept)) {
      if (isUnsaved(signIn)) await writeKept(signIn, kept)
      return kept
    }
    const renewal = renew(signIn, kept, call)
    renewals.add(renewal)
    return renewal.finally(() => renewals.delete(renewal))
  }
  let kept = await keptFor(signIn)
  if (!isGood(kept) || isUnsaved(signIn))
    kept = await untilAborted(
      withSignInLock(signIn, () => signal.aborted, inTurn),
      signal,
    )
  for (const token of [kept.access, kept.refresh ?? '']) mask.add(token)
  return kept.access
}
