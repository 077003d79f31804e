import { workflowIn } from '#shared/assist/site.ts'
import { type CanvasLink, modelOf } from '#shared/flow/canvas/model.ts'
import type { Edit } from '#shared/flow/edit/edits.ts'
import { answerUse } from '#shared/flow/graph/answer-use.ts'
import { graphOf } from '#shared/flow/graph/graph.ts'
import { writtenButtons } from '#shared/forms/buttons.ts'
import { REJECT } from '#shared/forms/form.ts'
import type { JsonObject } from '#shared/value.ts'

// After a person's answer, a link can go by the button that was pressed.

export interface ButtonChoices {
  /** Each value is the link's expression. */
  choices: { value: string; label: string }[]
  /** What to call the link with no condition, where that is not "Always". */
  plainLabel?: string
  /** The label of the Reject button, if it ends the workflow as the file stands. */
  ending?: string
}

const UNLESS_REJECTED = `output.data.action != "${REJECT}"`

function rejectEnds(file: JsonObject, from: string): boolean {
  const graph = graphOf(workflowIn(file))
  const task = graph.byId.get(from)
  return task !== undefined && answerUse(graph, task) !== 'decides'
}

export function buttonChoices(file: JsonObject, { from, to, index }: CanvasLink): ButtonChoices {
  const step = modelOf(file).byKey.get(from)
  if (step?.definition?.output !== 'answer' || step.entry.for_each) return { choices: [] }
  const buttons = writtenButtons(step.entry.form)
  const choices = buttons.map(({ label, when }) => ({ value: when, label: `When “${label}” is pressed` }))
  const reject = buttons.find(({ action }) => action === REJECT)?.label
  if (reject === undefined || !Array.isArray(file.edges)) return { choices }
  const ifPlain = { ...file, edges: file.edges.with(index, { from, to }) }
  const unless = { value: UNLESS_REJECTED, label: `Unless “${reject}” is pressed` }
  const isImplied = rejectEnds(ifPlain, from)
  return {
    choices: [...choices, ...(isImplied ? [] : [unless]), { value: 'true', label: `Always, even after “${reject}”` }],
    plainLabel: isImplied ? unless.label : undefined,
    ending: rejectEnds(file, from) ? reject : undefined,
  }
}

/** Once this link goes by a button, Reject no longer ends the workflow. The task's other links are to stay shut to it. */
export function keepingRejectOut(file: JsonObject, { from, index }: CanvasLink): Edit[] {
  return modelOf(file).links.flatMap((other): Edit[] => {
    const isPlain = ['when', 'if', 'default', 'error'].every((key) => !other.entry[key])
    return other.from === from && other.index !== index && isPlain
      ? [{ type: 'set', path: ['edges', other.index, 'when'], value: UNLESS_REJECTED }]
      : []
  })
}
