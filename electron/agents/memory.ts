import type { KeptMessage } from '#shared/api/state.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Message } from '#shared/run/model-calls.ts'
import type { Json } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import type { Guardrails } from './guardrails.ts'

// The conversation that a step with `memory` goes on with. It is one of its workflow's state's, under the step's key.

/** About 30,000 tokens. Every call pays for all of it, so it stops well short of the largest contexts. */
const MOST_CHARACTERS = 120_000
/** So that the latest exchange always fits. */
const LONGEST_MESSAGE = MOST_CHARACTERS / 2 - 1

/** Stored data. `turn` is the step's `state.turn`, so that doing a step again does not say it twice. */
type Kept = KeptMessage & { turn: string }

const keptIn = (value: Json): Kept[] => (Array.isArray(value) ? (value as Kept[]) : [])

/** Steps with one key take turns, so that each hears what the one before it said. */
export function inTurn<T>({ state }: StepContext, given: string | undefined, work: () => Promise<T>): Promise<T> {
  const key = given?.trim()
  return key ? state.alone('conversation', key, work) : work()
}

/** With an empty key there is no memory: everyone whose key is missing would share it. */
export async function recall(
  { state }: StepContext,
  given: string | undefined,
  guardrails: Guardrails,
): Promise<Message[]> {
  const key = given?.trim()
  if (!key) return []
  const kept = keptIn(await state.read('conversation', key))
  const own = kept.findIndex(({ turn }) => turn === state.turn)
  // A step that is run again hears the conversation as it was then.
  return kept
    .slice(0, own < 0 ? undefined : own)
    .map(({ role, content }) => ({ role, content: guardrails.passAgain(content) }))
}

/** Adds to the conversation as it is now, since another run may have gone on with it while this one waited. */
export async function memorize(
  { state }: StepContext,
  given: string | undefined,
  asked: string,
  answer: string,
): Promise<void> {
  const key = given?.trim()
  if (!key) return
  const { turn } = state
  const exchange: Kept[] = [
    { role: 'user', content: clipped(asked, LONGEST_MESSAGE), turn },
    { role: 'assistant', content: clipped(answer, LONGEST_MESSAGE), turn },
  ]
  await state.update('conversation', key, (before) => {
    const kept = keptIn(before)
    const own = kept.findIndex((message) => message.turn === turn)
    const all = own < 0 ? [...kept, ...exchange] : kept.toSpliced(own, 2, ...exchange)
    let length = all.reduce((sum, { content }) => sum + content.length, 0)
    while (length > MOST_CHARACTERS) for (const { content } of all.splice(0, 2)) length -= content.length
    return all
  })
}
