import { present } from '../errors.ts'
import { toValue, underHeadings, type Value } from '../value.ts'
import type { StandIn, Task } from './events.ts'
import type { Part, Run, Source, StepStatus, Wait, Work } from './state.ts'

// What can be read off a run and its parts.

export function isOver({ phase }: Part): boolean {
  return phase === 'done' || phase === 'failed' || phase === 'skipped' || phase === 'stopped' || phase === 'ended'
}

/** Whether the run is to go no further than this step. */
export function isLastStep({ start, root }: Run, { node, parent }: Work): boolean {
  return start.until === node.step.id && parent === root
}

/** A list or a call counts as reused when all that is in it was. */
export function standInOf(work: Work): StandIn | undefined {
  const inner =
    work.list?.items ??
    work.calls?.flatMap(({ steps }) => steps.filter(({ attempts, standIn }) => attempts > 0 || standIn))
  const isWhole = work.phase === 'done' && work.models === undefined && inner?.length && inner.every(standInOf)
  return work.standIn ?? (isWhole ? 'reused' : undefined)
}

/** The step that an item belongs to. A step is its own. */
export function stepOf(work: Work): Work {
  return work.parent.kind === 'work' ? work.parent : work
}

export function joinSources(sources: readonly Source[]): Value {
  return { text: underHeadings(sources.map(({ heading, value }) => ({ heading, text: value.text }))), data: null }
}

/** What the links brought. */
export function incomingOf(work: Work): Value {
  const step = stepOf(work)
  const sources = step.sources ?? []
  step.incoming ??=
    sources.length > 1
      ? joinSources(sources)
      : (sources[0]?.value ?? { text: step.frame.input, data: step.frame.inputData })
  return step.incoming
}

/** What it gets in place of all that the links brought: its step's `input`, or else its item of that. */
export function ownInputOf({ input, index, parent }: Work): Value | undefined {
  if (input || index === undefined) return input
  const { values, lead } = present((parent as Work).list)
  if (lead === undefined) return undefined
  const item = toValue(values[index] ?? null)
  return lead === '' ? item : { text: lead + item.text, data: null }
}

export function inputOf(work: Work): Value {
  return ownInputOf(work) ?? incomingOf(work)
}

/** The input of a step, or of an item unless that repeats what all get, which would grow with the square of the list. */
export function shownInputOf(work: Work): Value | undefined {
  if (work.index === undefined) return inputOf(work)
  return stepOf(work).list?.lead ? work.input : ownInputOf(work)
}

/** The part itself, and then each that it lies in. */
export function* lineOf(part: Part): Generator<Part> {
  for (let current: Part | undefined = part; current; current = current.parent) yield current
}

/** The limits that hold for a part as a whole. An item has none: its step's are for all its items together. */
export function limitsOf(part: Part): { time?: number; cost?: number } | undefined {
  if (part.kind === 'frame') return part.limits
  return part.index === undefined ? part.node.step.limits : undefined
}

export function statusOf(work: Work): StepStatus {
  switch (work.phase) {
    case 'ready':
      return 'pending'
    case 'blocked':
      return 'waiting'
    case 'calling':
    case 'listing':
      return work.slot === 'none' ? 'waiting' : 'running'
    case 'retrying':
    case 'collecting':
    case 'deciding':
      return 'running'
    default:
      return work.phase
  }
}

/** A failure in full, with the step that it belongs to. */
export function failureOf({ node: { step }, error }: Work): string {
  return `Step "${step.id}"${step.title ? ` (${step.title})` : ''} failed: ${error}`
}

export function openTasks(run: Run): { part: Part; task: Task }[] {
  const tasks = [...run.waiting].flatMap((part) => (part.wait?.task ? [{ part, task: part.wait.task }] : []))
  return run.held ? [...tasks, { part: run.root, task: run.held }] : tasks
}

/** When the next timer or deadline is due. None is while the run is held. */
export function nextWake(run: Run, counts: (wait: Wait) => boolean = () => true): number | undefined {
  let next: number | undefined
  for (const { wait } of run.held ? [] : run.waiting) {
    if (wait?.wakeAt !== undefined && counts(wait)) next = Math.min(next ?? wait.wakeAt, wait.wakeAt)
  }
  return next
}
