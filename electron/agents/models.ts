import { type Cause, Refusal } from '#shared/errors.ts'
import {
  HOSTED_PROVIDERS,
  isHosted,
  type ProviderType,
  providerDefinitions,
  typeOfProvider,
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
  return typeOfProvider(provider, own(settings.providers, provider))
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

/** Where its API is. */
export function addressOf({ type, settings }: Pick<Model, 'type' | 'settings'>): string | undefined {
  const { address, apiAt } = providers[type]
  const given = settings.base_url?.replace(/\/+$/, '')
  return given === undefined ? address : (apiAt?.(given) ?? given)
}

export function isOnThisMachine(model: Model): boolean {
  const address = addressOf(model)
  return address !== undefined && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(address).hostname)
}

/**
 * Only the settings say where a key goes. One that was set beside another address is that gateway's key, with prompts
 * that were meant for the gateway, so it goes to neither.
 */
function refuseKeyForElsewhere({ provider, type, settings }: Model, address: string, key: string | undefined): void {
  const { variables = [], addressVariable } = providerDefinitions[type].hosting ?? {}
  const elsewhere = addressVariable && process.env[addressVariable]?.trim()
  if (!elsewhere || settings.base_url || URL.parse(elsewhere)?.origin === new URL(address).origin) return
  const variable = variables.find((name) => process.env[name]?.trim() === key)
  if (!variable) return
  throw new Refusal(
    `${addressVariable} is set, so the key in ${variable} may be for another server. Stepwell takes no address from a variable. Give "${provider}" a base_url in settings.yaml, or paste a key in Settings.`,
    notSet(provider),
  )
}

/** The address and the key that a provider is called with, or the reason why it cannot be. */
export async function accessTo(model: Model): Promise<{ address: string; key: string | undefined }> {
  const { provider, type } = model
  const key = (await findKey(provider, type))?.key
  const { label, hosting } = providerDefinitions[type]
  const address = addressOf(model)
  if (!address)
    throw new Refusal(`The provider "${provider}" has no address. Give it one in Settings.`, notSet(provider))
  if (hosting && !key) {
    const [ours, usual = ours] = keyVariables(provider, type)
    throw new Refusal(`There is no key for ${label}. Add one in Settings, or set ${usual}.`, notSet(provider))
  }
  refuseKeyForElsewhere(model, address, key)
  return { address, key }
}
