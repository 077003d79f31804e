import { Refusal, toFailure } from '#shared/errors.ts'
import { simpleForm } from '#shared/forms/form.ts'
import { Paused } from '#shared/run/context.ts'
import { failedAs } from '#shared/run/endings.ts'
import type { EventBody, Task } from '#shared/run/events.ts'
import { failureOfStep } from '#shared/run/failures.ts'
import { type Frame, StepRun } from '#shared/run/state.ts'
import { holdsTemplate } from '#shared/schema/parameters.ts'
import { isObject } from '#shared/value.ts'
import { preflight } from '../../steps/registry.ts'
import { JournalledContext } from './context.ts'
import { frameEnded } from './failures.ts'
import { fillStep, frameScope } from './filling.ts'
import { newId } from './ids.ts'
import { type Job, settingsToday } from './job.ts'

/** What comes before a workflow's first step: its approval, and then its steps' preflights. */
export async function preflightWorkflow(job: Job, frame: Frame): Promise<EventBody> {
  const { path, name, graph } = frame
  if (graph.workflow.requires_approval) {
    const answer = frame.records?.get('approval')
    if (!isObject(answer)) return { type: 'task.opened', path, name: 'approval', task: approvalTask(frame) }
    if (answer.action !== 'approve')
      return frameEnded(frame, failedAs('rejected', toFailure(`/${name} needs approval, and was rejected.`)))
  }
  // A member has no run of its own before its group has begun.
  for (const node of graph.preflightSteps)
    await preflightStep(job, new StepRun(frame, node, frame, `${path}${node.step.id}`))
  return { type: 'workflow.approved', path }
}

function approvalTask({ name, input, inputs, graph }: Frame): Task {
  const texts = { Input: input, Inputs: Object.keys(inputs).length > 0 ? JSON.stringify(inputs, null, 2) : '' }
  return {
    id: newId(),
    kind: 'approval',
    takesPhone: true,
    title: `Run /${name}?`,
    note: graph.workflow.description ?? 'It asks for approval before its first step.',
    details: Object.entries(texts).flatMap(([label, text]) => (text ? { label, text } : [])),
    form: simpleForm({ approve: 'Approve', reject: 'Reject' }),
  }
}

async function preflightStep(job: Job, stepRun: StepRun): Promise<void> {
  const { id, type, settings } = stepRun.node.step
  const known = Object.fromEntries(Object.entries(settings).filter(([, value]) => !holdsTemplate(value)))
  try {
    const filled = await fillStep({ id, type, settings: known }, frameScope(job.host.run, stepRun.frame), job)
    await preflight(type, new JournalledContext(job, stepRun, filled), settingsToday(job, stepRun, filled.settings))
  } catch (error) {
    if (error instanceof Paused) throw error
    const failure = failureOfStep(stepRun, toFailure(error))
    throw new Refusal(failure.message, failure)
  }
}
