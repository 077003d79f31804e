import { defineProvider } from './define.ts'

export const google = defineProvider({
  address: 'https://generativelanguage.googleapis.com/v1beta',
  async connect({ model, apiKey, baseURL, fetch }) {
    const { createGoogle } = await import('@ai-sdk/google')
    return createGoogle({ apiKey, baseURL, fetch })(model)
  },
  connectEmbedding: async ({ model, apiKey, baseURL, fetch }) =>
    (await import('@ai-sdk/google')).createGoogle({ apiKey, baseURL, fetch }).embeddingModel(model),
  takesPdfs: true,
  modelList: { path: '/models?pageSize=1000', headers: (key) => ({ 'x-goog-api-key': key }) },
  pricedAs: () => ({ providerId: 'google' }),
})
