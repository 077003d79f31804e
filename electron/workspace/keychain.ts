import type { AsyncEntry } from '@napi-rs/keyring'
import { noteSecret } from './seen-secrets.ts'

// The system keychain, and the memory that stands in for it on a machine that has none. Nothing goes to a file.

const held = new Map<string, string>()

/** A run asks on every call, and the keychain is slow. */
const lookups = new Map<string, { value: Promise<string | null>; until: number }>()
const LOOKUP_LIFE_MS = 10_000

async function entry(account: string): Promise<AsyncEntry> {
  const { AsyncEntry } = await import('@napi-rs/keyring')
  // Without a Secret Service the library would use the kernel's store, which forgets everything at a reboot.
  return new AsyncEntry('Stepwell', account, { linux: { store: 'secret-service' } })
}

export function fromKeychain(account: string): Promise<string | null> {
  const known = lookups.get(account)
  if (known && known.until > Date.now()) return known.value
  const value = entry(account)
    .then((found) => found.getPassword())
    .catch(() => null)
  void value.then((found) => found && noteSecret(found))
  lookups.set(account, { value, until: Date.now() + LOOKUP_LIFE_MS })
  return value
}

export function fromMemory(account: string): string | undefined {
  return held.get(account)
}

export function heldAccounts(): string[] {
  return [...held.keys()]
}

export function moveHeld(from: string, to: string): void {
  const value = held.get(from)
  if (value !== undefined) held.set(to, value)
  held.delete(from)
}

/** With `inMemory` it is kept until this process ends. False if this machine has no keychain, or it stayed locked. */
export async function keep(account: string, value: string, inMemory: boolean): Promise<boolean> {
  noteSecret(value)
  if (inMemory) {
    held.set(account, value)
    return true
  }
  try {
    await (await entry(account)).setPassword(value)
  } catch {
    return false
  }
  held.delete(account)
  lookups.delete(account)
  return true
}

/** False if there was nothing to forget. */
export async function forget(account: string): Promise<boolean> {
  if (held.delete(account)) return true
  lookups.delete(account)
  if ((await fromKeychain(account)) === null) return false
  await (await entry(account)).deleteCredential()
  lookups.delete(account)
  return true
}
