import type { LanguageModel } from 'ai'
import { type Cause, Refusal } from '#shared/errors.ts'
import {
  HOSTED_PROVIDERS,
  isHosted,
  isProviderType,
  PLAIN_SERVER,
  type ProviderType,
  providerDefinitions,
} from '#shared/providers.ts'
import { MODEL_HELP, NO_MODEL, type ProviderSettings, splitModel, type UserSettings } from '#shared/settings.ts'
import { own } from '#shared/value.ts'
import { suggestion } from '#shared/wording.ts'
import { findKey, keyVariables } from '../workspace/keys.ts'
import { providers } from './providers/registry.ts'

export interface Model {
  /** As the user writes it: `provider/name`. */
  reference: string
  provider: string
  name: string
  type: ProviderType
  settings: ProviderSettings
}

export function providerType(provider: string, settings: UserSettings): ProviderType {
  return own(settings.providers, provider)?.type ?? (isProviderType(provider) ? provider : PLAIN_SERVER)
}

const notSet = (provider: string): Cause => ({ code: 'provider_not_set', details: { provider } })

export function findModel(reference: string | undefined, settings: UserSettings): Model {
  if (reference === undefined) throw new Refusal(NO_MODEL, { code: 'model_not_set', details: {} })
  const parts = splitModel(reference)
  if (!parts) throw new Refusal(`"model" ${MODEL_HELP}`)
  const { provider } = parts
  const configured = own(settings.providers, provider)
  if (!configured && !isHosted(provider)) {
    const known = [...new Set([...Object.keys(settings.providers), ...HOSTED_PROVIDERS.map(({ type }) => type)])]
    throw new Refusal(`There is no provider "${provider}" in Settings.${suggestion(provider, known)}`, notSet(provider))
  }
  return { reference, ...parts, type: providerType(provider, settings), settings: configured ?? {} }
}

export function isOnThisMachine({ settings: { base_url } }: Model): boolean {
  return base_url !== undefined && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(base_url).hostname)
}

export async function connect({
  provider,
  name,
  type,
  settings,
}: Model): Promise<{ client: LanguageModel; key: string | undefined }> {
  const key = (await findKey(provider, type))?.key
  const { label, hosting } = providerDefinitions[type]
  if (!hosting && !settings.base_url)
    throw new Refusal(`The provider "${provider}" has no address. Give it one in Settings.`, notSet(provider))
  if (hosting && !key) {
    const [ours, usual = ours] = keyVariables(provider, type)
    throw new Refusal(`There is no key for ${label}. Add one in Settings, or set ${usual}.`, notSet(provider))
  }
  return {
    key,
    client: await providers[type].connect({ provider, model: name, apiKey: key, baseURL: settings.base_url }),
  }
}
