import { defineProvider } from './define.ts'
import { OPENAI_MODEL_LIST } from './model-lists.ts'

export const openai = defineProvider({
  address: 'https://api.openai.com/v1',
  async connect({ model, apiKey, baseURL, fetch }) {
    const { createOpenAI } = await import('@ai-sdk/openai')
    return createOpenAI({ apiKey, baseURL, fetch })(model)
  },
  connectEmbedding: async ({ model, apiKey, baseURL, fetch }) =>
    (await import('@ai-sdk/openai')).createOpenAI({ apiKey, baseURL, fetch }).embeddingModel(model),
  // A turn may go on days later, so it cannot lean on what the provider has kept.
  callOptions: { openai: { store: false } },
  takesPdfs: true,
  modelList: OPENAI_MODEL_LIST,
  pricedAs: () => ({ providerId: 'openai' }),
})
