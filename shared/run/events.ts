import type { SignInName } from '../connections/sign-in.ts'
import type { Cause } from '../errors.ts'
import type { Workflow } from '../flow/file/workflow.ts'
import type { Form } from '../forms/form.ts'
import type { Rules } from '../permissions/decide.ts'
import type { Mode } from '../permissions/modes.ts'
import type { SecretMention } from '../secrets.ts'
import type { TriggerKind } from '../triggers/registry.ts'
import type { Json, JsonObject, Value } from '../value.ts'
import type { Exchange } from './exchanges.ts'
import type { FileNote, FileVersion } from './files.ts'
import type { Message } from './model-calls.ts'
import type { Usage } from './usage.ts'

// These shapes are stored in users' databases: add to them, but never change what is here.

export type EndStatus = 'done' | 'failed' | 'stopped' | 'rejected'
export type RunStatus = 'running' | 'waiting' | EndStatus
export type Origin = 'canvas' | 'command' | 'chat' | 'worker' | 'api' | 'mcp'

/** How a workflow ended, whether it was the run's own or a called one. */
export type Outcome = { status: EndStatus; output: Value; error: string | null; cause?: Cause }

/** Why a group, or an item of one, gives nothing: none of its last steps ran, nothing in it was new, or it was rejected. */
export type LeftOut = 'filtered' | 'quiet' | 'rejected'

/** What a person sees beside a task's form, to know what they are deciding. */
export type Detail = { label: string; text: string; format?: 'diff' }

/** A line for the run's events, from an executor. */
export type Note = { kind: 'tool' | 'review' | 'notice' | 'warning' | 'log'; message: string }

/** An item's own part of its step's input. With `failure`, the item that should have made it failed. */
export type Share = Value & { failure?: string }

export type Task = {
  id: string
  kind: 'form' | 'approval' | 'interrupted' | 'changed' | 'missing' | 'sign_in' | 'budget'
  title: string
  /** Why the person is being asked. */
  note?: string
  details: Detail[]
  form: Form
  deadline?: number
  /** What is approved in the workspace from then on, if the answer is this action. */
  remembers?: { action: string; approval: string }
  /** Set on an approval whose yes lets no program run and no host be reached, so that it may come from the phone. */
  takesPhone?: true
  /** A workspace's tasks for one sign-in are listed and answered as one. */
  signIn?: SignInName
}

export type TriggerLimits = { time?: number; cost?: number }

/** Where a step that did not run has its result from. An `outdated` one was reused although it has changed. */
export type StandIn = 'reused' | 'outdated' | 'pinned'

/** What a step did in an earlier run, and would do again. `others` counts the effects that are not named. */
export type Repeat = { step: string; effects: string[]; others: number }

/** A member of a repeated group has an output for each of the `items`, by `itemKey`. */
export type PinnedOutput = Value & { items?: Record<string, Value> }

export type RunStart = {
  run: string
  at: number
  workspace: string
  workflow: string
  /** Set for a file that is not among the workspace's own workflows. */
  file?: string
  /** The workflow and all that it calls, as they were. */
  workflows: Record<string, Workflow>
  /** The workflows that its agents may call as tools, as they were. */
  offered?: Record<string, Workflow>
  /** Set where the run is an agent's turn in a chat: what was said before it. */
  history?: Message[]
  origin: Origin
  /** The worker that started it. Its limits hold beside the workflow's own. `digest` is of the file that landed. */
  worker?: {
    name: string
    trigger: TriggerKind
    late: boolean
    limits: TriggerLimits
    digest?: string
  }
  /** The worker whose job it does: the one that started it, or the run that it goes on from. */
  forWorker?: string
  /** In a rerun, what holds of that worker as in a run that it started. */
  asWorker?: Omit<NonNullable<RunStart['worker']>, 'late'>
  /** The workspace's monthly budget, if that was spent as the run came. It is then held before its first step. */
  overBudget?: number
  /** A few words that tell it from other runs. Read it with `subjectOf`. */
  subject?: string
  /** Why the workflow's own `subject` could not be used. */
  subjectFault?: string
  input: string
  /** The input is JSON, which the first steps get as their data too. */
  inputIsJson?: true
  /** What the first steps get as their data, where that is not the input itself. */
  data?: Json
  inputs: JsonObject
  /** Set if a secret was taken out of either, for a guardrail. */
  redacted?: true
  mode: Mode
  modeReason: string
  /** Rules given for this run alone. */
  rules: Rules
  /** What expressions read as `run`. */
  facts: JsonObject
  /** What expressions read as `trigger`. Without it, that is null. */
  trigger?: JsonObject
  /** By workflow, what expressions read as `state` when it began. */
  state?: Record<string, JsonObject>
  /** By `workflow/step`, a hash of the agent, skills, rules, script or module that the step names. */
  sources?: Record<string, string>
  /** By `operationKey`, the operations of its steps that only read, as their descriptions said then. */
  reading?: string[]
  /** The run that it goes on from, at which step and item. With `alone`, even what has changed before that is reused. */
  reuses?: {
    run: string
    /** Where that run went on from another too, the one that they all began with. */
    first?: string
    from?: string
    item?: number
    alone?: true
    /** The paths of that run's steps whose work was undone, or held back by a trial, and so cannot be reused. */
    redoes?: string[]
  }
  repeats?: Repeat[]
  /** The files that the earlier run read, as it last knew them. */
  files?: Record<string, FileVersion>
  /** It saves, sends and remembers nothing. */
  trial?: true
  /** The queue of the cluster that runs it. */
  cluster?: string
  /** The run, and the item in it, whose call it is. */
  itemOf?: { run: string; path: string }
  /** The step that it goes no further than. */
  until?: string
  /** That step, and the groups around it, run only the first item of their lists. */
  oneItem?: true
  /** Outputs that stand in for steps of its own workflow. */
  pins?: Record<string, PinnedOutput>
}

/**
 * `path` addresses a unit of work: `draft`, `draft@2` in a loop's later rounds, `each[3]` for an item, and
 * `call/draft` inside a called workflow or a group. `name` is the name of one of that unit's records.
 */
export type EventBody =
  | ({ type: 'run.started' } & RunStart)
  | { type: 'run.waiting' }
  | { type: 'run.resumed' }
  /** It cannot go on as things are, and stays as it is until they are put back or someone chooses. */
  | { type: 'run.held'; task: Task }
  /** One that was held before its first step `begins` with what is true by now. */
  | { type: 'run.released'; asStarted: boolean; begins?: Pick<RunStart, 'state' | 'facts'> }
  | ({ type: 'run.ended' } & Outcome)
  /** Whatever had to come before its first step is done. */
  | { type: 'workflow.approved'; path: string }
  | {
      type: 'step.started'
      path: string
      settings: JsonObject
      input?: Value
      secrets?: SecretMention[]
      redacted?: true
    }
  /** With `lead`, an item's input is that text and then its share, or else the item. Without, it is the step's. */
  | { type: 'step.listed'; path: string; count: number; items: Json[]; lead?: string; shares?: Share[] }
  | { type: 'step.passed'; path: string }
  /** With `ends`, the step ends its workflow so. */
  | { type: 'step.done'; path: string; output: Value; ends?: EndStatus; leftOut?: LeftOut }
  /** It ends with `output` or else `error`, and does not run. `exchanges` and `effects` are from when it did. */
  | {
      type: 'step.reused'
      path: string
      standIn: StandIn
      settings?: JsonObject
      input?: Value
      output?: Value
      ends?: EndStatus
      error?: string
      cause?: Cause
      exchanges?: Exchange[]
      effects?: string[]
      /** As in `items.traced`. */
      keys?: (string | null)[]
    }
  /** The key of the claimed item behind each item of the list that the step is about to give. It `leavesSome` to a run under way. */
  | { type: 'items.traced'; path: string; keys: (string | null)[]; leavesSome?: true }
  /** It is not on the way to the step that the run goes up to. */
  | { type: 'step.omitted'; path: string }
  /** With `retryAt` it has only run out of tries, and a retry of its workflow's call may go on as after `try.failed`. */
  | { type: 'step.failed'; path: string; error: string; cause?: Cause; retryAt?: number; keeps?: string }
  /** The next try starts with this one's records up to `keeps`, and otherwise with none. */
  | { type: 'try.failed'; path: string; error: string; cause?: Cause; retryAt: number; keeps?: string }
  | { type: 'try.started'; path: string }
  /**
   * With `exchanges`, the verdict is an earlier run's. A loop link has `reached` its limit when it goes back for the
   * last time. Its condition is then tried once more, and it would have `passed` the limit if that still holds.
   */
  | {
      type: 'link.decided'
      path: string
      link: number
      taken: boolean
      why: string
      exchanges?: Exchange[]
      limit?: 'reached' | 'passed'
    }
  | { type: 'recorded'; path: string; name: string; value: Json; model?: string; usage?: Usage; note?: Note }
  /** A call that may be charged for is going out. Its record follows, unless the process ends first. */
  | { type: 'model.called'; path: string; model: string }
  /** All its calls wait for room under a cost limit, or no longer do. Meanwhile its clock stands still. */
  | { type: 'model.queued'; path: string; isQueued: boolean }
  /** Something other than a save is about to change the world, or in a trial is `held` back. So is a trial's save. */
  | { type: 'change.begun' | 'change.held'; path: string; name: string; action: string; details: Detail[] }
  /** Left out where nobody can tell what came of it. */
  | { type: 'change.ended'; path: string; name: string; hadEffect: boolean }
  | ({ type: 'file.noted'; path: string } & FileNote)
  /** One more for the start's `reading`, whose description had not been fetched then. */
  | { type: 'reading.noted'; path: string; operation: string }
  | { type: 'task.opened'; path: string; name: string; task: Task }
  /** `from` is set for an answer that was not given at the computer. */
  | { type: 'task.answered'; path: string; values: JsonObject; from?: string }
  | { type: 'timer.set'; path: string; name: string; wakeAt: number }
  /** A timer is due, or a task's deadline has passed. */
  | { type: 'timer.fired'; path: string }
  | { type: 'call.started'; path: string; name: string; workflow: string; input: string; inputs: JsonObject }
  /** The workflow that it called last goes on from where that broke off. */
  | { type: 'call.resumed'; path: string; name: string }
  | ({ type: 'call.ended'; path: string } & Outcome)

export type RunEvent = EventBody & { at: number }
export type EventOf<T extends RunEvent['type']> = Extract<RunEvent, { type: T }>

export function hasEnded(status: RunStatus): status is EndStatus {
  return status !== 'running' && status !== 'waiting'
}

/** The worker whose limits hold for a run, and whose watched file it handles. */
export function triggerOf({ worker, asWorker }: RunStart): RunStart['asWorker'] {
  return worker ?? asWorker
}
