import { z } from 'zod'
import { clusterSettings } from './cluster.ts'
import { mailAccountSettings } from './mail/account.ts'
import { phoneSettings } from './phone.ts'
import { PROVIDER_TYPES } from './providers.ts'
import { choice, dollars, flag, group, listOf, mode, rule, text, whole } from './schema/schemas.ts'

export const MODEL_HELP = 'needs a provider and a model, with a / between them.'

/** A model's own name may have slashes too. */
export function splitModel(reference: string): { provider: string; name: string } | undefined {
  const [, provider, name] = /^([^/\s]+)\/(\S.*)$/.exec(reference.trim()) ?? []
  return provider && name ? { provider, name } : undefined
}

const model = text.refine(splitModel, MODEL_HELP)
const rules = listOf(rule).default([])
const named = <T>(item: z.ZodType<T>): z.ZodType<Record<string, T>> =>
  z.record(z.string(), item, 'needs names with values.')

export const ruleSets = group({ allow: rules, ask: rules, deny: rules })

const provider = group({
  type: choice(PROVIDER_TYPES).optional(),
  base_url: z.url({ protocol: /^https?$/, error: 'needs an address such as http://127.0.0.1:11434/v1.' }).optional(),
  /** Dollars for a million tokens. */
  prices: named(
    group({ input: dollars, output: dollars, cached: dollars.optional(), cache_write: dollars.optional() }),
  ).optional(),
})

// Any other path would mean one folder to the app and another to a command, and its limit would silently not hold.
const workspaces = named(
  group({
    mode: mode.optional(),
    agent: text.optional(),
    monthly_budget: dollars.optional(),
    cluster: clusterSettings.optional(),
  }),
).superRefine((folders, context) => {
  for (const folder of Object.keys(folders)) {
    if (/^(~|[a-z]:)?[/\\]/i.test(folder)) continue
    context.addIssue({ code: 'custom', path: [folder], message: 'needs to be a folder’s whole path, such as ~/shop.' })
  }
})

export const PUBLIC_ADDRESS_HELP = 'needs an address such as https://hooks.example.com, with no ? or #.'

export function isPublicAddress(address: string): boolean {
  return /^https?:\/\/[^\s?#]+$/i.test(address) && URL.canParse(address)
}

/** The user's `settings.yaml`. */
export const userSettings = group({
  agent: text.optional(),
  model: model.optional(),
  helper_model: model.optional(),
  embedding_model: model.optional(),
  providers: named(provider).default({}),
  email: named(mailAccountSettings).default({}),
  mode: mode.default('auto'),
  workspaces: workspaces.default({}),
  web: group({
    enabled: flag.default(true),
    allow_private: flag.default(false),
    allow_domains: listOf(text).default([]),
    deny_domains: listOf(text).default([]),
  }).prefault({}),
  permissions: ruleSets.prefault({}),
  cluster: clusterSettings.optional(),
  api: group({ enabled: flag.default(false), port: whole(1, 65_535).default(7837) }).prefault({}),
  phone: phoneSettings.optional(),
  hooks: group({
    enabled: flag.default(false),
    port: whole(1, 65_535).default(7838),
    public_url: text.refine(isPublicAddress, PUBLIC_ADDRESS_HELP).optional(),
  }).prefault({}),
  history: group({ keep_days: whole(1, 36_500).optional() }).prefault({}),
  appearance: group({
    theme: choice(['system', 'light', 'dark']).default('system'),
    workflow_tasks: choice(['notify', 'show', 'off']).default('notify'),
  }).prefault({}),
})

export type UserSettings = z.output<typeof userSettings>
export type ProviderSettings = z.output<typeof provider>

export const NO_MODEL =
  'No model is set. Choose one in Settings: paste a provider’s key, or use a local server such as Ollama.'

/** The name of the user's secret that holds a provider's key. */
export function providerSecret(provider: string): string {
  return `${provider.replace(/[-.]/g, '_').toLowerCase()}_api_key`
}
