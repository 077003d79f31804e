import type { PriceOptions } from '@pydantic/genai-prices'
import type { LanguageModel } from 'ai'
import type { z } from 'zod'
import type { JsonObject } from '#shared/value.ts'

export interface Connection {
  /** The provider's name in the settings. */
  provider: string
  model: string
  /** A hosted provider is never called without one. */
  apiKey: string | undefined
  /** From the settings. A server is never called without one. */
  baseURL: string | undefined
}

/** How to ask a provider for the names of its models. */
export interface ModelList {
  /** Follows the provider's address. */
  path: string
  headers(key: string): Record<string, string>
  names: z.ZodType<string[]>
}

export interface Provider {
  /** Of a hosted provider, where the settings give no other. */
  address?: string
  /** Imports the provider's package here, so that it is loaded on first use. */
  connect(connection: Connection): Promise<LanguageModel>
  /** The AI SDK's `providerOptions`, sent with every call. */
  callOptions?: Record<string, JsonObject>
  modelList: ModelList
  /** Whose published prices hold, in the terms of `@pydantic/genai-prices`. Undefined if nobody's do. */
  pricedAs(server: {
    address: string | undefined
    isLocal: boolean
  }): Pick<PriceOptions, 'providerId' | 'providerApiUrl'> | undefined
}

/**
 * How to call one type of model provider. Its label and key variables are in `shared/providers.ts`.
 *
 * @example
 * export const acme = defineProvider({
 *   address: 'https://api.acme.example/v1',
 *   connect: async ({ model, apiKey, baseURL }) => (await import('@ai-sdk/acme')).createAcme({ apiKey, baseURL })(model),
 *   modelList: OPENAI_MODEL_LIST,
 *   pricedAs: () => ({ providerId: 'acme' }),
 * })
 */
export function defineProvider(provider: Provider): Provider {
  return provider
}
