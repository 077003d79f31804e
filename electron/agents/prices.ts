import { addDollars, type Usage } from '#shared/run/usage.ts'
import { own } from '#shared/value.ts'
import { isOnThisMachine, type Model } from './models.ts'

export type Tokens = Omit<Usage, 'cost_usd'>

/** Dollars, from the user's own prices or else the published ones. Null where neither has the model. */
export async function priceOf(model: Model, { input, output, cached }: Tokens): Promise<number | null> {
  const prices = own(model.settings.prices ?? {}, model.name)
  if (prices) {
    const inputDollars = (input - cached) * prices.input + cached * (prices.cached ?? prices.input)
    return addDollars(inputDollars / 1e6, (output * prices.output) / 1e6)
  }
  // A model on this machine may share its name with a hosted one, whose price is not its own.
  if (model.type === 'openai-compatible' && isOnThisMachine(model)) return null
  const { calcPrice } = await import('@pydantic/genai-prices')
  const provider =
    model.type === 'openai-compatible' ? { providerApiUrl: model.settings.base_url } : { providerId: model.type }
  const tokens = { input_tokens: input, output_tokens: output, cache_read_tokens: cached }
  return calcPrice(tokens, model.name, provider)?.total_price ?? null
}
