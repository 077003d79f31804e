import { formatDuration } from '#shared/duration.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { TryLater } from '#shared/run/context.ts'
import { failedAs } from '#shared/run/endings.ts'
import type { EventBody, Outcome } from '#shared/run/events.ts'
import { limitsOf, lineOf } from '#shared/run/queries.ts'
import { workedBy } from '#shared/run/slots.ts'
import type { Frame, Part, Run, Work } from '#shared/run/state.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { clipped } from '#shared/wording.ts'
import { isInDoubt, lastToKeep } from './retrying.ts'

const FIRST_DELAY_MS = 1000
const LONGEST_DOUBLED_MS = 60_000
const LONGEST_ERROR = 4000
const IN_DOUBT =
  'It is not tried again, since it may have taken effect. If doing it twice does no harm, set "repeatable".'

export function stepFailed({ path }: Work, cause: unknown): Extract<EventBody, { type: 'step.failed' }> {
  return { type: 'step.failed', path, error: clipped(messageOf(cause), LONGEST_ERROR) }
}

/** Another try if the step has one left, it could help, and it does nothing twice. Otherwise the step's failure. */
export function tryFailed(work: Work, cause: unknown): EventBody {
  const { attempts = 1, delay = FIRST_DELAY_MS } = work.node.step.retry ?? {}
  if (cause instanceof Refusal) return stepFailed(work, cause)
  const { path } = work
  const tries = work.attempts - work.earlierAttempts
  const error = clipped(messageOf(cause), LONGEST_ERROR)
  if (!work.node.step.repeatable && isInDoubt(work))
    return hasTriesAhead(work)
      ? { type: 'step.failed', path, error: `${error}${error.endsWith('.') ? ' ' : '\n'}${IN_DOUBT}` }
      : stepFailed(work, cause)
  const isLast = tries >= attempts
  const doubled = isLast ? 0 : Math.max(delay, Math.min(delay * 2 ** (tries - 1), LONGEST_DOUBLED_MS))
  const retryAt = Date.now() + Math.max(doubled, cause instanceof TryLater ? cause.afterMs : 0)
  const keeps = lastToKeep(work)
  return { type: isLast ? 'step.failed' : 'try.failed', path, error, retryAt, ...(keeps && { keeps }) }
}

/** Its own, or those of a step that called its workflow. */
function hasTriesAhead(work: Work): boolean {
  return lineOf(work).some(
    (part) =>
      part.kind === 'work' &&
      part.attempts - part.earlierAttempts < (part.node.step.retry?.attempts ?? 1) &&
      !part.list,
  )
}

/** The step's own `retry` would repeat the step. A retry of its workflow's call only asks again. */
export function decisionFailed(work: Work, cause: unknown): EventBody {
  return { ...stepFailed(work, cause), ...(!(cause instanceof Refusal) && { retryAt: Date.now() }) }
}

export function frameEnded({ parent, path }: Frame, outcome: Outcome): EventBody {
  return parent ? { type: 'call.ended', path, ...outcome } : { type: 'run.ended', ...outcome }
}

/** What follows if a part at work has run out of time. */
export function timeUp(run: Run, part: Part, now: number): EventBody | undefined {
  const worked = workedBy(run, part, now)
  const limit = limitsOf(part)?.time
  if (limit !== undefined && worked > limit) {
    const excess = `passed its time limit of ${formatDuration(limit)}`
    if (part.kind === 'work') return stepFailed(part, `It ${excess}.`)
    const busy = part.steps.find(({ slot }) => slot === 'held')
    const error = `The workflow ${excess}${busy ? `, at step "${busy.node.step.id}"` : ''}.`
    return frameEnded(part, part.outcome ?? failedAs('failed', error))
  }
  if (part.kind === 'frame') return undefined
  const { timeout, type, for_each } = part.node.step
  if (timeout === undefined || stepDefinitions[type].hasDeadline || worked - part.tryFrom <= timeout) return undefined
  const timedOut = `timed out: its time-out is ${formatDuration(timeout)}.`
  if (part.phase === 'running' || part.phase === 'calling') return tryFailed(part, `It ${timedOut}`)
  // Another try would neither fill its templates in again, nor ask about a link without repeating the step.
  if (part.phase === 'ready' && (part.index !== undefined || for_each === undefined))
    return stepFailed(part, `It ${timedOut}`)
  const link = part.phase === 'deciding' ? part.node.tests[part.tested]?.link : undefined
  return link?.if === undefined ? undefined : decisionFailed(part, `Asking about its link to "${link.to}" ${timedOut}`)
}
