import { z } from 'zod'
import { addDollars } from '#shared/run/usage.ts'
import { compatibleEmbedding } from './compatible-embedding.ts'
import { defineProvider } from './define.ts'
import { OPENAI_MODEL_LIST } from './model-lists.ts'

export const openrouter = defineProvider({
  address: 'https://openrouter.ai/api/v1',
  async connect({ model, apiKey, baseURL, fetch }) {
    const { createOpenRouter } = await import('@openrouter/ai-sdk-provider')
    return createOpenRouter({ apiKey, baseURL, fetch, compatibility: 'strict' }).chat(model)
  },
  connectEmbedding: compatibleEmbedding,
  takesPdfs: true,
  modelList: OPENAI_MODEL_LIST,
  // The price depends on who served the call. With a key of the user's own behind it, `cost` is only OpenRouter's fee.
  charged: z
    .object({
      cost: z.number(),
      is_byok: z.boolean().nullish(),
      cost_details: z.object({ upstream_inference_cost: z.number().nullish() }).nullish(),
    })
    .transform(({ cost, is_byok, cost_details }) =>
      addDollars(cost, (is_byok && cost_details?.upstream_inference_cost) || 0),
    ),
  pricedAs: () => ({ providerId: 'openrouter' }),
})
