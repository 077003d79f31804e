import { messageOf, present, Refusal, toFailure, toStored } from '#shared/errors.ts'
import { compile } from '#shared/expr/expression.ts'
import { isPlainKey } from '#shared/expr/reads.ts'
import { template, valueOfTemplate } from '#shared/expr/template.ts'
import { LIMITS, TOO_LARGE } from '#shared/limits.ts'
import { HeldBack, Paused, type StepResult } from '#shared/run/context.ts'
import { collected, failedAs, lastOutputs } from '#shared/run/endings.ts'
import type { EventBody, Outcome } from '#shared/run/events.ts'
import { inputOfItems } from '#shared/run/own-list.ts'
import { inputOf, isLastStep, stepOf } from '#shared/run/queries.ts'
import { endingOnReject } from '#shared/run/rejection.ts'
import { type Frame, NO_VALUE, type StepRun } from '#shared/run/state.ts'
import { isQuiet } from '#shared/run/workflow-state.ts'
import { isObject, isSame, type Json } from '#shared/value.ts'
import { counted, described } from '#shared/wording.ts'
import { execute } from '../../steps/registry.ts'
import { decide } from './conditions.ts'
import { contextOf } from './context.ts'
import { evaluate } from './expressions.ts'
import { decisionFailed, frameEnded, stepFailed, tryFailed } from './failures.ts'
import { fill, fillStep, frameScope, holds, stepScope } from './filling.ts'
import { concludeGroup } from './groups.ts'
import { Skipped } from './interruptions.ts'
import { type Job, settingsToday } from './job.ts'
import { isPaced, sleepUntil, waitForTurn } from './pacing.ts'
import { preflightWorkflow } from './preflight.ts'
import { withPromptRedacted } from './redacting.ts'
import { refuseOversized, withinLimit } from './sizes.ts'
import { hasStandIns, isReusedStart, withStandIns } from './stand-ins.ts'
import { claimAgain } from './workflow-state.ts'

/** Carries an order out and gives the event that answers it, or nothing if it paused or was cancelled. */
export async function executeOrder(job: Job): Promise<EventBody | undefined> {
  try {
    const event = await (hasStandIns(job.host.run.start) ? withStandIns(job, answer) : answer(job))
    if (event.type === 'step.reused' && event.keys) await claimAgain(job, job.order.runNode as StepRun, event.keys)
    if (isPaced(job, event) && !isReusedStart(job)) await waitForTurn(job)
    return event
  } catch (error) {
    return afterFault(job, error)
  }
}

export function afterFault(job: Job, error: unknown): EventBody | undefined {
  const { type, runNode } = job.order
  if (error instanceof Paused || job.isCancelled) return undefined
  if (runNode.kind === 'frame' && runNode.group) return stepFailed(runNode.group, error)
  if (runNode.kind === 'frame') return frameEnded(runNode, failedAs('failed', toFailure(error)))
  if (error instanceof Skipped || error instanceof HeldBack)
    return { type: 'step.done', path: runNode.path, output: inputOf(runNode) }
  if (type === 'decide') return decisionFailed(runNode, error)
  return type === 'execute' ? tryFailed(runNode, error) : stepFailed(runNode, error)
}

/** Most steps wait for nothing, and then their answer is no promise. */
export function answer(job: Job): EventBody | Promise<EventBody> {
  const { order } = job
  const { path } = order.runNode
  switch (order.type) {
    case 'begin':
      return begin(job, order.runNode)
    case 'execute': {
      const stepRun = order.runNode
      const settings = settingsToday(job, stepRun, present(stepRun.settings))
      const result = execute(stepRun.node.step.type, contextOf(job, stepRun), settings)
      return result instanceof Promise ? result.then((late) => stepDone(stepRun, late)) : stepDone(stepRun, result)
    }
    case 'retry':
      return sleepUntil(order.runNode.retryAt, job).then(() => ({ type: 'try.started', path }))
    case 'collect':
      return { type: 'step.done', path, output: withinLimit(collected(order.runNode)) }
    case 'decide':
      return decide(job, order.runNode, order.link)
    case 'approve':
      return preflightWorkflow(job, order.runNode)
    case 'conclude': {
      const frame = order.runNode
      return frame.group ? concludeGroup(job, frame, frame.group) : concludeWorkflow(job, frame)
    }
  }
}

function stepDone(stepRun: StepRun, { ends, text, data }: StepResult): EventBody {
  return endingOnReject(stepRun, { type: 'step.done', path: stepRun.path, output: withinLimit({ text, data }), ends })
}

async function concludeWorkflow(job: Job, frame: Frame): Promise<EventBody> {
  const outcome = await outcomeOf(job, frame)
  // A run's time includes the storing of its steps.
  if (!frame.parent) await job.committed()
  return frameEnded(frame, outcome)
}

/** The way to the nearest list in a record, such as an API's reply. */
function pathToList(value: Json, depth = 2): string[] | undefined {
  if (!isObject(value) || depth === 0) return undefined
  const fields = Object.entries(value).filter(([key]) => key !== 'headers' && isPlainKey(key))
  const paths = fields.flatMap(([key, field]) => {
    const rest = Array.isArray(field) ? [] : pathToList(field, depth - 1)
    return rest ? [[key, ...rest]] : []
  })
  return paths.sort((a, b) => a.length - b.length)[0]
}

function notAList(source: string, given: Json, item: Json | undefined): Refusal {
  const path = compile(source).path && pathToList(given)
  const cure = path
    ? ` Did you mean ${[source.trim(), ...path].join('.')}?`
    : isSame(given, item)
      ? ' Its group repeats it for each item already, so remove its own "for_each".'
      : ' If the step is to run once, switch off “For each item of a list”.'
  return new Refusal(`"for_each" needs a list, but it gave ${described(given)}.${cure}`)
}

async function begin(job: Job, stepRun: StepRun): Promise<EventBody> {
  const {
    path,
    node: { step },
  } = stepRun
  // Further items would be paid for in vain.
  if ((stepOf(stepRun).list?.characters ?? 0) > LIMITS.outputBytes) return stepFailed(stepOf(stepRun), TOO_LARGE)
  const scope = stepScope(job.host.run, stepRun)
  if (stepRun.index === undefined) {
    if (step.skip_if !== undefined && (await holds('skip_if', step.skip_if, scope, job)))
      return { type: 'step.passed', path }
    if (step.for_each !== undefined) {
      const items = await evaluate(compile(step.for_each), scope, job)
      if (!Array.isArray(items)) throw notAList(step.for_each, items, scope.item)
      if (items.length > LIMITS.items) {
        throw new Refusal(
          `"for_each" gave ${counted(items.length, 'item')}, and the limit is ${LIMITS.items.toLocaleString('en')}.`,
        )
      }
      refuseOversized(items)
      const given = step.input === undefined && inputOfItems(stepRun, step.for_each, items, scope)
      const taken = job.host.run.start.oneItem && isLastStep(job.host.run, stepRun) ? items.slice(0, 1) : items
      return { type: 'step.listed', path, count: taken.length, items: taken, ...given }
    }
  } else {
    const failure = stepOf(stepRun).list?.shares?.[stepRun.index]?.failure
    if (failure) throw new Refusal(failure)
  }
  return {
    type: 'step.started',
    path,
    ...withPromptRedacted(job.host.run.start.workspace, step, await fillStep(step, scope, job)),
  }
}

async function outcomeOf(job: Job, frame: Frame): Promise<Outcome> {
  if (frame.outcome) return frame.outcome
  const { result } = frame.graph.workflow
  const ending = frame.failure
    ? ({ status: 'failed', ...toStored(frame.failure) } as const)
    : ({ status: 'done', error: null } as const)
  const last = frame.steps.find((stepRun) => isLastStep(job.host.run, stepRun))
  if (last) return { ...ending, output: last.output ?? NO_VALUE }
  try {
    const output =
      result === undefined || isQuiet(frame)
        ? lastOutputs(frame)
        : withinLimit(
            valueOfTemplate(result, await fill(template(result, 'typed'), frameScope(job.host.run, frame), job)),
          )
    return { ...ending, output }
  } catch (error) {
    // After a failure the result may well read a step that never ran.
    return frame.failure
      ? { ...ending, output: lastOutputs(frame) }
      : failedAs('failed', { ...toFailure(error), message: `The workflow’s "result" failed: ${messageOf(error)}` })
  }
}
