import { own } from './value.ts'

// What the settings, the check and the window know of model providers. `electron/agents/providers` calls them.

/** A company's service, which needs nothing but a key. It is there with no entry in the settings. */
export interface Hosting {
  /** Where else its key may be, the usual one first. */
  variables: readonly string[]
  /** Its key's secret is kept from workspaces even where the settings do not name it. Workflows may use a new name already. */
  isAlwaysReserved?: true
  /** The page where a key is made. */
  keysAt: string
  /** How its own models' names begin, for where a model is named and not its maker. */
  modelNames?: RegExp
  /** What other systems' files call it. */
  alias?: string
  /** A variable by which other programs send the key in `variables` to another address. */
  addressVariable?: string
  /** Where each customer has an address of their own, what one looks like. It is needed beside the key. */
  ownAddress?: string
}

/** A program that may be serving on this machine. `name` is what it is called once it is added to the settings. */
export interface LocalServer {
  name: string
  label: string
  port: number
  path: string
}

export interface ProviderDefinition {
  label: string
  /** Without this, each provider of the type is a server whose address is in the settings. */
  hosting?: Hosting
  localServers?: readonly LocalServer[]
  /** For a server that can download models: the pages with the program itself, and with its models. */
  downloads?: { program: string; models: string }
  /**
   * The addresses that are surely this provider's. A server there is of this type whatever it is called, and one
   * elsewhere is not made so by its name: `mistral` may well be a llama.cpp on this machine.
   */
  addresses?: RegExp
}

// By the `type` in settings.yaml, in the order of the Settings view.
const definitions = {
  ollama: {
    label: 'Ollama',
    localServers: [{ name: 'ollama', label: 'Ollama', port: 11434, path: '' }],
    downloads: { program: 'https://ollama.com/download', models: 'https://ollama.com/search' },
    addresses: /^https?:\/\/[^/]+:11434\/(v1|api)?\/?$/,
  },
  'openai-compatible': {
    label: 'OpenAI’s format',
    localServers: [
      { name: 'lm-studio', label: 'LM Studio', port: 1234, path: '/v1' },
      { name: 'llama-cpp', label: 'llama.cpp', port: 8080, path: '/v1' },
    ],
  },
  anthropic: {
    label: 'Anthropic',
    hosting: {
      variables: ['ANTHROPIC_API_KEY'],
      isAlwaysReserved: true,
      addressVariable: 'ANTHROPIC_BASE_URL',
      keysAt: 'https://platform.claude.com/settings/keys',
      modelNames: /^claude/i,
    },
  },
  openai: {
    label: 'OpenAI',
    hosting: {
      variables: ['OPENAI_API_KEY'],
      isAlwaysReserved: true,
      addressVariable: 'OPENAI_BASE_URL',
      keysAt: 'https://platform.openai.com/api-keys',
      modelNames: /^(gpt|o\d)/i,
    },
  },
  google: {
    label: 'Google',
    hosting: {
      variables: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'],
      isAlwaysReserved: true,
      keysAt: 'https://aistudio.google.com/apikey',
      modelNames: /^gemini/i,
      alias: 'gemini',
    },
  },
  openrouter: {
    label: 'OpenRouter',
    hosting: { variables: ['OPENROUTER_API_KEY'], keysAt: 'https://openrouter.ai/keys' },
    addresses: /^https:\/\/openrouter\.ai\/api\/v1\/?$/,
  },
  groq: {
    label: 'Groq',
    hosting: { variables: ['GROQ_API_KEY'], keysAt: 'https://console.groq.com/keys' },
    addresses: /^https:\/\/api\.groq\.com\/openai\/v1\/?$/,
  },
  xai: {
    label: 'xAI',
    hosting: { variables: ['XAI_API_KEY'], keysAt: 'https://console.x.ai', modelNames: /^grok/i },
    addresses: /^https:\/\/api\.x\.ai\/v1\/?$/,
  },
  mistral: {
    label: 'Mistral',
    hosting: { variables: ['MISTRAL_API_KEY'], keysAt: 'https://console.mistral.ai', alias: 'mistralai' },
    addresses: /^https:\/\/api\.mistral\.ai\/v1\/?$/,
  },
  deepseek: {
    label: 'DeepSeek',
    hosting: { variables: ['DEEPSEEK_API_KEY'], keysAt: 'https://platform.deepseek.com/api_keys' },
    addresses: /^https:\/\/api\.deepseek\.com\/(v1\/?)?$/,
  },
  azure: {
    label: 'Azure OpenAI',
    hosting: {
      variables: ['AZURE_OPENAI_API_KEY', 'AZURE_API_KEY'],
      keysAt: 'https://ai.azure.com',
      ownAddress: 'https://my-resource.openai.azure.com',
    },
    addresses: /^https:\/\/[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.com\/(openai(\/v1)?\/?)?$/,
  },
} satisfies Record<string, ProviderDefinition>

export type ProviderType = keyof typeof definitions

export const providerDefinitions: Record<ProviderType, ProviderDefinition> = definitions
export const PROVIDER_TYPES = Object.keys(definitions) as ProviderType[]

/** What settings.yaml means by a server with no `type`, and what "Add a model server" adds. */
export const PLAIN_SERVER: ProviderType = 'openai-compatible'

export const HOSTED_PROVIDERS = PROVIDER_TYPES.flatMap((type) => {
  const { label, hosting } = providerDefinitions[type]
  return hosting ? [{ type, label, ...hosting }] : []
})

export const LOCAL_SERVERS = PROVIDER_TYPES.flatMap((type) =>
  (providerDefinitions[type].localServers ?? []).map((server) => ({ ...server, type })),
)

export function isProviderType(name: unknown): name is ProviderType {
  return typeof name === 'string' && Object.hasOwn(definitions, name)
}

/** The type of the provider called `name`, given its entry in the settings. */
export function typeOfProvider(name: string, entry: { type?: ProviderType; base_url?: string } = {}): ProviderType {
  const { type, base_url } = entry
  if (type && type !== PLAIN_SERVER) return type
  const address = base_url && new URL(base_url).href
  const found = address && PROVIDER_TYPES.find((known) => providerDefinitions[known].addresses?.test(address))
  if (found) return found
  if (type || !isProviderType(name)) return PLAIN_SERVER
  return address && providerDefinitions[name].addresses ? PLAIN_SERVER : name
}

/** Whether it is a customer's address at a provider that gives each their own. */
export function isOwnAddress(type: ProviderType, address: unknown): boolean {
  const { hosting, addresses } = providerDefinitions[type]
  const href = typeof address === 'string' && URL.parse(address)?.href
  return Boolean(hosting?.ownAddress && href && addresses?.test(href))
}

export function isHosted(name: string): boolean {
  return own<ProviderDefinition>(definitions, name)?.hosting !== undefined
}
