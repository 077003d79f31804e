import { titleOf } from '../flow/file/workflow.ts'
import { answerUse } from '../flow/graph/answer-use.ts'
import { leadsNowhere } from '../flow/graph/graph.ts'
import { calledBy } from '../flow/graph/outline.ts'
import { REJECT } from '../forms/form.ts'
import { asksAPerson } from '../steps/traits.ts'
import { isObject, type Value } from '../value.ts'
import type { EventBody } from './events.ts'
import type { StepRun } from './state.ts'

// A Reject that nothing looks at ends the workflow. The event says so, since earlier journals went on after one.

/** `isEnd` is set as long as no step has followed the task, in its own workflow or in those that called it. */
function isLookedAt({ frame, node }: StepRun, isEnd: boolean): boolean {
  const { step } = node
  // A rejected item of a group is left out.
  if (node.members && step.for_each !== undefined) return false
  // A list of answers is data, and an agent is shown what its tool gives.
  if (step.for_each !== undefined || !(asksAPerson(step) || node.members || calledBy(step) !== undefined)) return isEnd
  const use = answerUse(frame.graph, node)
  if (use !== 'returns' || !frame.parent) return use === 'decides'
  return isLookedAt(frame.parent, isEnd && leadsNowhere(node))
}

/** The event that gives a step its result, with the end of the workflow if that result is such a Reject. */
export function endingOnReject<E extends EventBody>(stepRun: StepRun, event: E): E {
  if (!asksAPerson(stepRun.node.step) || !('output' in event)) return event
  const data = event.output?.data
  return isObject(data) && data.action === REJECT && !isLookedAt(stepRun, true) ? { ...event, ends: 'rejected' } : event
}

/** Why a step has ended its workflow as anything but done. */
export function reasonOfEnding({ node: { step } }: StepRun, { text, data }: Value, ends: string): string {
  if (!asksAPerson(step)) return text || `Step "${step.id}" ended it as ${ends}.`
  const note = isObject(data) && typeof data.note === 'string' ? data.note : ''
  return `The answer to "${titleOf(step)}" was to reject. ${note}`.trim()
}
