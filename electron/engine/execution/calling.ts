import { Refusal, StepwellError } from '#shared/errors.ts'
import type { Outcome } from '#shared/run/events.ts'
import { failureOfCall } from '#shared/run/failures.ts'
import { canGoOn } from '#shared/run/reopen.ts'
import { type StepRun, workflowOf } from '#shared/run/state.ts'
import { readInputs } from '#shared/schema/fields.ts'
import type { JsonObject, Value } from '#shared/value.ts'
import type { Job } from './job.ts'
import type { Records } from './records.ts'
import { callElsewhere, spreads } from './spreading.ts'

type Caller = { job: Job; stepRun: StepRun; records: Records; isTool: boolean }
type Call = { workflow: string; input: string; given: JsonObject }

/** Gives the output of a called workflow once the journal has it under `name`. Until then it pauses the step. */
export function callWorkflow(caller: Caller, name: string, call: Call): Value | Promise<Value> {
  const { job, stepRun, records, isTool } = caller
  const { workflow, input, given } = call
  const outcome = records.known(name) as Outcome | undefined
  if (outcome?.status === 'done') return outcome.output
  // Each call of a tool is a run of its own. A step's tries are all the same one.
  const last = stepRun.calls?.at(-1)
  const earlier = !isTool || last?.record === name ? last : undefined
  if (outcome) {
    const failure = failureOfCall(workflow, outcome)
    const isFinal = outcome.status === 'rejected' || (!isTool && earlier && !canGoOn(earlier))
    throw new (isFinal ? Refusal : StepwellError)(failure.message, failure)
  }
  if (earlier) records.pause({ type: 'call.resumed', path: records.path, name })
  const { values: inputs, faults } = readInputs(workflowOf(job.host.run.start, workflow).inputs ?? [], given)
  if (faults.size > 0) throw new Refusal(`/${workflow} cannot start. ${[...faults.values()].join(' ')}`)
  if (!isTool && spreads(job, stepRun, workflow))
    return callElsewhere(job, stepRun, records, name, { workflow, input, inputs }).then(() =>
      callWorkflow(caller, name, call),
    )
  return records.pause({ type: 'call.started', path: records.path, name, workflow, input, inputs })
}
