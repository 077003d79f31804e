import { type Failure, present } from '../errors.ts'
import { withGroups } from '../flow/graph/graph.ts'
import { type Json, toValue, underHeadings, type Value } from '../value.ts'
import type { StandIn, Task } from './events.ts'
import { failureOfStep } from './failures.ts'
import type { Frame, Run, RunNode, Source, StepRun, StepStatus, Wait } from './state.ts'

// What can be read off a run and its parts.

export function isOver({ phase }: RunNode): boolean {
  return phase === 'done' || phase === 'failed' || phase === 'skipped' || phase === 'stopped' || phase === 'ended'
}

/** Whether the run is to go no further than this step, or than one inside it. */
export function isLastStep({ start: { until }, root }: Run, { node, frame, index }: StepRun): boolean {
  const last =
    until !== undefined && index === undefined && workflowFrameOf(frame) === root && root.graph.byId.get(until)
  return last ? withGroups(last).includes(node) : false
}

/** The frame of the whole workflow, for that of a group's members too. */
export function workflowFrameOf(frame: Frame): Frame {
  return frame.group ? workflowFrameOf(frame.group.frame) : frame
}

/** The frame of a group's members, or those of one of its items, once that has begun. */
export function membersOf({ node, calls }: StepRun): Frame | undefined {
  return node.members && calls?.[0]
}

/** The step or item itself, and then each group, or item of one, that it lies in within its workflow. */
export function withGroupRuns(stepRun: StepRun): StepRun[] {
  const { group } = stepRun.frame
  return group ? [stepRun, ...withGroupRuns(group)] : [stepRun]
}

/** The item of the list that an item's run is for. */
export function itemOf(item: StepRun): Json {
  return stepOf(item).list?.values[item.order] ?? null
}

export function isRepeatable(stepRun: StepRun): boolean {
  return withGroupRuns(stepRun).some(({ node }) => node.step.repeatable)
}

/** A list or a call counts as reused when all that is in it was. */
export function standInOf(stepRun: StepRun): StandIn | undefined {
  const inner =
    stepRun.list?.items ??
    stepRun.calls?.flatMap(({ steps }) => steps.filter(({ attempts, standIn }) => attempts > 0 || standIn))
  const isWhole = stepRun.phase === 'done' && stepRun.models === undefined && inner?.length && inner.every(standInOf)
  return stepRun.standIn ?? (isWhole ? 'reused' : undefined)
}

/** The step that an item belongs to. A step is its own. */
export function stepOf(stepRun: StepRun): StepRun {
  return stepRun.parent.kind === 'step' ? stepRun.parent : stepRun
}

/** The steps of its frame whose results have come to this one, the nearest first. */
export function stepsBefore(last: StepRun): StepRun[] {
  const found = new Set([last])
  for (const { sources = [] } of found) for (const { from } of sources) if (from) found.add(from)
  return [...found].slice(1)
}

export function joinSources(sources: readonly Source[]): Value {
  return { text: underHeadings(sources.map(({ heading, value }) => ({ heading, text: value.text }))), data: null }
}

/** What the links brought. */
export function incomingOf(stepRun: StepRun): Value {
  const step = stepOf(stepRun)
  const sources = step.sources ?? []
  step.incoming ??= sources.length > 1 ? joinSources(sources) : (sources[0]?.value ?? firstInputOf(step.frame))
  return step.incoming
}

/** What the steps get that no link leads to. */
export function firstInputOf({ group, input, inputData }: Frame): Value {
  return group ? inputOf(group) : { text: input, data: inputData }
}

/** What each link brought, to a step or else to the group that it is first in. Undefined if it has an input of its own. */
export function sourcesOf(stepRun: StepRun): Source[] | undefined {
  if (ownInputOf(stepRun)) return undefined
  const { sources = [], frame } = stepOf(stepRun)
  return sources.length === 0 && frame.group ? sourcesOf(frame.group) : sources
}

/** What it gets in place of all that the links brought: its step's `input`, or else its item of that. */
export function ownInputOf({ input, index, parent }: StepRun): Value | undefined {
  if (input || index === undefined) return input
  const { values, lead, shares } = present((parent as StepRun).list)
  if (lead === undefined) return undefined
  const { text, data } = shares?.[index] ?? toValue(values[index] ?? null)
  return { text: lead + text, data: lead === '' ? data : null }
}

export function inputOf(stepRun: StepRun): Value {
  return ownInputOf(stepRun) ?? incomingOf(stepRun)
}

/** The input of a step, or of an item unless that repeats what all get, which would grow with the square of the list. */
export function shownInputOf(stepRun: StepRun): Value | undefined {
  if (stepRun.index === undefined) return inputOf(stepRun)
  return stepOf(stepRun).list?.lead ? stepRun.input : ownInputOf(stepRun)
}

/** The part itself, and then each that it lies in. */
export function* withAncestors(runNode: RunNode): Generator<RunNode> {
  for (let current: RunNode | undefined = runNode; current; current = current.parent) yield current
}

/** The limits that hold for a part as a whole. An item has none: its step's are for all its items together. */
export function limitsOf(runNode: RunNode): { time?: number; cost?: number } | undefined {
  if (runNode.kind === 'frame') return runNode.limits
  return runNode.index === undefined ? runNode.node.step.limits : undefined
}

export function statusOf(stepRun: StepRun): StepStatus {
  switch (stepRun.phase) {
    case 'ready':
      return 'pending'
    case 'blocked':
      return 'waiting'
    case 'calling':
    case 'listing':
      return stepRun.slot === 'none' ? 'waiting' : 'running'
    case 'retrying':
    case 'collecting':
    case 'deciding':
      return 'running'
    default:
      return stepRun.phase
  }
}

/** A failure in full, with the step that it belongs to. */
export function failureOf(stepRun: StepRun): Failure {
  return failureOfStep(stepRun, present(stepRun.failure, 'The failure'))
}

export function openTasks(run: Run): { runNode: RunNode; task: Task }[] {
  const tasks = [...run.waiting].flatMap((runNode) =>
    runNode.wait?.task ? [{ runNode, task: runNode.wait.task }] : [],
  )
  return run.held ? [...tasks, { runNode: run.root, task: run.held }] : tasks
}

/** When the next timer or deadline is due. None is while the run is held. */
export function nextWake(run: Run, counts: (wait: Wait) => boolean = () => true): number | undefined {
  let next: number | undefined
  for (const { wait } of run.held ? [] : run.waiting) {
    if (wait?.wakeAt !== undefined && counts(wait)) next = Math.min(next ?? wait.wakeAt, wait.wakeAt)
  }
  return next
}
