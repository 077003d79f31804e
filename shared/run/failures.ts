import { type Failure, fromStored } from '../errors.ts'
import type { Outcome } from './events.ts'
import type { Frame, StepRun } from './state.ts'

// How a failure is worded on its way up from an item to the run. Its code, details and step stay as they began.

export function failureOfItem({ order }: StepRun, failure: Failure): Failure {
  return { ...failure, message: `Item ${order + 1}: ${failure.message}` }
}

export function failureOfStep({ node: { step }, path }: StepRun, failure: Failure): Failure {
  const message = `Step "${step.id}"${step.title ? ` (${step.title})` : ''} failed: ${failure.message}`
  return { step: path, ...failure, message }
}

export function failureOfCall(workflow: string, { status, error, cause }: Omit<Outcome, 'output'>): Failure {
  return fromStored({ error: `/${workflow} ended as ${status}. ${error}`, cause })
}

/** What the run ends with, if this step or item fails so and nothing catches that. */
export function failureOfRun(stepRun: StepRun, failure: Failure): Failure {
  const { parent } = stepRun
  if (parent.kind === 'step') return failureOfRun(parent, failureOfItem(stepRun, failure))
  const { message, ...cause } = failureOfStep(stepRun, failure)
  if (parent.group) return failureOfRun(parent.group, { ...cause, message })
  return parent.parent
    ? failureOfRun(parent.parent, failureOfCall(parent.name, { status: 'failed', error: message, cause }))
    : { ...cause, message }
}

/** The workflow's own step that its failure came from. */
export function failedStepOf({ outcome, failure, path, steps }: Frame): StepRun | undefined {
  const [id] = (outcome?.cause ?? failure)?.step?.slice(path.length).split(/[@[#/]/) ?? []
  return steps.find(({ node }) => node.step.id === id)
}
