import { z } from 'zod'
import type { ModelList } from './define.ts'

export interface ListedModel {
  name: string
  /** In milliseconds. */
  released?: number
  /** Its list says that it cannot hold a conversation. */
  isUnfit?: boolean
  /** Its list says that it is being withdrawn, cannot use tools, or is not on the server itself. */
  isSecondRate?: boolean
  /** Dollars for a million tokens of reply. */
  price?: number | null
}

const maybe = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined)
const words = maybe(z.array(z.string()))
const lacks = (list: string[] | undefined, word: string): boolean => list !== undefined && !list.includes(word)

/** Each provider adds fields of its own, and gateways hand them on, so all are read from any list. */
const listed = z
  .object({
    id: maybe(z.string()),
    name: maybe(z.string()),
    created: maybe(z.number()),
    // Anthropic, and in seconds Azure.
    created_at: maybe(z.union([z.string().transform(Date.parse), z.number().transform((seconds) => seconds * 1000)])),
    // Google.
    supportedGenerationMethods: words,
    // Groq.
    active: maybe(z.boolean()),
    // Mistral, and as a list Ollama.
    capabilities: maybe(
      z.union([
        z.array(z.string()).transform((can) => ({
          completion_chat: can.includes('completion'),
          function_calling: can.includes('tools'),
        })),
        z.object({ completion_chat: maybe(z.boolean()), function_calling: maybe(z.boolean()) }),
      ]),
    ),
    deprecation: maybe(z.string()),
    remote_host: maybe(z.string()),
    // OpenRouter.
    supported_parameters: words,
    expiration_date: maybe(z.string()),
  })
  .transform(
    ({ id, name = '', created, created_at, capabilities, ...model }): ListedModel => ({
      name: id ?? name.replace(/^models\//, ''),
      released: (created ? created * 1000 : created_at) || undefined,
      isUnfit:
        model.active === false ||
        capabilities?.completion_chat === false ||
        lacks(model.supportedGenerationMethods, 'generateContent'),
      isSecondRate:
        Boolean(model.deprecation ?? model.expiration_date ?? model.remote_host) ||
        capabilities?.function_calling === false ||
        lacks(model.supported_parameters, 'tools'),
    }),
  )
  .refine(({ name }) => name !== '')

/** At `/v1`, Ollama gives null before its first model is pulled. */
export const listedModels: z.ZodType<ListedModel[]> = z.union([
  z.object({ data: z.array(listed).nullable() }).transform(({ data }) => data ?? []),
  z.object({ models: z.array(listed) }).transform(({ models }) => models),
])

/** Most providers and servers copy OpenAI here, some of them loosely. */
export const OPENAI_MODEL_LIST: ModelList = {
  path: '/models',
  headers: (key) => ({ authorization: `Bearer ${key}` }),
}
