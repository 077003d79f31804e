import { present } from '../errors.ts'
import { type Graph, type GraphLink, type GraphStep, graphOf } from '../flow/graph.ts'
import type { Workflow } from '../flow/workflow.ts'
import { type Mode, strictest } from '../permissions/modes.ts'
import type { SecretMention } from '../secrets.ts'
import { type Json, type JsonObject, own, underHeadings, type Value } from '../value.ts'
import type { EventOf, Outcome, RunStatus, StandIn, Task, WorkerLimits } from './events.ts'
import { NO_USAGE, type Usage } from './usage.ts'

// A run is a tree. A frame (a workflow being run) holds its steps, a step its items, and a step or item the frames
// that it calls. Every part takes a slot from its parent while it works, and gives it back while it waits.

interface Branch {
  path: string
  parent: Part | undefined
  /** Its turn among those that want a slot from the same parent. */
  order: number
  slots: number
  slotsTaken: number
  queue: { parts: Part[]; next: number } | undefined
  slot: 'none' | 'wanted' | 'held'
  /** Milliseconds with a slot before the present spell, and when that spell began on the run's clock. */
  worked: number
  workingSince: number
  usage: Usage
  /** What is known to be spent, even where the whole cost is not. */
  dollars: number
  records: Map<string, Json> | undefined
  wait: Wait | undefined
  started: number | undefined
  ended: number | undefined
}

/** What a part waits for, and the name of the record that will hold the result. */
export interface Wait {
  name: string
  task?: Task
  wakeAt?: number
}

export interface Verdict {
  taken: boolean
  why: string
}

export interface Frame extends Branch {
  kind: 'frame'
  parent: Work | undefined
  name: string
  graph: Graph
  input: string
  inputs: JsonObject
  mode: Mode
  limits: Workflow['limits']
  phase: 'approving' | 'blocked' | 'open' | 'concluding' | 'ended'
  /** Each step's latest round. */
  steps: Work[]
  /** What expressions read as `steps`. A result stays until its step's next round is over. */
  results: (Value | undefined)[]
  verdicts: (Verdict | undefined)[]
  /** For each loop link, how often it has been taken. */
  timesBack: number[]
  loops: { round: number; unsettled: number }[]
  /** How many steps have been reached and are not over. */
  open: number
  /** The first failure that no link caught. */
  failure: string | undefined
  /** Set as soon as it is known, where the steps' own outputs do not decide it. */
  outcome: Outcome | undefined
}

export type StepStatus = 'pending' | 'running' | 'waiting' | 'done' | 'failed' | 'skipped' | 'stopped'
export type Settled = 'done' | 'failed' | 'skipped' | 'stopped'

export interface ItemList {
  values: Json[]
  count: number
  /** Those that have begun. They are made as slots come free. */
  items: Work[]
  settled: number
  /** The length of their texts so far. */
  characters: number
  failed: Work | undefined
}

export interface Source {
  heading: string
  value: Value
  /** The round of the step that gave it. */
  from?: Work
}

/** One round of a step, or one item of it. */
export interface Work extends Branch {
  kind: 'work'
  parent: Part
  frame: Frame
  node: GraphStep
  /** Set on an item. */
  index: number | undefined
  phase:
    | 'pending'
    | 'ready'
    | 'running'
    | 'retrying'
    | 'blocked'
    | 'calling'
    | 'listing'
    | 'collecting'
    | 'deciding'
    | Settled
  round: number
  visit: number
  previous: Work | undefined
  undecided: number
  /** What the taken links brought. */
  sources: Source[] | undefined
  incoming: Value | undefined
  /** From the step's `input`, in place of `incoming`. */
  input: Value | undefined
  settings: JsonObject | undefined
  secrets: SecretMention[] | undefined
  attempts: number
  /** What `worked` was when this try began. */
  tryFrom: number
  retryAt: number
  list: ItemList | undefined
  calls: Frame[] | undefined
  models: string[] | undefined
  /** Skipped by `skip_if`, so that it passes its input on. */
  passed: boolean
  /** Set where it did not run, and has its result from elsewhere. */
  standIn: StandIn | undefined
  /** How many of its links' conditions have been tried. */
  tested: number
  output: Value | undefined
  error: string | undefined
}

export type Part = Frame | Work

/** What the engine is to do next. A part has one at a time, and each is answered by an event. */
export type Order =
  | { type: 'begin' | 'execute' | 'retry' | 'collect'; part: Work }
  | { type: 'decide'; part: Work; link: GraphLink }
  | { type: 'approve' | 'conclude'; part: Frame }

export type Command = Order | { type: 'cancel'; part: Part } | { type: 'withdraw'; task: Task }

export interface Run {
  start: EventOf<'run.started'>
  status: RunStatus
  root: Frame
  parts: Map<string, Part>
  /** Those that wait for a task or a timer. */
  waiting: Set<Part>
  /** Those that are at work under a time limit. */
  timed: Set<Part>
  /** The time of the latest event, and how much of the time until then nobody was driving the run. */
  now: number
  idle: number
  held: Task | undefined
  asStarted: boolean
  /** By path. Filled only where a run is read, so that one being driven holds no prompts. */
  modelCalls: Map<string, EventOf<'recorded'>[]>
  /** What the event in hand has led to. */
  commands: Command[]
}

// Every key is written out, undefined or not, so that all parts of a kind share one layout in memory.

export function newWork(frame: Frame, node: GraphStep, parent: Part, path: string, index?: number): Work {
  return {
    kind: 'work',
    path,
    parent,
    frame,
    node,
    index,
    order: index ?? node.index,
    phase: 'pending',
    slots: 1,
    slotsTaken: 0,
    queue: undefined,
    slot: 'none',
    worked: 0,
    workingSince: 0,
    usage: NO_USAGE,
    dollars: 0,
    records: undefined,
    wait: undefined,
    started: undefined,
    ended: undefined,
    round: 0,
    visit: 0,
    previous: undefined,
    undecided: node.incoming.length,
    sources: undefined,
    incoming: undefined,
    input: undefined,
    settings: undefined,
    secrets: undefined,
    attempts: 0,
    tryFrom: 0,
    retryAt: 0,
    list: undefined,
    calls: undefined,
    models: undefined,
    passed: false,
    standIn: undefined,
    tested: 0,
    output: undefined,
    error: undefined,
  }
}

export function workflowOf({ workflows, offered = {} }: Run['start'], name: string): Workflow {
  return present(own(workflows, name) ?? own(offered, name), `The workflow ${name}`)
}

function tighter(a: WorkerLimits, b: WorkerLimits = {}): WorkerLimits {
  const least = (x?: number, y?: number): number | undefined => (x === undefined ? y : Math.min(x, y ?? x))
  return { time: least(a.time, b.time), cost: least(a.cost, b.cost) }
}

export function newFrame(
  start: Run['start'],
  call: { workflow: string; input: string; inputs: JsonObject; at: number },
  path: string,
  parent?: Work,
): Frame {
  const graph = graphOf(workflowOf(start, call.workflow))
  const frame: Frame = {
    kind: 'frame',
    path,
    parent,
    order: 0,
    phase: 'open',
    name: call.workflow,
    graph,
    input: call.input,
    inputs: call.inputs,
    mode: strictest(graph.workflow.mode ?? 'auto', parent?.frame.mode ?? start.mode),
    limits: parent || !start.worker ? graph.workflow.limits : tighter(start.worker.limits, graph.workflow.limits),
    slots: graph.workflow.concurrency ?? Number.POSITIVE_INFINITY,
    slotsTaken: 0,
    queue: undefined,
    slot: 'none',
    worked: 0,
    workingSince: 0,
    usage: NO_USAGE,
    dollars: 0,
    records: undefined,
    wait: undefined,
    started: call.at,
    ended: undefined,
    steps: [],
    results: [],
    verdicts: [],
    timesBack: [],
    loops: graph.loops.map(({ parts }) => ({ round: 0, unsettled: parts })),
    open: 0,
    failure: undefined,
    outcome: undefined,
  }
  frame.steps = graph.steps.map((node) => newWork(frame, node, frame, `${path}${node.step.id}`))
  return frame
}

export const NO_VALUE: Value = Object.freeze({ text: '', data: null })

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
    sources.length > 1 ? joinSources(sources) : (sources[0]?.value ?? { text: step.frame.input, data: null })
  return step.incoming
}

export function inputOf(work: Work): Value {
  return work.input ?? incomingOf(work)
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
