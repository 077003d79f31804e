import { defineProvider } from './define.ts'
import { OPENAI_MODEL_LIST } from './model-lists.ts'

export const groq = defineProvider({
  address: 'https://api.groq.com/openai/v1',
  async connect({ model, apiKey, baseURL, fetch }) {
    const { createGroq } = await import('@ai-sdk/groq')
    return createGroq({ apiKey, baseURL, fetch })(model)
  },
  modelList: OPENAI_MODEL_LIST,
  pricedAs: () => ({ providerId: 'groq' }),
})
