import type { LanguageModelUsage } from 'ai'
import { Refusal } from '#shared/errors.ts'
import type { CostEstimate } from '#shared/run/context.ts'
import { addDollars, NO_USAGE, UNKNOWN_USAGE, type Usage } from '#shared/run/usage.ts'
import { own } from '#shared/value.ts'
import type { FilePart } from './attachments.ts'
import { isOnThisMachine, type Model } from './models.ts'
import { providers } from './providers/registry.ts'

/** `written` is the part of `input` that went into the provider's cache. `charged` is what it says the call cost. */
export type Tokens = Pick<Usage, 'input' | 'output' | 'cached'> & { written?: number; charged?: number }

const USUAL_BYTES_IN_A_TOKEN = 4
const FEWEST_BYTES_IN_A_TOKEN = 2
/** What a provider may add to a prompt, such as its words about tools. */
const TOKENS_OF_FRAMING = 1000

/** Dollars, from the user's own prices or else the published ones. Null where neither has the model. */
export async function priceOf(model: Model, tokens: Tokens): Promise<number | null> {
  const { input, output, cached, written = 0, charged } = tokens
  const prices = own(model.settings.prices ?? {}, model.name)
  if (prices) {
    const inputDollars =
      (input - cached - written) * prices.input +
      cached * (prices.cached ?? prices.input) +
      written * (prices.cache_write ?? prices.input)
    return addDollars(inputDollars / 1e6, (output * prices.output) / 1e6)
  }
  if (charged !== undefined) return charged
  const provider = providers[model.type].pricedAs({ address: model.settings.base_url, isLocal: isOnThisMachine(model) })
  if (!provider) return null
  const { calcPrice } = await import('@pydantic/genai-prices')
  const counts = { input_tokens: input, output_tokens: output, cache_read_tokens: cached, cache_write_tokens: written }
  return calcPrice(counts, model.name, provider)?.total_price ?? null
}

/** The counts that a provider gave, where each one that it left out is 0. */
export function tokensIn({ type }: Model, usage: LanguageModelUsage): Tokens {
  const { inputTokens: prompt = 0, outputTokens: completion = 0, inputTokenDetails, outputTokenDetails, raw } = usage
  const given = (name: string): number => Number(raw?.[name]) || 0
  // Gateways hand on the counts of the service behind them under that one's names.
  const cached =
    inputTokenDetails.cacheReadTokens || given('cache_read_input_tokens') || given('prompt_cache_hit_tokens')
  const written = inputTokenDetails.cacheWriteTokens || given('cache_creation_input_tokens')
  const { reasoningTokens: reasoning = 0 } = outputTokenDetails
  // Most count the cache in the prompt, and reasoning in the completion. Some count them beside, as their total shows.
  const beside = prompt > 0 ? given('total_tokens') - prompt - completion : 0
  const isCacheBeside = cached + written > prompt || (beside === cached + written && beside !== reasoning)
  const input = isCacheBeside ? prompt + cached + written : prompt
  const unnamed = beside - (input - prompt)
  const output = completion + (unnamed > 0 ? unnamed : reasoning > completion ? reasoning : 0)
  return { input, output, cached, written, charged: providers[type].charged?.safeParse(raw).data }
}

/** For a call that was cut off. Its cost is not known, unless the model is free. */
export function usageOfCutOff(model: Model): Usage {
  const prices = own(model.settings.prices ?? {}, model.name)
  return prices?.input === 0 && prices.output === 0 ? NO_USAGE : UNKNOWN_USAGE
}

function bytesOf(said: object | string): number {
  if (typeof said === 'string') return Buffer.byteLength(said)
  let fileTokens = 0
  const text = JSON.stringify(said, (_key, part: Partial<FilePart> | null) => {
    if (!(part?.data instanceof Uint8Array)) return part
    fileTokens += part.tokens ?? 0
    return undefined
  })
  return Buffer.byteLength(text) + fileTokens * USUAL_BYTES_IN_A_TOKEN
}

/** What a call used. A count that the provider left out is estimated from the length of the text. */
export async function usageOf(model: Model, counted: Tokens, prompt: object, reply: string): Promise<Usage> {
  const estimate = (said: object | string): number => Math.ceil(bytesOf(said) / USUAL_BYTES_IN_A_TOKEN)
  const tokens = {
    input: counted.input || estimate(prompt),
    output: counted.output || estimate(reply),
    cached: counted.cached,
  }
  const isEstimated = tokens.input !== counted.input || tokens.output !== counted.output
  return {
    ...tokens,
    cost_usd: await priceOf(model, { ...counted, ...tokens }),
    ...(isEstimated && { estimated: true }),
  }
}

/** For a call under a cost limit. There is none for one that costs nothing. */
export async function estimateCost(model: Model, prompt: { maxTokens?: number }): Promise<CostEstimate | undefined> {
  const input = Math.ceil(bytesOf(prompt) / FEWEST_BYTES_IN_A_TOKEN) + TOKENS_OF_FRAMING
  const unanswered = (await priceOf(model, { input, output: 0, cached: 0 })) ?? 0
  const answered = await priceOf(model, { input, output: 1000, cached: 0 })
  if (answered) return { prompt: unanswered, perToken: (answered - unanswered) / 1000, maxTokens: prompt.maxTokens }
  if (answered === 0 || isOnThisMachine(model)) return undefined
  throw new Refusal(
    `The price of ${model.reference} is not known, so the cost limit could not be kept. Set it in Settings › Prices.`,
    { code: 'price_unknown', details: { model: model.reference } },
  )
}
