import { streamText } from 'ai'
import type { ModelCall } from '#shared/run/context.ts'
import { explainFault } from './faults.ts'
import { connect, type Model } from './models.ts'
import { priceOf } from './prices.ts'

export interface Prompt {
  system: string
  user: string
}

/** `ending` is the provider's reason for stopping, and null if it never gave one. */
export type Reply = { text: string; ending: string | null }

// The library would print its warnings on standard output, in the middle of a command's JSON.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false })

/** One call to a model. */
export async function streamReply(
  model: Model,
  prompt: Prompt,
  signal: AbortSignal,
  onText: (text: string) => void,
): Promise<ModelCall<Reply>> {
  const { client, key } = await connect(model)
  // The step's own `retry` decides about further tries, and errors are read from the stream.
  const { stream } = streamText({
    model: client,
    instructions: prompt.system,
    prompt: prompt.user,
    abortSignal: signal,
    maxRetries: 0,
    onError() {},
  })

  let text = ''
  try {
    for await (const part of stream) {
      if (part.type === 'error') throw part.error
      if (part.type === 'text-delta') {
        text += part.text
        onText(part.text)
      }
      if (part.type !== 'finish') continue
      const { inputTokens, outputTokens, inputTokenDetails } = part.totalUsage
      const tokens = {
        input: inputTokens ?? 0,
        output: outputTokens ?? 0,
        cached: inputTokenDetails.cacheReadTokens ?? 0,
      }
      const usage = { ...tokens, cost_usd: inputTokens === undefined ? null : await priceOf(model, tokens) }
      const ending = part.finishReason === 'other' ? (part.rawFinishReason ?? null) : part.finishReason
      return { value: { text, ending }, model: model.reference, usage }
    }
    throw new Error('the stream ended early')
  } catch (error) {
    throw explainFault(error, model, key)
  }
}
