import { defineProvider } from './define.ts'

/** A model's name here is that of the user's deployment. */
export const azure = defineProvider({
  // The portal shows a resource's address with no path.
  apiAt: (address) => address.replace(/^(\w+:\/\/[^/]+)(\/openai)?$/, '$1/openai/v1'),
  async connect({ model, apiKey, baseURL, fetch }) {
    const { createAzure } = await import('@ai-sdk/azure')
    return createAzure({ apiKey, baseURL, fetch })(model)
  },
  connectEmbedding: async ({ model, apiKey, baseURL, fetch }) =>
    (await import('@ai-sdk/azure')).createAzure({ apiKey, baseURL, fetch }).embeddingModel(model),
  // A turn may go on days later, so it cannot lean on what the provider has kept.
  callOptions: { azure: { store: false } },
  takesPdfs: true,
  modelList: {
    // `/models` is what could be deployed. Only this version of the API tells a key what is.
    path: '/../deployments?api-version=2023-03-15-preview',
    headers: (key) => ({ 'api-key': key }),
  },
  pricedAs: () => ({ providerId: 'azure' }),
})
