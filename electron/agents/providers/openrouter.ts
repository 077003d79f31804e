import { defineProvider } from './define.ts'
import { OPENAI_MODEL_LIST } from './model-lists.ts'

export const openrouter = defineProvider({
  address: 'https://openrouter.ai/api/v1',
  async connect({ model, apiKey, baseURL, fetch }) {
    const { createOpenRouter } = await import('@openrouter/ai-sdk-provider')
    return createOpenRouter({ apiKey, baseURL, fetch, compatibility: 'strict' }).chat(model)
  },
  takesPdfs: true,
  modelList: OPENAI_MODEL_LIST,
  pricedAs: () => ({ providerId: 'openrouter' }),
})
