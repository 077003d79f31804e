import { defineProvider } from './define.ts'

export const anthropic = defineProvider({
  address: 'https://api.anthropic.com/v1',
  async connect({ model, apiKey, baseURL, fetch }) {
    const { createAnthropic } = await import('@ai-sdk/anthropic')
    return createAnthropic({ apiKey, baseURL, fetch })(model)
  },
  takesPdfs: true,
  modelList: {
    path: '/models?limit=1000',
    headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
  },
  pricedAs: () => ({ providerId: 'anthropic' }),
})
