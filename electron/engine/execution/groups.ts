import { fromStored, messageOf, Refusal, StepwellError, toFailure } from '#shared/errors.ts'
import { template, valueOfTemplate } from '#shared/expr/template.ts'
import { lastOutputs, outputsAtEnds } from '#shared/run/endings.ts'
import type { EventBody, LeftOut } from '#shared/run/events.ts'
import { isLastStep } from '#shared/run/queries.ts'
import { canGoOn } from '#shared/run/reopen.ts'
import { type Frame, NO_VALUE, type StepRun } from '#shared/run/state.ts'
import { isQuiet } from '#shared/run/workflow-state.ts'
import type { Json, Value } from '#shared/value.ts'
import { tryFailed } from './failures.ts'
import { fill, frameScope, stepScope } from './filling.ts'
import type { Job } from './job.ts'
import { withinLimit } from './sizes.ts'

/** The event that ends a group, or an item of one, once its members have run their course. */
export async function concludeGroup(job: Job, frame: Frame, group: StepRun): Promise<EventBody> {
  const { path } = group
  const { outcome } = frame
  const leftOut = (why: LeftOut): EventBody => ({ type: 'step.done', path, output: NO_VALUE, leftOut: why })
  if (outcome?.status === 'rejected') {
    // With no list there is nothing to leave it out of, and the steps after it must not go ahead.
    const output = { text: outcome.error ?? '', data: null }
    return group.index === undefined ? { type: 'step.done', path, output, ends: 'rejected' } : leftOut('rejected')
  }
  const failure = outcome?.error ? fromStored({ ...outcome, error: outcome.error }) : frame.failure
  if (failure) return tryFailed(group, new (canGoOn(frame) ? StepwellError : Refusal)(failure.message, failure))
  if (!outcome && isQuiet(frame)) return leftOut('quiet')
  const output = outcome?.output ?? (await resultOf(job, frame, group))
  return output ? { type: 'step.done', path, output: withinLimit(output) } : leftOut('filtered')
}

async function resultOf(job: Job, frame: Frame, group: StepRun): Promise<Value | undefined> {
  const last = frame.steps.find((stepRun) => isLastStep(job.host.run, stepRun))
  if (last) return last.output
  const { result } = group.node.step.settings
  const cameToAnEnd = outputsAtEnds(frame).length > 0
  if (result === undefined) return cameToAnEnd ? lastOutputs(frame) : undefined

  const { run } = job.host
  const prepared = template(result, 'typed')
  const scope = { ...stepScope(run, group), steps: frameScope(run, frame).steps }
  let filled: Json
  try {
    filled = await fill(prepared, scope, job)
  } catch (error) {
    // A condition has kept the item from the step that its result is made of.
    const read = prepared.expressions.flatMap(({ reads }) =>
      reads.map(({ path: [name, id] }) => name === 'steps' && id),
    )
    const lacks = ({ phase, passed, node }: StepRun): boolean =>
      phase === 'skipped' && !passed && read.includes(node.step.id)
    if (!cameToAnEnd && frame.steps.some(lacks)) return undefined
    throw new Refusal(`Its "result" failed: ${messageOf(error)}`, toFailure(error))
  }
  return filled === null ? undefined : valueOfTemplate(result, filled)
}
