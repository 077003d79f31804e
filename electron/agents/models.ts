import type { LanguageModel } from 'ai'
import { Refusal } from '#shared/errors.ts'
import {
  HOSTED_PROVIDERS,
  isHosted,
  MODEL_HELP,
  NO_MODEL,
  type ProviderSettings,
  splitModel,
  type UserSettings,
} from '#shared/settings.ts'
import { own } from '#shared/value.ts'
import { suggestion } from '#shared/wording.ts'
import { findKey, keyVariables } from '../workspace/keys.ts'

export interface Model {
  /** As the user writes it: `provider/name`. */
  reference: string
  provider: string
  name: string
  type: NonNullable<ProviderSettings['type']>
  settings: ProviderSettings
}

export function providerType(provider: string, { providers }: UserSettings): Model['type'] {
  return own(providers, provider)?.type ?? (isHosted(provider) ? provider : 'openai-compatible')
}

export function findModel(reference: string | undefined, settings: UserSettings): Model {
  if (reference === undefined) throw new Refusal(NO_MODEL)
  const parts = splitModel(reference)
  if (!parts) throw new Refusal(`"model" ${MODEL_HELP}`)
  const { provider } = parts
  const configured = own(settings.providers, provider)
  if (!configured && !isHosted(provider)) {
    const known = [...new Set([...Object.keys(settings.providers), ...Object.keys(HOSTED_PROVIDERS)])]
    throw new Refusal(`There is no provider "${provider}" in Settings.${suggestion(provider, known)}`)
  }
  return { reference, ...parts, type: providerType(provider, settings), settings: configured ?? {} }
}

export function isOnThisMachine({ settings: { base_url } }: Model): boolean {
  return base_url !== undefined && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(base_url).hostname)
}

/** Each such client builds and compiles a schema of its own, which is too slow to do for every call. */
const compatibleClients = new Map<string, { key: string | undefined; address: string; client: LanguageModel }>()

/** Each provider's code loads on first use. */
export async function connect({
  reference,
  provider,
  name,
  type,
  settings,
}: Model): Promise<{ client: LanguageModel; key: string | undefined }> {
  const key = (await findKey(provider, type))?.key
  const options = { apiKey: key, baseURL: settings.base_url }
  if (type === 'openai-compatible') {
    if (!settings.base_url) throw new Refusal(`The provider "${provider}" has no address. Give it one in Settings.`)
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
    const made = compatibleClients.get(reference)
    if (made && made.key === key && made.address === settings.base_url) return { key, client: made.client }
    const client = createOpenAICompatible({
      name: provider,
      apiKey: key,
      baseURL: settings.base_url,
      includeUsage: true,
      supportsStructuredOutputs: true,
    })(name)
    compatibleClients.set(reference, { key, address: settings.base_url, client })
    return { key, client }
  }
  if (!key) {
    const [ours, usual = ours] = keyVariables(provider, type)
    throw new Refusal(`There is no key for ${HOSTED_PROVIDERS[type].label}. Add one in Settings, or set ${usual}.`)
  }
  if (type === 'anthropic') return { key, client: (await import('@ai-sdk/anthropic')).createAnthropic(options)(name) }
  if (type === 'google') return { key, client: (await import('@ai-sdk/google')).createGoogle(options)(name) }
  return { key, client: (await import('@ai-sdk/openai')).createOpenAI(options)(name) }
}
