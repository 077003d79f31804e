import { Refusal } from '#shared/errors.ts'
import type { StepContext } from '#shared/run/context.ts'
import { findModel, isOnThisMachine } from './models.ts'
import { priceOf } from './prices.ts'
import type { Prompt } from './stream-reply.ts'

interface Question extends Prompt {
  /** The name of its record. */
  name: string
  model: string | undefined
  /** Whether the person watching sees the reply as it is written. */
  isShown: boolean
}

/** Gives a model's whole reply, or fails. A reply is recorded before it is judged, since even half of one is paid for. */
export async function askModel(
  context: StepContext,
  { name, model: reference, isShown, ...prompt }: Question,
): Promise<string> {
  const { text, ending } = await context.recordModelCall(name, async () => {
    const model = findModel(reference, context.settings())
    if (
      context.hasCostLimit &&
      !isOnThisMachine(model) &&
      (await priceOf(model, { input: 1, output: 1, cached: 0 })) === null
    ) {
      throw new Refusal(
        `The price of ${reference} is not known, so the cost limit could not be kept. Add its prices to settings.yaml.`,
      )
    }
    const { streamReply } = await import('./stream-reply.ts')
    return streamReply(model, prompt, context.signal, (piece) => isShown && context.stream(piece))
  })
  if (ending === 'length') throw new Error(`The reply from ${reference} was cut off at the model’s token limit.`)
  if (ending === 'content-filter')
    throw new Refusal(`The reply from ${reference} was stopped by the provider’s content filter.`)
  if (ending === null || ending === 'error') throw new Error(`The reply from ${reference} broke off before its end.`)
  if (text.trim() === '') throw new Error(`The reply from ${reference} was empty.`)
  return text
}

/** Sets text apart from the instructions around it. The tag is one that the text does not hold, so it cannot close it. */
export function enclosed(tag: string, text: string): string {
  let name = tag
  while (text.includes(`</${name}>`)) name += '_'
  return `<${name}>\n${text}\n</${name}>`
}
