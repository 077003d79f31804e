import { type Failure, present } from '../errors.ts'
import type { Workflow } from '../flow/file/workflow.ts'
import { type Graph, type GraphLink, type GraphStep, graphOf, type Level } from '../flow/graph/graph.ts'
import { type Mode, strictest } from '../permissions/modes.ts'
import type { SecretMention } from '../secrets.ts'
import { type Json, type JsonObject, jsonOf, own, type Value } from '../value.ts'
import {
  type EventOf,
  type LeftOut,
  type Outcome,
  type RunStatus,
  type Share,
  type StandIn,
  type Task,
  type TriggerLimits,
  triggerOf,
} from './events.ts'
import type { FileVersion } from './files.ts'
import type { Flaws } from './flaws.ts'
import { NO_USAGE, type Usage } from './usage.ts'

// A run is a tree. A frame (a workflow or a group's members being run) holds its steps, a step its items, and a step or
// item its frames. Every part takes a slot from its parent while it works, and gives it back while it waits.

abstract class Branch {
  path: string
  /** Its turn among those that want a slot from the same parent. */
  order: number
  slots = 1
  slotsTaken = 0
  queue: { nodes: RunNode[]; next: number } | undefined
  slot: 'none' | 'wanted' | 'held' = 'none'
  /** Milliseconds with a slot before the present spell, and when that spell began on the run's clock. */
  worked: number
  workingSince: number
  /** Its calls wait for room under a cost limit, which is not counted as work. */
  isQueued = false
  usage: Usage = NO_USAGE
  records: Map<string, Json> | undefined
  /** The files that it or a part within it has read, as it last knew them. */
  files: Map<string, FileVersion> | undefined
  wait: Wait | undefined
  started: number | undefined
  ended: number | undefined

  constructor(path: string, order: number) {
    this.path = path
    this.order = order
    // V8 takes a field that is declared as 0 for a small integer, and rebuilds every part when it first holds a time.
    this.worked = 0
    this.workingSince = 0
  }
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

export class Frame extends Branch {
  readonly kind = 'frame'
  parent: StepRun | undefined
  /** Its `parent`, where that is the group, or the item of one, whose members it runs. */
  group: StepRun | undefined
  /** This and the next few are its workflow's, for a group's members too. */
  name: string
  graph: Graph
  input: string
  inputData: Json
  inputs: JsonObject
  mode: Mode
  limits: Workflow['limits']
  level: Level
  phase: 'approving' | 'blocked' | 'open' | 'concluding' | 'ended' = 'open'
  /** Each step's latest round. */
  steps: StepRun[]
  /** What expressions read as `steps`. A result stays until its step's next round is over. */
  results: (Value | undefined)[]
  /** By the link's place in `edges`. */
  verdicts: (Verdict | undefined)[]
  /** For each loop link, how often it has been taken. */
  timesBack: number[] = []
  /** The loop links whose condition is tried at their limit too. */
  looksAtLimit: Set<number> | undefined
  loops: { round: number; unsettled: number }[]
  /** How many steps have been reached and are not over. */
  open = 0
  /** The first failure that no link caught. */
  failure: Failure | undefined
  /** Set as soon as it is known, where the steps' own outputs do not decide it. */
  outcome: Outcome | undefined
  /** Set where a step or a limit has ended it, so that it cannot be taken up again. */
  halted: Outcome | undefined
  /** The name of its caller's record that will hold its outcome. */
  readonly record: string | undefined

  constructor(start: Run['start'], opening: Opening, path: string, parent?: StepRun) {
    super(path, 0)
    const call = opening.type === 'members' ? undefined : opening
    const around = call ? undefined : present(parent).frame
    this.parent = parent
    this.group = around && parent
    this.name = call?.workflow ?? present(around).name
    this.record = call?.type === 'call.started' ? call.name : undefined
    const workflow = workflowOf(start, this.name)
    this.graph = graphOf(workflow)
    this.level = this.group?.node.members ?? this.graph.top
    const { input, inputs } = call ?? present(around)
    this.input = input
    this.inputData = parent ? null : (start.data ?? (start.inputIsJson ? jsonOf(input) : null))
    this.inputs = inputs
    this.started = opening.at
    this.mode = around?.mode ?? strictest(workflow.mode ?? 'auto', parent?.frame.mode ?? start.mode)
    const outer = parent ? undefined : triggerOf(start)?.limits
    this.limits = outer ? tighter(outer, workflow.limits) : call && workflow.limits
    this.slots = workflow.concurrency ?? Number.POSITIVE_INFINITY
    this.steps = this.level.steps.map((node) => new StepRun(this, node, this, `${path}${node.step.id}`))
    // Made to size, since a list that grows takes room for many more, in each of a group's items.
    this.results = new Array(this.steps.length)
    this.verdicts = new Array((this.level.links.at(-1)?.index ?? -1) + 1)
    this.loops = this.level.loops.map(({ nodes }) => ({ round: 0, unsettled: nodes }))
  }
}

type Opening = EventOf<'run.started' | 'call.started'> | { type: 'members'; at: number }

export function workflowOf({ workflows, offered = {} }: Run['start'], name: string): Workflow {
  return present(own(workflows, name) ?? own(offered, name), `The workflow ${name}`)
}

function tighter(a: TriggerLimits, b: TriggerLimits = {}): TriggerLimits {
  const least = (x?: number, y?: number): number | undefined => (x === undefined ? y : Math.min(x, y ?? x))
  return { time: least(a.time, b.time), cost: least(a.cost, b.cost) }
}

export type StepStatus = 'pending' | 'running' | 'waiting' | 'done' | 'failed' | 'skipped' | 'stopped'
export type Settled = 'done' | 'failed' | 'skipped' | 'stopped'
type Busy = 'running' | 'retrying' | 'blocked' | 'calling' | 'listing' | 'collecting' | 'deciding'

export interface ItemList {
  values: Json[]
  count: number
  /** As in `step.listed`. */
  lead: string | undefined
  shares: Share[] | undefined
  /** Those that have begun. They are made as slots come free. */
  items: StepRun[]
  settled: number
  /** The length of their texts so far. */
  characters: number
  failed: StepRun | undefined
}

export interface Source {
  heading: string
  value: Value
  /** The round of the step that gave it. */
  from?: StepRun
  /** Set where the link carries what a person saw at this step. */
  task?: StepRun
}

/** One round of a step, or one item of it. */
export class StepRun extends Branch {
  readonly kind = 'step'
  parent: RunNode
  frame: Frame
  node: GraphStep
  /** Set on an item. */
  index: number | undefined
  phase: 'pending' | 'ready' | Busy | Settled = 'pending'
  round = 0
  visit = 0
  previous: StepRun | undefined
  undecided: number
  /** What the taken links brought. */
  sources: Source[] | undefined
  incoming: Value | undefined
  /** From the step's `input`, in place of `incoming`. */
  input: Value | undefined
  settings: JsonObject | undefined
  secrets: SecretMention[] | undefined
  /** A secret was taken out of its settings or input, for a guardrail. */
  isRedacted = false
  attempts = 0
  /** Those that it had before its workflow was taken up again, which its `retry` does not count. */
  earlierAttempts = 0
  /** What `worked` was when this try began. */
  tryFrom: number
  retryAt: number
  list: ItemList | undefined
  /** The workflows that it has called. A group, or an item of one, has the one frame of its members. */
  calls: Frame[] | undefined
  models: string[] | undefined
  /** As in `items.traced`. */
  keys: (string | null)[] | undefined
  /** Skipped by `skip_if`, so that it passes its input on. */
  passed = false
  /** A trial has held back something that it would have done. */
  isHeldBack = false
  /** Set on a group, or an item of one, that has ended with no result. */
  leftOut: LeftOut | undefined
  /** Set where it did not run, and has its result from elsewhere. */
  standIn: StandIn | undefined
  /** How many of its links' conditions have been tried. */
  tested = 0
  /** Its loop link that was at its limit while its condition held. */
  ranOut: GraphLink | undefined
  warning: string | undefined
  output: Value | undefined
  /** Its own, or that of its last try while it waits for another. */
  failure: Failure | undefined
  /** How it stood when it was stopped, or failed in a way that another try may get past. */
  brokenOff: (Pick<StepRun, 'phase' | 'records' | 'output'> & { retryAt?: number }) | undefined

  constructor(frame: Frame, node: GraphStep, parent: RunNode, path: string, index?: number) {
    super(path, index ?? node.index)
    this.parent = parent
    this.frame = frame
    this.node = node
    this.index = index
    this.undecided = node.incoming.length
    this.tryFrom = 0
    this.retryAt = 0
  }
}

export type RunNode = Frame | StepRun

/** What the engine is to do next. A part has one at a time, and each is answered by an event. */
export type Order =
  | { type: 'begin' | 'execute' | 'retry' | 'collect'; runNode: StepRun }
  | { type: 'decide'; runNode: StepRun; link: GraphLink }
  | { type: 'approve' | 'conclude'; runNode: Frame }

export type Command = Order | { type: 'cancel'; runNode: RunNode } | { type: 'withdraw'; task: Task }

export interface Run {
  start: EventOf<'run.started'>
  status: RunStatus
  root: Frame
  nodes: Map<string, RunNode>
  /** Those that wait for a task or a timer. */
  waiting: Set<RunNode>
  /** Those that are at work under a time limit. */
  timed: Set<RunNode>
  /** The time of the latest event, and how much of the time until then nobody was driving the run. */
  now: number
  idle: number
  held: Task | undefined
  asStarted: boolean
  /** It may not begin until someone says yes, or the budget has room again. */
  awaitsBudget: boolean
  flaws: Flaws
  /** By path. Filled only where a run is read, so that one being driven holds no prompts. */
  modelCalls: Map<string, EventOf<'recorded'>[]>
  /** The model of each call that is under way, and how many calls the last owner left so. */
  calling: Map<RunNode, string>
  callsLost: number
  /** The step or item that last replaced each file. */
  replacedBy: Map<string, StepRun>
  /** When an item or a try of each step with a `rate` last started. */
  lastStarts: Map<GraphStep, number>
  /** By workflow, its `state` once a step has remembered something. */
  remembered: Map<string, JsonObject>
  /** It has passed over items that another run held, and may yet let go. */
  hasLeftItems: boolean
  /** By `operationKey`, the operations that are known only to read. */
  reading: string[]
  /** What the event in hand has led to. */
  commands: Command[]
}

export const NO_VALUE: Value = Object.freeze({ text: '', data: null })
