import { compatibleEmbedding } from './compatible-embedding.ts'
import { defineProvider } from './define.ts'
import { OPENAI_MODEL_LIST } from './model-lists.ts'
import { ollamaAt } from './ollama.ts'

const PROBE_MS = 5000

export const openaiCompatible = defineProvider({
  async connect(endpoint) {
    // On its usual port Ollama is known by the address. On another, the name is only a hint, so the server is asked.
    if (/ollama/i.test(endpoint.provider)) {
      const { isOllama, ollamaClient } = await import('./ollama-client.ts')
      const own = { ...endpoint, baseURL: ollamaAt(endpoint.baseURL) }
      if (await isOllama(own, AbortSignal.timeout(PROBE_MS))) return ollamaClient(own)
    }
    return (await import('./compatible-client.ts')).compatibleClient(endpoint)
  },
  connectEmbedding: compatibleEmbedding,
  takesPdfs: true,
  modelList: OPENAI_MODEL_LIST,
  // A model on this machine may share its name with a hosted one, whose price is not its own.
  pricedAs: ({ address, isLocal }) => (isLocal ? undefined : { providerApiUrl: address }),
})
