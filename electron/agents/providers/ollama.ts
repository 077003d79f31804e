import { compatibleEmbedding } from './compatible-embedding.ts'
import { defineProvider } from './define.ts'
import { OPENAI_MODEL_LIST } from './model-lists.ts'
import { ollamaLibrary } from './ollama-library.ts'

/** People know its address with `/v1`, which is where it speaks OpenAI's format. */
export const ollamaAt = (address: string): string => address.replace(/\/(v1|api)$/, '')

export const ollama = defineProvider({
  address: 'http://127.0.0.1:11434',
  apiAt: ollamaAt,
  connect: async (endpoint) => (await import('./ollama-client.ts')).ollamaClient(endpoint),
  connectEmbedding: (endpoint) => compatibleEmbedding({ ...endpoint, baseURL: `${endpoint.baseURL}/v1` }),
  modelList: { path: '/api/tags', headers: OPENAI_MODEL_LIST.headers },
  library: ollamaLibrary,
  pricedAs: () => undefined,
})
