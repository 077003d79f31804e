import { own } from './value.ts'

// What the settings, the check and the window know of model providers. `electron/agents/providers` calls them.

/** A company's service, which needs nothing but a key. It is there with no entry in the settings. */
export interface Hosting {
  /** Where else its key may be, the usual one first. */
  variables: readonly string[]
  /** The model that pasting a key chooses. */
  example: string
  /** For imports that name a model and not its maker. */
  modelNames?: RegExp
  /** What other systems' files call it. */
  alias?: string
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
}

// By the `type` in settings.yaml, in the order of the Settings view.
const definitions = {
  'openai-compatible': {
    label: 'OpenAI’s format',
    localServers: [
      { name: 'ollama', label: 'Ollama', port: 11434, path: '/v1' },
      { name: 'lm-studio', label: 'LM Studio', port: 1234, path: '/v1' },
      { name: 'llama-cpp', label: 'llama.cpp', port: 8080, path: '/v1' },
    ],
  },
  anthropic: {
    label: 'Anthropic',
    hosting: { variables: ['ANTHROPIC_API_KEY'], example: 'claude-sonnet-4-5', modelNames: /^claude/i },
  },
  openai: {
    label: 'OpenAI',
    hosting: { variables: ['OPENAI_API_KEY'], example: 'gpt-5-mini', modelNames: /^(gpt|o\d)/i },
  },
  google: {
    label: 'Google',
    hosting: {
      variables: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'],
      example: 'gemini-2.5-flash',
      modelNames: /^gemini/i,
      alias: 'gemini',
    },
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

export function isHosted(name: string): boolean {
  return own<ProviderDefinition>(definitions, name)?.hosting !== undefined
}
