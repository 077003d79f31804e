import { defineProvider } from './define.ts'
import { OPENAI_MODEL_LIST } from './model-lists.ts'

export const xai = defineProvider({
  address: 'https://api.x.ai/v1',
  async connect({ model, apiKey, baseURL, fetch }) {
    const { createXai } = await import('@ai-sdk/xai')
    return createXai({ apiKey, baseURL, fetch })(model)
  },
  // A turn may go on days later, so it cannot lean on what the provider has kept.
  callOptions: { xai: { store: false } },
  modelList: OPENAI_MODEL_LIST,
  pricedAs: () => ({ providerId: 'x-ai' }),
})
