import type { PriceOptions } from '@pydantic/genai-prices'
import type { EmbeddingModel, LanguageModel } from 'ai'
import type { z } from 'zod'
import type { SuggestedModel } from '#shared/api.ts'
import type { JsonObject } from '#shared/value.ts'

export type Client = Extract<LanguageModel, { specificationVersion: 'v4' }>
export type EmbeddingClient = Extract<EmbeddingModel, { specificationVersion: 'v4' }>
export type CallOptions = Parameters<Client['doStream']>[0]
export type StreamPart = Awaited<ReturnType<Client['doStream']>>['stream'] extends ReadableStream<infer T> ? T : never

export interface Endpoint {
  /** The provider's name in the settings. */
  provider: string
  model: string
  /** A hosted provider is never called without one. */
  apiKey: string | undefined
  /** Always given, since some packages would take one from a variable of their own. */
  baseURL: string
  /** Has no time limit of its own. */
  fetch: typeof fetch
}

/** How to ask a provider for the names of its models. */
export interface ModelList {
  /** Follows the provider's address. */
  path: string
  headers(key: string): Record<string, string>
}

/** Sends a request to a path under the provider's address, with its key. */
export type Requests = (path: string, options: RequestInit) => Promise<Response>

/** How a server is made to download a model. */
export interface Library {
  suggest(request: Requests): Promise<Omit<SuggestedModel, 'isTooLarge'>[]>
  /** `onProgress` hears bytes. */
  pull(
    request: Requests,
    model: string,
    signal: AbortSignal,
    onProgress: (done: number, total: number) => void,
  ): Promise<void>
}

export interface Provider {
  /** Where the settings give no other. */
  address?: string
  /** Where its API is, given an address as people write it. That has no `/` at its end. */
  apiAt?(address: string): string
  /** Imports the provider's package here, so that it is loaded on first use. */
  connect(endpoint: Endpoint): Promise<Client>
  /** As `connect`, where the provider has embedding models. */
  connectEmbedding?(endpoint: Endpoint): Promise<EmbeddingClient>
  /** The AI SDK's `providerOptions`, sent with every call. */
  callOptions?: Record<string, JsonObject>
  /** Without this a PDF goes as its text. With it that happens only once the server has turned the PDF down. */
  takesPdfs?: true
  modelList: ModelList
  library?: Library
  /** Reads what a call cost, in dollars, from its usage as the provider gave it. */
  charged?: z.ZodType<number>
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
 *   connect: async ({ model, apiKey, baseURL, fetch }) =>
 *     (await import('@ai-sdk/acme')).createAcme({ apiKey, baseURL, fetch })(model),
 *   modelList: OPENAI_MODEL_LIST,
 *   pricedAs: () => ({ providerId: 'acme' }),
 * })
 */
export function defineProvider(provider: Provider): Provider {
  return provider
}
