import { present } from '../errors.ts'
import { leadsNowhere } from '../flow/graph/graph.ts'
import { underHeadings, type Value } from '../value.ts'
import type { EndStatus, Outcome } from './events.ts'
import { failureOf, isLastStep, isOver } from './queries.ts'
import { reasonOfEnding } from './rejection.ts'
import { needsVerdict } from './routing.ts'
import { enter, giveBack, workedBy } from './slots.ts'
import { spread } from './spread.ts'
import { type Frame, NO_VALUE, type Part, type Run, type Settled, type Work } from './state.ts'

// The ways in which items, steps and workflows end.

export function endWait(run: Run, part: Part): void {
  if (part.wait?.task) run.commands.push({ type: 'withdraw', task: part.wait.task })
  part.wait = undefined
  run.waiting.delete(part)
}

/** Breaks off whatever a part and those under it are doing or waiting for. The part itself keeps its phase. */
export function interrupt(run: Run, part: Part): void {
  run.commands.push({ type: 'cancel', part })
  endWait(run, part)
  part.queue = undefined
  for (const child of part.kind === 'frame' ? part.steps : (part.list?.items ?? part.calls ?? [])) {
    if (isOver(child) || child.phase === 'pending') continue
    interrupt(run, child)
    if (child.kind === 'frame') closeFrame(run, child, failedAs('stopped', null))
    else if (child.phase !== 'ready') {
      breakOff(child)
      close(run, child, 'stopped')
    } else {
      child.phase = 'pending'
      giveBack(run, child)
    }
  }
}

/** Keeps what a step needs if its workflow is taken up again. */
export function breakOff(work: Work, retryAt?: number): void {
  const { phase, records, output } = work
  work.brokenOff = { phase, records, output, retryAt }
}

function close(run: Run, work: Work, phase: Settled): void {
  work.phase = phase
  work.started ??= run.now
  work.ended = run.now
  work.records = undefined
  giveBack(run, work)
}

export function closeFrame(run: Run, frame: Frame, outcome: Outcome): void {
  frame.phase = 'ended'
  frame.outcome = outcome
  frame.ended = run.now
  giveBack(run, frame)
}

export function failedAs(status: EndStatus, error: string | null): Outcome {
  return { status, output: NO_VALUE, error }
}

/** Ends a workflow before its steps have run their course. */
export function cutShort(run: Run, frame: Frame, outcome: Outcome): void {
  interrupt(run, frame)
  frame.outcome = outcome
  enter(run, frame, 'concluding')
}

/** As `cutShort`, where the workflow's own steps or limits say that this is the end. */
export function halt(run: Run, frame: Frame, outcome: Outcome): void {
  frame.halted = outcome
  cutShort(run, frame, outcome)
}

export function succeed(run: Run, work: Work, output: Value, ends?: EndStatus): void {
  work.output = output
  work.error = undefined
  if (ends) {
    close(run, work, 'done')
    const outcome =
      ends === 'done' ? { status: ends, output, error: null } : failedAs(ends, reasonOfEnding(work, output, ends))
    // An earlier failure on another branch still counts.
    halt(run, work.frame, work.frame.failure ? { ...outcome, status: 'failed', error: work.frame.failure } : outcome)
  } else if (work.index !== undefined) settleItem(run, work, 'done')
  else {
    work.frame.results[work.node.index] = work.passed ? undefined : output
    route(run, work)
  }
}

export function route(run: Run, work: Work): void {
  const goesOn = !isLastStep(run, work)
  if (goesOn && needsVerdict(work)) {
    // Each question to a model has the step's whole time-out.
    work.tryFrom = workedBy(run, work)
    enter(run, work, 'deciding')
  } else {
    close(run, work, work.passed ? 'skipped' : 'done')
    if (goesOn) spread(run, work)
    leave(run, work.frame)
  }
}

/** A step that was reached stays pending, and so do those after it. */
export function omit(run: Run, work: Work): void {
  work.phase = 'pending'
  work.started = undefined
  giveBack(run, work)
  leave(run, work.frame)
}

export function fail(run: Run, work: Work, error: string): void {
  interrupt(run, work)
  work.error = error
  work.output = undefined
  if (work.index === undefined) failStep(run, work)
  else settleItem(run, work, 'failed')
}

function failStep(run: Run, work: Work): void {
  const { frame, node } = work
  close(run, work, 'failed')
  frame.results[node.index] = undefined
  const isCaught = node.outgoing.some(({ link }) => link.error)
  if (isCaught) spread(run, work)
  else {
    for (const { index } of node.outgoing) frame.verdicts[index] = undefined
    frame.failure ??= failureOf(work)
  }
  if (isCaught || frame.graph.workflow.on_error === 'continue') leave(run, frame)
  else cutShort(run, frame, failedAs('failed', failureOf(work)))
}

function leave(run: Run, frame: Frame): void {
  frame.open -= 1
  if (frame.open === 0) enter(run, frame, 'concluding')
}

function settleItem(run: Run, item: Work, phase: 'done' | 'failed'): void {
  const step = item.parent as Work
  const list = present(step.list)
  close(run, item, phase)
  list.settled += 1
  list.characters += item.output?.text.length ?? 0
  if (phase === 'failed' && !step.node.step.keep_going && item.order < (list.failed?.order ?? list.count))
    list.failed = item
  if (list.settled === list.count && !list.failed) enter(run, step, 'collecting')
}

/** The items' results as their step's. */
export function collected({ list }: Work): Value {
  const values = present(list).items.map(({ output, error = '' }) => output ?? { text: error, data: { error } })
  return {
    text: underHeadings(values.map(({ text }, index) => ({ heading: String(index + 1), text }))),
    data: values.map(({ text, data }) => data ?? text),
  }
}

/** What a workflow gives when it has no `result`: the output of the steps at its ends. */
export function lastOutputs({ steps }: Frame): Value {
  const values = steps.flatMap(({ node, phase, passed, output }) => {
    return leadsNowhere(node) && output && (phase === 'done' || passed) ? [output] : []
  })
  return values.length === 1 ? present(values[0]) : { text: values.map(({ text }) => text).join('\n\n'), data: null }
}
