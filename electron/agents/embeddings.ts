import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '#shared/errors.ts'
import type { ModelCall, StepContext } from '#shared/run/context.ts'
import { type CallRecord, EMBEDDING_CALL, errorOf, type Fault, type Reply } from '#shared/run/model-calls.ts'
import { NO_USAGE } from '#shared/run/usage.ts'
import { counted } from '#shared/wording.ts'
import { trustSystemCertificates } from '../connectors/certificates.ts'
import { BusyTries, CUT_OFF } from './busy-tries.ts'
import { faultOf } from './faults.ts'
import { accessTo, findModel, type Model } from './models.ts'
import { paceOf } from './pace.ts'
import { patientFetch as fetch } from './patient-fetch.ts'
import { estimateCost, usageOf, usageOfCutOff } from './prices.ts'
import { providers } from './providers/registry.ts'
import { redactText } from './redaction.ts'

/** Mistral's limit, which is the lowest. */
export const MOST_EMBEDDED = 32

type Embedded = ModelCall<Reply> & { vectors?: number[][] }

/** One call. Once the request is made, a failure comes back as the reply's `fault`, to be recorded. */
export async function embedOnce(
  model: Model,
  values: string[],
  signal: AbortSignal,
  begin?: () => Promise<void>,
): Promise<Embedded> {
  const { provider, name, type, reference } = model
  const { connectEmbedding } = providers[type]
  if (!connectEmbedding)
    throw new Refusal(`The provider "${provider}" has no embedding models. Choose another embedding model in Settings.`)
  const { address, key } = await accessTo(model)
  if (!address.startsWith('http:')) trustSystemCertificates()
  const client = await connectEmbedding({ provider, model: name, apiKey: key, baseURL: address, fetch })
  await begin?.()
  try {
    const { embeddings: vectors, usage: used } = await client.doEmbed({ values, abortSignal: signal })
    const usage = await usageOf(model, { ...NO_USAGE, input: used?.tokens ?? 0 }, values, '')
    const size = vectors[0]?.length
    const isWhole = size && vectors.length === values.length && vectors.every(({ length }) => length === size)
    if (isWhole)
      return { value: { text: counted(vectors.length, 'vector'), ending: 'stop' }, vectors, model: reference, usage }
    const fault: Fault = {
      kind: 'refused',
      message: `${reference} did not give one vector for each text. Choose another embedding model in Settings.`,
    }
    return { value: { text: '', ending: null, fault }, model: reference, usage }
  } catch (error) {
    signal.throwIfAborted()
    const { fault, wasAccepted } = faultOf(error, model, key)
    const usage = wasAccepted ? usageOfCutOff(model) : NO_USAGE
    return { value: { text: '', ending: null, fault }, model: reference, usage }
  }
}

/** Turns texts into vectors. Each call is on the receipt and under the cost limit, and the journal keeps no vector. */
export class Embedder {
  readonly #context: StepContext
  readonly #model: Model
  #calls = 0

  constructor(context: StepContext, reference: string) {
    this.#context = context
    this.#model = findModel(reference, context.settings())
  }

  /**
   * `about` stands for the texts on the receipt. `keep` gets what has been paid for, even where that call has used up
   * the cost limit and so ended the step.
   */
  async embed(texts: string[], about: string, keep?: (vectors: number[][]) => Promise<void>): Promise<number[][]> {
    const [context, model, values] = [this.#context, this.#model, texts.map(redactText)]
    const tries = new BusyTries(context.hasRetry)
    const prompt = { head: { system: '', tools: [], schema: null }, added: [], stock: [] }
    const unanswered = { values, maxTokens: 0 }
    const sent = { label: 'Embedding', follows: null, head: null, added: [{ role: 'user' as const, content: about }] }
    for (let afterMs: number | undefined = 0; ; ) {
      let made: Embedded | undefined
      await context
        .recordModelCall<CallRecord>(
          `${EMBEDDING_CALL}:${++this.#calls}`,
          async (begin) => {
            if (afterMs) await sleep(afterMs, undefined, { signal: context.signal })
            const estimate = context.hasCostLimit ? await estimateCost(model, unanswered) : undefined
            const cutOff = { value: { ...CUT_OFF, ...sent }, model: model.reference, usage: usageOfCutOff(model) }
            made = await paceOf(model.provider, model.settings.base_url).call(context.signal, () =>
              embedOnce(model, values, context.signal, () => begin(cutOff, estimate)),
            )
            return { value: { ...made.value, ...sent }, model: made.model, usage: made.usage }
          },
          prompt,
        )
        .finally(() => made?.vectors && keep?.(made.vectors))
      if (made?.vectors) return made.vectors
      // With no call made, that name is of one from before a wait or a crash.
      const fault = made?.value.fault
      afterMs = fault ? tries.delayAfter(fault) : 0
      if (fault && afterMs === undefined) throw errorOf(fault)
    }
  }
}
