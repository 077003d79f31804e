import { type Escape, escaped } from './expr/escaping.ts'
import { isObject, type Json, type KeyPath, mapValues } from './value.ts'

/** `{secrets:key}`, as it is spelled out in a file. */
const SECRET_MENTION = /\{secrets:([\w.-]+)\}/g

export const SECRET_NAME_HELP = 'A secret’s name has letters, digits, -, _ and dots, and is 100 characters at most.'

export function isSecretName(name: string): boolean {
  return /^[\w.-]{1,100}$/.test(name)
}

/** The variable that a secret can come from. Names that share one are the same secret. */
export function secretVariable(key: string): string {
  return `STEPWELL_SECRET_${key.replace(/[-.]/g, '_').toUpperCase()}`
}

/**
 * A place in a step's filled settings where the file itself names a secret. Text that a template put in may look the
 * same, and has no such entry.
 */
export type SecretMention = { path: (string | number)[]; at: number; key: string; inAddress?: true; escape?: Escape }

export function mentionsIn(text: string, path: KeyPath, offset = 0): SecretMention[] {
  return Array.from(text.matchAll(SECRET_MENTION), ({ 1: key = '', index }) => ({
    path: [...path],
    at: offset + index,
    key,
  }))
}

/** A copy of a value with the secrets in their places. */
export function withSecrets<T extends Json>(
  value: T,
  mentions: readonly SecretMention[],
  secrets: ReadonlyMap<string, string>,
  depth = 0,
): T {
  if (mentions.length === 0) return value
  const inner = (item: Json, key: string | number): Json =>
    withSecrets(
      item,
      mentions.filter(({ path }) => path[depth] === key),
      secrets,
      depth + 1,
    )
  if (Array.isArray(value)) return value.map(inner) as T
  if (isObject(value)) return mapValues<Json, Json>(value, inner) as T
  // From the end, so that the earlier places stay where they are.
  return mentions
    .toSorted((a, b) => b.at - a.at)
    .reduce((text, { at, key, inAddress, escape: inBody }) => {
      const how = inAddress && at > 0 ? 'percent' : inBody
      const secret = secrets.get(key) ?? ''
      return (
        text.slice(0, at) +
        (how ? escaped(secret, how, `{secrets:${key}}`) : secret) +
        text.slice(text.indexOf('}', at) + 1)
      )
    }, String(value)) as T
}

export function missingSecret(key: string): string {
  return `The secret "${key}" is not set. Add it in Studio › Secrets or with \`stepwell secret set ${key}\`, or set ${secretVariable(key)}.`
}

export function reservedSecret(key: string): string {
  return `"${key}" is a provider’s key or a mail password, which a workspace cannot use. Set a secret of that name for this workspace alone, or use another name.`
}
