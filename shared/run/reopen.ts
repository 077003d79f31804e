import { present } from '../errors.ts'
import { cutShort, failedAs, route } from './endings.ts'
import { failureOf } from './queries.ts'
import { enter, want, workedBy } from './slots.ts'
import { openFrame } from './spread.ts'
import { Frame, type Run, type StepRun } from './state.ts'

// Another try of a call or a group takes its steps up again where that broke off. What is finished stays so.

function isUncaught({ phase, node, index }: StepRun): boolean {
  if (phase !== 'failed') return false
  return index === undefined ? !node.outgoing.some(({ link }) => link.error) : !node.step.keep_going
}

function isBrokenOff(stepRun: StepRun): boolean {
  if (stepRun.phase === 'pending') return stepRun.index !== undefined || stepRun.sources !== undefined
  return stepRun.phase === 'stopped' || isUncaught(stepRun)
}

/** A failure that no further try may pass: a refusal, a limit, or something that may have taken effect. */
function finalFailure({ steps }: Frame): StepRun | undefined {
  return steps
    .filter(isBrokenOff)
    .flatMap((step) => [step, ...(step.list?.items ?? [])])
    .find((stepRun) => isUncaught(stepRun) && !stepRun.brokenOff)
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

/** Begins a group, or an item of one, or else goes on with it. */
export function runMembers(run: Run, group: StepRun): Frame {
  const earlier = group.calls?.[0]
  const frame = earlier ?? new Frame(run.start, { type: 'members', at: run.now }, `${group.path}/`, group)
  run.nodes.set(frame.path, frame)
  group.calls ??= [frame]
  group.phase = 'calling'
  if (!earlier || !reopen(run, frame)) openFrame(run, frame)
  return frame
}

function takeUp(run: Run, stepRun: StepRun): void {
  const { phase = 'ready', records, output, retryAt } = stepRun.brokenOff ?? {}
  const hasFailed = stepRun.phase === 'failed'
  stepRun.brokenOff = undefined
  stepRun.ended = undefined
  stepRun.tryFrom = workedBy(run, stepRun)
  // One that was only stopped is entered again as after a crash, so what it had under way becomes a question.
  if (!hasFailed || phase !== 'deciding') stepRun.records = records
  if (phase === 'listing' || phase === 'collecting') takeUpList(run, stepRun)
  else if (phase === 'ready') enter(run, stepRun, 'ready')
  else if (phase === 'deciding') {
    stepRun.output = output
    stepRun.failure = undefined
    stepRun.frame.results[stepRun.node.index] = stepRun.passed ? undefined : output
    if (hasFailed) [stepRun.tested, stepRun.ranOut] = [0, undefined]
    route(run, stepRun)
  } else if (hasFailed) {
    stepRun.earlierAttempts = stepRun.attempts
    stepRun.retryAt = retryAt ?? 0
    enter(run, stepRun, 'retrying')
  } else if (phase === 'calling' && stepRun.node.members) runMembers(run, stepRun)
  else enter(run, stepRun, phase === 'retrying' ? phase : 'running')
}

function takeUpList(run: Run, step: StepRun): void {
  const list = present(step.list)
  const items = list.items.filter(isBrokenOff)
  list.settled -= items.filter(isUncaught).length
  list.failed = undefined
  step.failure = undefined
  if (list.settled === list.count) enter(run, step, 'collecting')
  else {
    step.phase = 'listing'
    want(step)
    for (const item of items) takeUp(run, item)
  }
}
