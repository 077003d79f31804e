import { simpleForm } from '#shared/forms/form.ts'
import type { StepContext, StepResult } from '#shared/run/context.ts'
import { isObject } from '#shared/value.ts'
import type { Guardrails } from './guardrails.ts'
import type { Answer } from './typed-answer.ts'

/** Adds the confidence to an answer's data, and asks a person about one below the threshold. */
export async function throughGate(
  context: StepContext,
  { text, data, confidence }: Answer,
  threshold: number | boolean | undefined,
  guardrails: Guardrails,
): Promise<StepResult> {
  if (confidence === undefined) return { text, data }
  if (typeof threshold === 'number' && confidence < threshold) {
    const shortfall = `confidence of ${confidence} is below the threshold of ${threshold}`
    const answer = await context.ask('gate', async () => ({
      kind: 'approval',
      takesPhone: true,
      title: `Accept the answer of "${context.title}"?`,
      note: `The model’s ${shortfall}.`,
      details: [
        { label: 'The answer', text },
        ...(context.input.text ? [{ label: 'The input', text: guardrails.passAgain(context.input.text) }] : []),
      ],
      form: simpleForm({ approve: 'Approve', reject: 'Reject' }),
    }))
    if (answer?.action !== 'approve')
      return { text: `The answer of "${context.title}" was rejected. Its ${shortfall}.`, data: null, ends: 'rejected' }
  }
  return { text, data: { ...(isObject(data) ? data : { result: data }), confidence } }
}
