import { Refusal } from '#shared/errors.ts'
import { textsIn } from '#shared/expr/template.ts'
import { mentionsIn, missingSecret, type SecretMention, secretVariable, withSecrets } from '#shared/secrets.ts'
import type { UserSettings } from '#shared/settings.ts'
import type { Json } from '#shared/value.ts'
import { findSecret, reservedSecrets, workspaceSecret } from '../workspace/secrets.ts'
import { Mask } from './masking.ts'

/** A value with its secrets filled in, which must never be recorded, and the mask that hides them in a reply. */
export interface Revealed<T> {
  value: T
  mask: Mask
  /** The secrets that came from the user's own keychain, and each variable of theirs as `$NAME`. */
  usersOwn: string[]
}

/** For a value that no template has touched, such as an entry of a configuration file. */
export function spelledOutIn(value: Json): SecretMention[] {
  return [...textsIn(value)].flatMap(([path, text]) => mentionsIn(text, path))
}

/** With no `asker`, it is the user's own settings that name the secrets. */
export async function findSecrets(
  mentions: readonly SecretMention[],
  asker?: { workspace: string; settings: UserSettings },
): Promise<Revealed<Map<string, string>>> {
  const secrets = new Map<string, string>()
  const usersOwn: string[] = []
  for (const key of new Set(mentions.map((mention) => mention.key))) {
    const isReserved = asker && reservedSecrets(asker.settings).includes(secretVariable(key))
    const found = await (isReserved
      ? workspaceSecret(key, asker.workspace)
      : findSecret({ key, workspace: asker?.workspace }))
    if (!found) throw new Refusal(missingSecret(key), { code: 'secret_not_set', details: { name: key } })
    secrets.set(key, found.value)
    if (found.scope === 'user') usersOwn.push(key)
  }
  return { value: secrets, mask: new Mask(secrets.values()), usersOwn }
}

export async function reveal<T extends Json>(
  value: T,
  mentions: readonly SecretMention[],
  asker?: { workspace: string; settings: UserSettings },
): Promise<Revealed<T>> {
  const found = await findSecrets(mentions, asker)
  return { ...found, value: withSecrets(value, mentions, found.value) }
}
