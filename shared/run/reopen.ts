import { present } from '../errors.ts'
import { cutShort, failedAs, route } from './endings.ts'
import { failureOf } from './queries.ts'
import { enter, want, workedBy } from './slots.ts'
import type { Frame, Run, Work } from './state.ts'

// Another try of a call takes its workflow up again where that broke off. What is finished stays so.

function isUncaught({ phase, node, index }: Work): boolean {
  if (phase !== 'failed') return false
  return index === undefined ? !node.outgoing.some(({ link }) => link.error) : !node.step.keep_going
}

function isBrokenOff(work: Work): boolean {
  if (work.phase === 'pending') return work.index !== undefined || work.sources !== undefined
  return work.phase === 'stopped' || isUncaught(work)
}

/** A failure that no further try may pass: a refusal, a limit, or something that may have taken effect. */
function finalFailure({ steps }: Frame): Work | undefined {
  return steps
    .filter(isBrokenOff)
    .flatMap((step) => [step, ...(step.list?.items ?? [])])
    .find((work) => isUncaught(work) && !work.brokenOff)
}

export function canGoOn(frame: Frame): boolean {
  return !frame.halted && !finalFailure(frame)
}

/** False if it had not come to its first step, and has to begin as it did before. */
export function reopen(run: Run, frame: Frame): boolean {
  const final = finalFailure(frame)
  const ending = frame.halted ?? (final && failedAs('failed', failureOf(final)))
  frame.ended = undefined
  frame.outcome = undefined
  if (ending) cutShort(run, frame, ending)
  else if (frame.steps.every(({ sources }) => !sources)) return false
  else {
    const steps = frame.steps.filter(isBrokenOff)
    frame.failure = undefined
    frame.phase = 'open'
    frame.open = steps.length
    if (steps.length === 0) enter(run, frame, 'concluding')
    for (const step of steps) takeUp(run, step)
  }
  return true
}

function takeUp(run: Run, work: Work): void {
  const { phase = 'ready', records, output, retryAt } = work.brokenOff ?? {}
  const hasFailed = work.phase === 'failed'
  work.brokenOff = undefined
  work.ended = undefined
  work.tryFrom = workedBy(run, work)
  // One that was only stopped is entered again as after a crash, so what it had under way becomes a question.
  if (!hasFailed || phase !== 'deciding') work.records = records
  if (phase === 'listing' || phase === 'collecting') takeUpList(run, work)
  else if (phase === 'ready') enter(run, work, 'ready')
  else if (phase === 'deciding') {
    work.output = output
    work.error = undefined
    work.frame.results[work.node.index] = work.passed ? undefined : output
    if (hasFailed) [work.tested, work.ranOut] = [0, undefined]
    route(run, work)
  } else if (hasFailed) {
    work.earlierAttempts = work.attempts
    work.retryAt = retryAt ?? 0
    enter(run, work, 'retrying')
  } else enter(run, work, phase === 'retrying' ? phase : 'running')
}

function takeUpList(run: Run, step: Work): void {
  const list = present(step.list)
  const items = list.items.filter(isBrokenOff)
  list.settled -= items.filter(isUncaught).length
  list.failed = undefined
  step.error = undefined
  if (list.settled === list.count) enter(run, step, 'collecting')
  else {
    step.phase = 'listing'
    want(step)
    for (const item of items) takeUp(run, item)
  }
}
