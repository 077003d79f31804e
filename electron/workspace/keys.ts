import type { KeySource } from '#shared/api.ts'
import { type ProviderType, providerDefinitions } from '#shared/providers.ts'
import { secretVariable } from '#shared/secrets.ts'
import { providerSecret } from '#shared/settings.ts'
import { own } from '#shared/value.ts'
import { fromKeychain, fromMemory } from './keychain.ts'
import { readSettings } from './settings.ts'

// Model providers' keys: the user's own secrets, or else each provider's usual variable.

export function keyVariables(provider: string, type: ProviderType): string[] {
  const ours = secretVariable(providerSecret(provider))
  // Another company's server may speak OpenAI's format, and must not be sent the key to OpenAI.
  const isElsewhere = provider !== type && own(readSettings().providers, provider)?.base_url !== undefined
  return isElsewhere ? [ours] : [ours, ...(providerDefinitions[type].hosting?.variables ?? [])]
}

export async function findKey(
  provider: string,
  type: ProviderType,
): Promise<{ key: string; source: KeySource } | undefined> {
  const [ours, ...usual] = keyVariables(provider, type).map((name) => process.env[name])
  const found = (key: string | null | undefined, source: KeySource): { key: string; source: KeySource } | undefined =>
    key?.trim() ? { key: key.trim(), source } : undefined
  return (
    found(fromMemory(providerSecret(provider)), 'memory') ??
    found(ours, 'environment') ??
    found(await fromKeychain(providerSecret(provider)), 'keychain') ??
    found(usual.find(Boolean), 'environment')
  )
}
