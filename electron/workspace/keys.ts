import type { AsyncEntry } from '@napi-rs/keyring'
import type { KeySource } from '#shared/api.ts'
import { HOSTED_PROVIDERS, isHosted } from '#shared/settings.ts'

// Model providers' keys. They come from the keychain, the environment or memory, and are never put in a file.

const held = new Map<string, string>()

/** A run asks on every model call, and the keychain is slow. */
const lookups = new Map<string, { key: Promise<string | null>; until: number }>()
const LOOKUP_LIFE_MS = 10_000

function secretName(provider: string): string {
  return `${provider}_api_key`
}

async function keychainEntry(provider: string): Promise<AsyncEntry> {
  const { AsyncEntry } = await import('@napi-rs/keyring')
  // Without a Secret Service the library would use the kernel's store, which forgets everything at a reboot.
  return new AsyncEntry('Stepwell', secretName(provider), { linux: { store: 'secret-service' } })
}

function fromKeychain(provider: string): Promise<string | null> {
  const known = lookups.get(provider)
  if (known && known.until > Date.now()) return known.key
  const key = keychainEntry(provider)
    .then((entry) => entry.getPassword())
    .catch(() => null)
  lookups.set(provider, { key, until: Date.now() + LOOKUP_LIFE_MS })
  return key
}

export function keyVariables(provider: string, type: string): string[] {
  const ours = `STEPWELL_SECRET_${secretName(provider).replace(/[-.]/g, '_').toUpperCase()}`
  return [ours, ...(isHosted(type) ? HOSTED_PROVIDERS[type].variables : [])]
}

export async function findKey(provider: string, type: string): Promise<{ key: string; source: KeySource } | undefined> {
  const [ours, ...usual] = keyVariables(provider, type).map((name) => process.env[name])
  const found = (key: string | null | undefined, source: KeySource): { key: string; source: KeySource } | undefined =>
    key?.trim() ? { key: key.trim(), source } : undefined
  return (
    found(held.get(provider), 'memory') ??
    found(ours, 'environment') ??
    found(await fromKeychain(provider), 'keychain') ??
    found(usual.find(Boolean), 'environment')
  )
}

/** False if this machine has no keychain, or it stayed locked. */
export async function storeKey(provider: string, key: string): Promise<boolean> {
  try {
    await (await keychainEntry(provider)).setPassword(key)
  } catch {
    return false
  }
  held.delete(provider)
  lookups.delete(provider)
  return true
}

/** Keeps a key until this process ends. */
export function holdKey(provider: string, key: string): void {
  held.set(provider, key)
}

export async function removeKey(provider: string): Promise<void> {
  if (held.delete(provider) || !(await fromKeychain(provider))) return
  await (await keychainEntry(provider)).deleteCredential()
  lookups.delete(provider)
}
