import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import type { SecretListing } from '#shared/api.ts'
import { present, Refusal } from '#shared/errors.ts'
import { HOSTED_PROVIDERS } from '#shared/providers.ts'
import { isSecretName, mentionsIn, reservedSecret, SECRET_NAME_HELP, secretVariable } from '#shared/secrets.ts'
import { providerSecret, splitModel, type UserSettings } from '#shared/settings.ts'
import { stampOf } from './files.ts'
import { homeFolder } from './home.ts'
import { forget, fromKeychain, fromMemory, heldAccounts, keep, moveHeld } from './keychain.ts'
import { writeWhole } from './writing.ts'

/** A secret of one workspace, or with no workspace the user's own. */
export interface SecretName {
  key: string
  workspace?: string
}

const VARIABLE_PREFIX = secretVariable('')
const IN_WORKSPACE = ' in '

/** Names that differ only in letter case or punctuation are one secret, as they are one variable. */
function accountOf({ key, workspace }: SecretName): string {
  const name = secretVariable(key).slice(VARIABLE_PREFIX.length).toLowerCase()
  return workspace === undefined ? name : `${name}${IN_WORKSPACE}${workspace}`
}

// A keychain cannot be listed without reading every value, so the names alone are noted here, one file for each.
function namesFolder(): string {
  return path.join(homeFolder(), 'secret-names')
}

function noteOf(account: string): string {
  return path.join(namesFolder(), hash('sha256', account))
}

/**
 * Each account, with the keychain's entry that has its value. They differ once its workspace has been moved, since a
 * keychain may be locked or out of reach just then.
 */
function notedAccounts(): Map<string, string> {
  const notes = fs.existsSync(namesFolder()) ? fs.readdirSync(namesFolder()) : []
  // The Finder leaves files of its own in a folder.
  return new Map(
    notes
      .filter((note) => !note.includes('.'))
      .map((note) => {
        const [account = '', entry = account] = fs.readFileSync(path.join(namesFolder(), note), 'utf8').split('\0')
        return [account, entry]
      }),
  )
}

function note(account: string, entry: string): void {
  writeWhole(noteOf(account), entry === account ? account : `${account}\0${entry}`)
}

/** Never one that a moved workspace has taken with it. */
function entryOf(account: string): string {
  if (!account.includes(IN_WORKSPACE)) return account
  const noted = notedAccounts()
  const taken = new Set(noted.values())
  let free = account
  for (let number = 2; taken.has(free); number += 1) free = `${number} ${account}`
  return noted.get(account) ?? free
}

function movedAccounts(accounts: string[], from: string, to: string): [before: string, after: string][] {
  return accounts.flatMap((account) => {
    const [key = ''] = account.split(IN_WORKSPACE)
    return account === accountOf({ key, workspace: from }) ? [[account, accountOf({ key, workspace: to })]] : []
  })
}

/** A workspace's secrets go with it, but for those that are set at the new place already. */
export function moveSecrets(from: string, to: string): void {
  const noted = notedAccounts()
  for (const [before, after] of movedAccounts([...noted.keys()], from, to)) {
    const entry = present(noted.get(before))
    if (!noted.has(after)) note(after, entry)
    if ((noted.get(after) ?? entry) === entry) fs.rmSync(noteOf(before), { force: true })
  }
}

/** Those that this process holds in its memory. */
export function moveHeldSecrets(from: string, to: string): void {
  for (const [before, after] of movedAccounts(heldAccounts(), from, to)) moveHeld(before, after)
}

/** Names only, in the order in which they are looked up. */
export function listSecrets(workspace: string): SecretListing[] {
  const fromEnvironment = Object.keys(process.env).filter(
    (name) => name.startsWith(VARIABLE_PREFIX) && process.env[name],
  )
  const held = heldAccounts()
  const kept = [...new Set([...held, ...notedAccounts().keys()])].sort().flatMap((account): SecretListing[] => {
    const [name = ''] = account.split(IN_WORKSPACE)
    const scope = account === name ? 'user' : account === accountOf({ key: name, workspace }) && 'workspace'
    return scope && isSecretName(name) ? [{ name, scope, isHeld: held.includes(account) }] : []
  })
  return [
    ...fromEnvironment.sort().map(
      (name): SecretListing => ({
        name: name.slice(VARIABLE_PREFIX.length).toLowerCase(),
        scope: 'environment',
        isHeld: false,
      }),
    ),
    ...kept.sort((a, b) => b.scope.localeCompare(a.scope)),
  ]
}

/** False if there is no keychain to put it in. */
export async function setSecret(name: SecretName, value: string, inMemory = false): Promise<boolean> {
  if (!isSecretName(name.key)) throw new Refusal(SECRET_NAME_HELP)
  if (value === '') throw new Refusal('A secret cannot be empty.')
  const account = accountOf(name)
  const entry = inMemory ? account : entryOf(account)
  if (!(await keep(entry, value, inMemory))) return false
  if (inMemory) return true
  if (fromMemory(account) !== undefined) await forget(account)
  note(account, entry)
  return true
}

/** False if there was none. */
export async function removeSecret(name: SecretName): Promise<boolean> {
  const account = accountOf(name)
  const wasHeld = fromMemory(account) !== undefined
  const wasThere = (await forget(wasHeld ? account : entryOf(account))) || fs.existsSync(noteOf(account))
  if (!wasHeld) fs.rmSync(noteOf(account), { force: true })
  return wasThere
}

interface ReservedEntry {
  account: string
  /** The keychain's entry. */
  name(): string
  /** Changes with every `note`. Undefined if there has been none. */
  stamp(): string | undefined
  /** Says that the entry has been written. */
  note(): void
  remove(): void
}

/** A place in the keychain that no secret can name, since its `key` has a colon. It follows its workspace as secrets do. */
export function reservedEntry(name: SecretName & { key: `${string}:${string}` }): ReservedEntry {
  const account = accountOf(name)
  return {
    account,
    name: () => entryOf(account),
    stamp: () => stampOf(noteOf(account)),
    note: () => note(account, entryOf(account)),
    remove: () => fs.rmSync(noteOf(account), { force: true }),
  }
}

type FoundSecret = { value: string; scope: SecretListing['scope'] }

async function keptValue(name: SecretName): Promise<string | null> {
  return fromMemory(accountOf(name)) ?? fromKeychain(entryOf(accountOf(name)))
}

/** The environment comes first, then the workspace's own, then the user's. */
export async function findSecret({ key, workspace }: SecretName): Promise<FoundSecret | undefined> {
  const variable = process.env[secretVariable(key)]
  if (variable) return { value: variable, scope: 'environment' }
  for (const name of workspace === undefined ? [{ key }] : [{ key, workspace }, { key }]) {
    const value = await keptValue(name)
    if (value) return { value, scope: 'workspace' in name ? 'workspace' : 'user' }
  }
  return undefined
}

/** The variables of provider keys and mail passwords. Under such a name a workspace gets only a secret of its own. */
export function reservedSecrets(settings: UserSettings): string[] {
  const { providers, email, model, helper_model, embedding_model, workspaces } = settings
  const keys = [
    ...HOSTED_PROVIDERS.flatMap(({ type, isAlwaysReserved }) => (isAlwaysReserved ? type : [])),
    ...Object.keys(providers),
    ...[model, helper_model, embedding_model].flatMap((reference = '') => splitModel(reference)?.provider ?? []),
  ].map(providerSecret)
  const passwords = Object.values(email).flatMap(({ password, oauth }) =>
    mentionsIn(`${password} ${oauth?.client_secret}`, []).map(({ key }) => key),
  )
  const clusters = [settings, ...Object.values(workspaces)].flatMap(({ cluster }) =>
    mentionsIn(`${cluster?.api_key} ${cluster?.encryption_key}`, []).map(({ key }) => key),
  )
  const { ntfy, telegram } = settings.phone ?? {}
  const phone = mentionsIn(`${ntfy?.token} ${telegram?.token}`, []).map(({ key }) => key)
  return [...keys, ...passwords, ...clusters, ...phone].map(secretVariable)
}

/** The one that is set for this workspace, which is never a provider's key or a mail password. */
export async function workspaceSecret(key: string, workspace: string): Promise<FoundSecret> {
  const value = await keptValue({ key, workspace })
  if (!value) throw new Refusal(reservedSecret(key))
  return { value, scope: 'workspace' }
}
