import { conform } from '#shared/agents/json-reply.ts'
import { correctionsOf } from '#shared/forms/builder/correcting.ts'
import { simpleForm } from '#shared/forms/form.ts'
import type { StepContext, StepResult } from '#shared/run/context.ts'
import { type Shape, UNKNOWN } from '#shared/schema/shape.ts'
import { isObject, type Json, type JsonObject, own } from '#shared/value.ts'
import type { Guardrails } from './guardrails.ts'
import type { Answer } from './typed-answer.ts'

/** A form gives an empty field in its own way, which is no correction of a value that was not found. */
function corrected(found: Json, given: Json | undefined): Json {
  const isEmpty = given === '' || given === false || (Array.isArray(given) && given.length === 0)
  if (given === undefined || (found === null && isEmpty)) return found
  return given === '' ? null : given
}

/** What a person lets through, or undefined if they reject it. They can correct the fields of a `shape`. */
async function askAbout(
  context: StepContext,
  { text, data }: Answer,
  note: string,
  guardrails: Guardrails,
  shape: Shape,
): Promise<Json | undefined> {
  const found: JsonObject = isObject(data) ? data : {}
  const corrections = correctionsOf(shape).filter(({ field }) => field)
  const answer = await context.ask('gate', async () => ({
    kind: 'approval',
    takesPhone: true,
    title: `Accept the answer of "${context.title}"?`,
    note,
    details: [
      { label: 'The answer', text },
      ...(context.input.text ? [{ label: 'The input', text: guardrails.passAgain(context.input.text) }] : []),
    ],
    form: simpleForm(
      { approve: 'Approve', reject: context.isItem ? 'Reject the whole list' : 'Reject' },
      corrections.flatMap(({ field }) => (field ? [field] : [])),
      Object.fromEntries(corrections.map(({ key, name }) => [name, own(found, key) ?? null])),
    ),
  }))
  if (answer?.action !== 'approve') return undefined
  if (corrections.length === 0) return data
  const values = corrections.map(({ key, name }) => [key, corrected(own(found, key) ?? null, own(answer, name))])
  return conform(shape, { ...found, ...Object.fromEntries(values) }, true)
}

/** Adds the confidence to an answer's data, and asks a person about one below the threshold. */
export async function throughGate(
  context: StepContext,
  answer: Answer,
  threshold: number | boolean | undefined,
  guardrails: Guardrails,
  shape: Shape = UNKNOWN,
): Promise<StepResult> {
  const { text, confidence } = answer
  if (confidence === undefined) return { text, data: answer.data }
  const shortfall = `confidence of ${confidence} is below the threshold of ${threshold}`
  const isDoubtful = typeof threshold === 'number' && confidence < threshold
  const data = isDoubtful
    ? await askAbout(context, answer, `The model’s ${shortfall}.`, guardrails, shape)
    : answer.data
  if (data === undefined)
    return { text: `The answer of "${context.title}" was rejected. Its ${shortfall}.`, data: null, ends: 'rejected' }
  return { text, data: { ...(isObject(data) ? data : { result: data }), confidence } }
}
