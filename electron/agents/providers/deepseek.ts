import { defineProvider } from './define.ts'
import { OPENAI_MODEL_LIST } from './model-lists.ts'

export const deepseek = defineProvider({
  address: 'https://api.deepseek.com',
  async connect({ model, apiKey, baseURL, fetch }) {
    const { createDeepSeek } = await import('@ai-sdk/deepseek')
    return createDeepSeek({ apiKey, baseURL, fetch })(model)
  },
  modelList: OPENAI_MODEL_LIST,
  pricedAs: () => ({ providerId: 'deepseek' }),
})
