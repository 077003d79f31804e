import { formatDuration } from '#shared/duration.ts'
import { Refusal, StepwellError, toFailure, toStored } from '#shared/errors.ts'
import { RATE_LIMIT } from '#shared/limits.ts'
import { TryLater } from '#shared/run/context.ts'
import { failedAs } from '#shared/run/endings.ts'
import type { EventBody, Outcome } from '#shared/run/events.ts'
import { isRepeatable, limitsOf, withAncestors } from '#shared/run/queries.ts'
import { workedBy } from '#shared/run/slots.ts'
import type { Frame, Run, RunNode, StepRun } from '#shared/run/state.ts'
import { asksAPerson } from '#shared/steps/traits.ts'
import { clipped } from '#shared/wording.ts'
import { isInDoubt, lastToKeep } from './retrying.ts'

const FIRST_DELAY_MS = 1000
const LONGEST_DOUBLED_MS = 60_000
const LONGEST_ERROR = 4000
const IN_DOUBT =
  'It is not tried again, since it may have taken effect. If doing it twice does no harm, set "repeatable".'

const timeError = (message: string): Error => new StepwellError(message, { code: 'timed_out', details: {} })

export function stepFailed({ path }: StepRun, thrown: unknown): Extract<EventBody, { type: 'step.failed' }> {
  const failure = toFailure(thrown)
  return { type: 'step.failed', path, ...toStored({ ...failure, message: clipped(failure.message, LONGEST_ERROR) }) }
}

/** A rate limit is waited out with no `retry`, unless a group or a call around the step has one, which then decides. */
function usualRetry(stepRun: StepRun, thrown: unknown): { attempts?: number; delay?: number } {
  const isBrief =
    thrown instanceof TryLater && thrown.failure.code === 'server_busy' && thrown.afterMs <= RATE_LIMIT.longestMs
  return isBrief && !withAncestors(stepRun).some((above) => above.kind === 'step' && above.node.step.retry)
    ? RATE_LIMIT
    : {}
}

/** Another try if the step has one left, it could help, and it does nothing twice. Otherwise the step's failure. */
export function tryFailed(stepRun: StepRun, thrown: unknown): EventBody {
  const { attempts = 1, delay = FIRST_DELAY_MS } = stepRun.node.step.retry ?? usualRetry(stepRun, thrown)
  const failed = stepFailed(stepRun, thrown)
  if (thrown instanceof Refusal) return failed
  const tries = stepRun.attempts - stepRun.earlierAttempts
  const { error } = failed
  if (!isRepeatable(stepRun) && isInDoubt(stepRun))
    return hasTriesAhead(stepRun)
      ? { ...failed, error: `${error}${error.endsWith('.') ? ' ' : '\n'}${IN_DOUBT}` }
      : failed
  const isLast = tries >= attempts
  const doubled = isLast ? 0 : Math.max(delay, Math.min(delay * 2 ** (tries - 1), LONGEST_DOUBLED_MS))
  const retryAt = Date.now() + Math.max(doubled, thrown instanceof TryLater ? thrown.afterMs : 0)
  const keeps = lastToKeep(stepRun)
  return { ...failed, type: isLast ? 'step.failed' : 'try.failed', retryAt, ...(keeps && { keeps }) }
}

/** Its own, or those of a group around it or a step that called its workflow. */
function hasTriesAhead(stepRun: StepRun): boolean {
  return withAncestors(stepRun).some(
    (runNode) =>
      runNode.kind === 'step' &&
      runNode.attempts - runNode.earlierAttempts < (runNode.node.step.retry?.attempts ?? 1) &&
      !runNode.list,
  )
}

/** The step's own `retry` would repeat the step. A retry of its workflow's call only asks again. */
export function decisionFailed(stepRun: StepRun, thrown: unknown): EventBody {
  return { ...stepFailed(stepRun, thrown), ...(!(thrown instanceof Refusal) && { retryAt: Date.now() }) }
}

export function frameEnded({ parent, path }: Frame, outcome: Outcome): EventBody {
  return parent ? { type: 'call.ended', path, ...outcome } : { type: 'run.ended', ...outcome }
}

/** What follows if a part at work has run out of time. */
export function timeUp(run: Run, runNode: RunNode, now: number): EventBody | undefined {
  const worked = workedBy(run, runNode, now)
  const limit = limitsOf(runNode)?.time
  if (limit !== undefined && worked > limit) {
    const excess = `passed its time limit of ${formatDuration(limit)}`
    if (runNode.kind === 'step') return stepFailed(runNode, timeError(`It ${excess}.`))
    const busy = runNode.steps.find(({ slot }) => slot === 'held')
    const error = `The workflow ${excess}${busy ? `, at step "${busy.node.step.id}"` : ''}.`
    return frameEnded(runNode, runNode.outcome ?? failedAs('failed', toFailure(timeError(error))))
  }
  if (runNode.kind === 'frame') return undefined
  const { timeout, type, for_each, rate } = runNode.node.step
  if (timeout === undefined || asksAPerson({ type }) || worked - runNode.tryFrom <= timeout) return undefined
  const timedOut = `timed out: its time-out is ${formatDuration(timeout)}.`
  if (runNode.phase === 'running' || runNode.phase === 'calling') return tryFailed(runNode, timeError(`It ${timedOut}`))
  // Waiting for its turn under a rate is no part of a try.
  if (runNode.phase === 'ready' && rate) return undefined
  // Another try would neither fill its templates in again, nor ask about a link without repeating the step.
  if (runNode.phase === 'ready' && (runNode.index !== undefined || for_each === undefined))
    return stepFailed(runNode, timeError(`It ${timedOut}`))
  const link = runNode.phase === 'deciding' ? runNode.node.tests[runNode.tested]?.link : undefined
  return link?.if === undefined
    ? undefined
    : decisionFailed(runNode, timeError(`Asking about its link to "${link.to}" ${timedOut}`))
}
