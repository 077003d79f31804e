import { defineProvider } from './define.ts'
import { OPENAI_MODEL_LIST } from './model-lists.ts'

export const mistral = defineProvider({
  address: 'https://api.mistral.ai/v1',
  async connect({ model, apiKey, baseURL, fetch }) {
    const { createMistral } = await import('@ai-sdk/mistral')
    return createMistral({ apiKey, baseURL, fetch })(model)
  },
  connectEmbedding: async ({ model, apiKey, baseURL, fetch }) =>
    (await import('@ai-sdk/mistral')).createMistral({ apiKey, baseURL, fetch }).embeddingModel(model),
  takesPdfs: true,
  modelList: OPENAI_MODEL_LIST,
  pricedAs: () => ({ providerId: 'mistral' }),
})
