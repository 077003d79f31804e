import type { EmbeddingClient, Endpoint } from './define.ts'

/** For a server that has OpenAI's `/embeddings`. */
export async function compatibleEmbedding({ provider, model, ...server }: Endpoint): Promise<EmbeddingClient> {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
  return createOpenAICompatible({ name: provider, ...server }).embeddingModel(model)
}
