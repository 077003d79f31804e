import { hash } from 'node:crypto'
import type { OAuthSettings } from '#shared/connections/connection.ts'
import { isUsersOwn, type SignInName, signInSubject } from '#shared/connections/sign-in.ts'
import { Refusal } from '#shared/errors.ts'
import { forget, keep, readKeychain } from '../../workspace/keychain.ts'
import { reservedEntry } from '../../workspace/secrets.ts'
import { withFileLock } from '../saving/lock.ts'

// What a sign-in gave, in the keychain. It changes only under its lock.

/** With no workspace it is the user's own. */
export type SignInId = SignInName & { workspace?: string }

/** Who Stepwell is to a token service, with its secret filled in. `resource` is what the tokens are asked for. */
export type Client = OAuthSettings & { resource?: string; issuer?: string }

export type SignIn = SignInId & {
  /** Where its access tokens go, such as an origin. They go nowhere else until the person has signed in again. */
  recipient: string
  /** Left out where the recipient itself names its token service. What it named is then kept with the tokens. */
  client?: Client
}

export type Tokens = { access: string; refresh?: string; expires?: number }

export interface Kept extends Tokens {
  recipient: string
  /** Without a secret that has a place of its own. */
  client: Client
  /** Why the token service would not renew it, and a hash of the client's secret then. */
  refused?: { reason: string; secret: string }
}

type Entry = ReturnType<typeof reservedEntry>

const known = new Map<string, { stamp: string | undefined; kept: Kept; isUnsaved?: true }>()

function entryOf({ kind, name, workspace }: SignInId): Entry {
  return reservedEntry({
    key: `${kind}:${hash('sha256', name).slice(0, 16)}`,
    workspace: isUsersOwn(kind) ? undefined : workspace,
  })
}

export function withSignInLock<T>(id: SignInId, isCalledOff: () => boolean, work: () => Promise<T>): Promise<T> {
  return withFileLock(entryOf(id).account, isCalledOff, work, 'sign-in-locks', 2)
}

/** It asks the keychain only after a change, or if it has to be `isSure`. It throws if that is locked or gone. */
export async function readKept(id: SignInId, isSure = false): Promise<Kept | undefined> {
  const entry = entryOf(id)
  const [stamp, last] = [entry.stamp(), known.get(entry.account)]
  if (stamp === undefined) return undefined
  if (last?.stamp === stamp && (!isSure || last.isUnsaved)) return last.kept
  const text = await readKeychain(entry.name())
  if (text === null) return undefined
  const kept: Kept = JSON.parse(text)
  known.set(entry.account, { stamp, kept })
  return kept
}

/** False if the keychain did not take it. This process then goes on with it all the same, as it may be the only copy. */
export async function writeKept(id: SignInId, kept: Kept): Promise<boolean> {
  const entry = entryOf(id)
  const isSaved = await keep(entry.name(), JSON.stringify(kept), false)
  if (isSaved) entry.note()
  known.set(entry.account, { stamp: entry.stamp(), kept, ...(!isSaved && { isUnsaved: true }) })
  return isSaved
}

export function isUnsaved(id: SignInId): boolean {
  return known.get(entryOf(id).account)?.isUnsaved === true
}

export function noKeychain(id: SignInId): Refusal {
  return new Refusal(
    `The sign-in of ${signInSubject(id)} needs a system keychain, since its tokens are never written to a file. Unlock the keychain or, on Linux, start one such as gnome-keyring.`,
  )
}

/** So that nobody goes through a sign-in that cannot be kept. */
export async function refuseWithoutKeychain(id: SignInId): Promise<void> {
  const trial = `trial of ${entryOf(id).account}`
  if (!(await keep(trial, 'It can be deleted.', false))) throw noKeychain(id)
  await forget(trial)
}

async function forgetKept(id: SignInId): Promise<boolean> {
  const entry = entryOf(id)
  if (entry.stamp() === undefined) return false
  await forget(entry.name())
  entry.remove()
  known.delete(entry.account)
  return true
}

/** False if there was no sign-in. */
export function signOut(id: SignInId): Promise<boolean> {
  return withSignInLock(
    id,
    () => false,
    () => forgetKept(id),
  )
}

/** The tokens are under both names while `rename` runs, so that neither a failure nor a kill loses them. */
export function moveSignIn(id: SignInId, name: string, rename: () => void): Promise<void> {
  const moved = { ...id, name }
  async function move(): Promise<void> {
    const kept = await readKept(id, true).catch(() => Promise.reject(noKeychain(id)))
    await forgetKept(moved)
    try {
      if (kept && !(await writeKept(moved, kept))) throw noKeychain(id)
      rename()
    } catch (error) {
      await forgetKept(moved)
      throw error
    }
    await forgetKept(id)
  }
  return withSignInLock(id, () => false, move)
}
