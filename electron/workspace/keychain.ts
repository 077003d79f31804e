import { hash } from 'node:crypto'
import type { AsyncEntry } from '@napi-rs/keyring'
import { noteSecret } from './seen-secrets.ts'

// The system keychain, and the memory that stands in for it on a machine that has none. Nothing goes to a file.

const held = new Map<string, string>()

/** A run asks on every call, and the keychain is slow. */
const lookups = new Map<string, { value: Promise<string | null>; until: number }>()
const LOOKUP_LIFE_MS = 10_000

let library: Promise<typeof import('./keyring.ts')> | undefined

async function entry(account: string): Promise<AsyncEntry> {
  library ??= import('./keyring.ts')
  const { AsyncEntry } = await library
  // Without a Secret Service the library would use the kernel's store, which forgets everything at a reboot.
  return new AsyncEntry('Stepwell', account, { linux: { store: 'secret-service' } })
}

/** Windows holds no more characters in one entry. A longer value is kept in parts, which its own entry points to. */
const LONGEST_ENTRY = 1280
/** A character may count twice. */
const PART = /.{1,640}/gsu
const POINTER = /^stepwell-parts:([ab]):(\d+):(\w+)$/

async function readEntry(account: string): Promise<string | null> {
  return (await (await entry(account)).getPassword()) ?? null
}

function partsOf(account: string, head: string | null): string[] {
  const [, side, count = 0] = POINTER.exec(head ?? '') ?? []
  return Array.from({ length: Number(count) }, (_, index) => `${account} (part ${side}${index + 1})`)
}

/** Past what is remembered. It throws if the keychain cannot be read. */
export async function readKeychain(account: string): Promise<string | null> {
  for (let head = await readEntry(account); ; ) {
    const [, , , digest] = POINTER.exec(head ?? '') ?? []
    if (!digest) return head
    const value = (await Promise.all(partsOf(account, head).map(readEntry))).join('')
    if (hash('sha256', value) === digest) return value
    // Another process has written a new value meanwhile, or else someone has deleted a part.
    const now = await readEntry(account)
    if (now === head) return null
    head = now
  }
}

async function deleteEntries(accounts: string[]): Promise<void> {
  for (const account of accounts) await (await entry(account)).deleteCredential()
}

/** New parts go beside the old ones, and count only once the pointer is written, so a crash leaves one whole value. */
async function write(account: string, value: string): Promise<void> {
  const before = await readEntry(account)
  const parts = value.length > LONGEST_ENTRY || POINTER.test(value) ? (value.match(PART) ?? []) : []
  const side = POINTER.exec(before ?? '')?.[1] === 'a' ? 'b' : 'a'
  const head = parts.length > 0 ? `stepwell-parts:${side}:${parts.length}:${hash('sha256', value)}` : value
  for (const [index, part] of partsOf(account, head).entries())
    await (await entry(part)).setPassword(parts[index] ?? '')
  await (await entry(account)).setPassword(head)
  await deleteEntries(partsOf(account, before)).catch(() => undefined)
}

export function fromKeychain(account: string): Promise<string | null> {
  const known = lookups.get(account)
  if (known && known.until > Date.now()) return known.value
  const value = readKeychain(account).catch(() => null)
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
    await write(account, value)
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
  await deleteEntries([account, ...partsOf(account, await readEntry(account))])
  lookups.delete(account)
  return true
}
