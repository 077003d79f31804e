import { z } from 'zod'
import type { ModelList } from './define.ts'

// The shapes in which providers list their models.

/** At `/v1`, Ollama gives null before its first model is pulled. */
export const idsInData = z
  .object({ data: z.array(z.object({ id: z.string() })).nullable() })
  .transform(({ data }) => (data ?? []).map(({ id }) => id))

export const namesInModels = z
  .object({ models: z.array(z.object({ name: z.string() })) })
  .transform(({ models }) => models.map(({ name }) => name.replace(/^models\//, '')))

/** Most providers and servers copy OpenAI here, some of them loosely. */
export const OPENAI_MODEL_LIST: ModelList = {
  path: '/models',
  headers: (key) => ({ authorization: `Bearer ${key}` }),
  names: z.union([idsInData, namesInModels]),
}
