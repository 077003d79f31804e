import { Refusal } from '#shared/errors.ts'
import { addDollars, NO_USAGE, type Usage } from '#shared/run/usage.ts'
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

/** For a call whose tokens the provider did not count. Its cost is not known, unless the model is free. */
export function usageOfUncounted(model: Model, tokens: Tokens = NO_USAGE): Usage {
  const prices = own(model.settings.prices ?? {}, model.name)
  const isFree = prices?.input === 0 && prices.output === 0
  return { ...tokens, cost_usd: isFree ? 0 : null }
}

export async function refuseUnpriced(model: Model): Promise<void> {
  if (isOnThisMachine(model) || (await priceOf(model, { input: 1, output: 1, cached: 0 })) !== null) return
  throw new Refusal(
    `The price of ${model.reference} is not known, so the cost limit could not be kept. Add its prices to settings.yaml.`,
  )
}
