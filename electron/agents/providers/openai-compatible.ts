import type { LanguageModel } from 'ai'
import { present } from '#shared/errors.ts'
import { defineProvider } from './define.ts'
import { OPENAI_MODEL_LIST } from './model-lists.ts'

/** Each client builds and compiles a schema of its own, which is too slow to do for every call. */
const clients = new Map<string, { apiKey: string | undefined; baseURL: string | undefined; client: LanguageModel }>()

export const openaiCompatible = defineProvider({
  async connect({ provider, model, apiKey, baseURL }) {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
    const made = clients.get(`${provider}/${model}`)
    if (made && made.apiKey === apiKey && made.baseURL === baseURL) return made.client
    const client = createOpenAICompatible({
      name: provider,
      apiKey,
      baseURL: present(baseURL, 'The server’s address'),
      includeUsage: true,
      supportsStructuredOutputs: true,
    })(model)
    clients.set(`${provider}/${model}`, { apiKey, baseURL, client })
    return client
  },
  modelList: OPENAI_MODEL_LIST,
  // A model on this machine may share its name with a hosted one, whose price is not its own.
  pricedAs: ({ address, isLocal }) => (isLocal ? undefined : { providerApiUrl: address }),
})
