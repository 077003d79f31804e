import { type Failure, present, toFailure, toStored } from '../errors.ts'
import { leadsNowhere } from '../flow/graph/graph.ts'
import { underHeadings, type Value } from '../value.ts'
import type { EndStatus, Outcome } from './events.ts'
import { failureOf, isLastStep, isOver, membersOf } from './queries.ts'
import { reasonOfEnding } from './rejection.ts'
import { needsVerdict } from './routing.ts'
import { enter, giveBack, workedBy } from './slots.ts'
import { spread } from './spread.ts'
import { type Frame, NO_VALUE, type Run, type RunNode, type Settled, type StepRun } from './state.ts'

// The ways in which items, steps and workflows end.

export function endWait(run: Run, runNode: RunNode): void {
  if (runNode.wait?.task) run.commands.push({ type: 'withdraw', task: runNode.wait.task })
  runNode.wait = undefined
  run.waiting.delete(runNode)
}

/** Breaks off whatever a part and those under it are doing or waiting for. The part itself keeps its phase. */
export function interrupt(run: Run, runNode: RunNode): void {
  run.commands.push({ type: 'cancel', runNode })
  endWait(run, runNode)
  runNode.queue = undefined
  for (const child of runNode.kind === 'frame' ? runNode.steps : (runNode.list?.items ?? runNode.calls ?? [])) {
    if (!isOver(child) && child.phase !== 'pending') callOff(run, child)
  }
}

function callOff(run: Run, runNode: RunNode): void {
  interrupt(run, runNode)
  if (runNode.kind === 'frame') closeFrame(run, runNode, failedAs('stopped', null))
  else if (runNode.phase !== 'ready') {
    breakOff(runNode)
    close(run, runNode, 'stopped')
  } else {
    runNode.phase = 'pending'
    giveBack(run, runNode)
  }
}

/** Keeps what a step needs if its workflow is taken up again. */
export function breakOff(stepRun: StepRun, retryAt?: number): void {
  const { phase, records, output } = stepRun
  stepRun.brokenOff = { phase, records, output, retryAt }
}

function close(run: Run, stepRun: StepRun, phase: Settled): void {
  stepRun.phase = phase
  stepRun.started ??= run.now
  stepRun.ended = run.now
  stepRun.records = undefined
  giveBack(run, stepRun)
}

export function closeFrame(run: Run, frame: Frame, outcome: Outcome): void {
  frame.phase = 'ended'
  frame.outcome = outcome
  frame.ended = run.now
  giveBack(run, frame)
}

export function failedAs(status: EndStatus, failure: Failure | null): Outcome {
  return { status, output: NO_VALUE, error: null, ...(failure && toStored(failure)) }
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

export function succeed(run: Run, stepRun: StepRun, output: Value, ends?: EndStatus): void {
  stepRun.output = output
  stepRun.failure = undefined
  const members = membersOf(stepRun)
  if (members) closeFrame(run, members, { status: 'done', output, error: null })
  if (ends) {
    close(run, stepRun, 'done')
    const outcome =
      ends === 'done'
        ? { status: ends, output, error: null }
        : failedAs(ends, { ...toFailure(reasonOfEnding(stepRun, output, ends)), step: stepRun.path })
    // An earlier failure on another branch still counts.
    halt(
      run,
      stepRun.frame,
      stepRun.frame.failure ? { ...failedAs('failed', stepRun.frame.failure), output: outcome.output } : outcome,
    )
  } else if (stepRun.index !== undefined) settleItem(run, stepRun, 'done')
  else if (stepRun.leftOut) skip(run, stepRun)
  else {
    stepRun.frame.results[stepRun.node.index] = stepRun.passed ? undefined : output
    route(run, stepRun)
  }
}

export function route(run: Run, stepRun: StepRun): void {
  const goesOn = !isLastStep(run, stepRun)
  if (goesOn && needsVerdict(stepRun)) {
    // Each question to a model has the step's whole time-out.
    stepRun.tryFrom = workedBy(run, stepRun)
    enter(run, stepRun, 'deciding')
  } else {
    close(run, stepRun, stepRun.passed ? 'skipped' : 'done')
    if (goesOn) spread(run, stepRun)
    leave(run, stepRun.frame)
  }
}

/** A group that gives nothing takes no link, as a step that no link has led to. */
function skip(run: Run, group: StepRun): void {
  group.output = undefined
  group.frame.results[group.node.index] = undefined
  close(run, group, 'skipped')
  if (!isLastStep(run, group)) spread(run, group)
  leave(run, group.frame)
}

/** A step that was reached stays pending, and so do those after it. */
export function omit(run: Run, stepRun: StepRun): void {
  stepRun.phase = 'pending'
  stepRun.started = undefined
  giveBack(run, stepRun)
  leave(run, stepRun.frame)
}

export function fail(run: Run, stepRun: StepRun, failure: Failure): void {
  interrupt(run, stepRun)
  stepRun.failure = { step: stepRun.path, ...failure }
  stepRun.output = undefined
  if (stepRun.index === undefined) failStep(run, stepRun)
  else settleItem(run, stepRun, 'failed')
}

function failStep(run: Run, stepRun: StepRun): void {
  const { frame, node } = stepRun
  close(run, stepRun, 'failed')
  frame.results[node.index] = undefined
  const isCaught = node.outgoing.some(({ link }) => link.error)
  if (isCaught) spread(run, stepRun)
  else {
    for (const { index } of node.outgoing) frame.verdicts[index] = undefined
    frame.failure ??= failureOf(stepRun)
  }
  if (isCaught || frame.graph.workflow.on_error === 'continue') leave(run, frame)
  else cutShort(run, frame, failedAs('failed', failureOf(stepRun)))
}

function leave(run: Run, frame: Frame): void {
  frame.open -= 1
  if (frame.open === 0) enter(run, frame, 'concluding')
}

function settleItem(run: Run, item: StepRun, phase: 'done' | 'failed'): void {
  const step = item.parent as StepRun
  const list = present(step.list)
  close(run, item, phase)
  list.settled += 1
  list.characters += item.output?.text.length ?? 0
  if (phase === 'failed' && !step.node.step.keep_going && item.order < (list.failed?.order ?? list.count))
    list.failed = item
  // Those that only wait for their turn under a rate are not at work yet.
  if (list.failed === item && step.node.step.rate)
    for (const waiting of list.items.filter(({ phase }) => phase === 'ready')) callOff(run, waiting)
  if (list.settled === list.count && !list.failed) enter(run, step, 'collecting')
}

/** The items' results as their step's. */
export function collected({ list }: StepRun): Value {
  const values = present(list)
    .items.filter(({ leftOut }) => !leftOut)
    .map(({ output, failure, order }) => {
      const error = failure?.message ?? ''
      const { text, data } = output ?? { text: error, data: { error } }
      return { heading: String(order + 1), text, data }
    })
  return { text: underHeadings(values), data: values.map(({ text, data }) => data ?? text) }
}

/** The outputs of the steps that have finished and lead nowhere. */
export function outputsAtEnds({ steps }: Frame): Value[] {
  return steps
    .filter(({ node, phase, passed, output }) => output && (phase === 'done' || passed) && leadsNowhere(node))
    .map(({ output }) => present(output))
}

/** What a workflow gives when it has no `result`: the output of the steps at its ends. */
export function lastOutputs(frame: Frame): Value {
  const values = outputsAtEnds(frame)
  return values.length === 1 ? present(values[0]) : { text: values.map(({ text }) => text).join('\n\n'), data: null }
}
