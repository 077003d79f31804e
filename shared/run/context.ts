import type { Connection } from '../connections/connection.ts'
import { type Cause, StepwellError } from '../errors.ts'
import type { Scope } from '../expr/expression.ts'
import type { RunFiles } from '../files/access.ts'
import type { Workflow } from '../flow/file/workflow.ts'
import type { Rules } from '../permissions/decide.ts'
import type { Effect } from '../permissions/effects.ts'
import type { SecretMention } from '../secrets.ts'
import type { UserSettings } from '../settings.ts'
import type { Json, JsonObject, Value } from '../value.ts'
import type { Detail, EndStatus, Note, Task } from './events.ts'
import type { FileNote, FileView } from './files.ts'
import type { Message, PromptHead } from './model-calls.ts'
import type { SaveLog, SaveOutcome } from './saves.ts'
import type { Source } from './state.ts'
import type { Usage } from './usage.ts'
import type { StateAccess } from './workflow-state.ts'

/** Thrown to leave an executor, which will be called again once its wait is over. No `catch` may keep it. */
export class Paused {}

/** Thrown in a trial, in place of a change. The step passes its input on, and an agent is told that its tool did nothing. */
export class HeldBack {}

/** In words. Without `details`, it has those that its `permit` would show. */
export type Change = string | { action: string; details: Detail[] }

/** A failure that says how long to leave before another try. */
export class TryLater extends StepwellError {
  readonly afterMs: number

  constructor(message: string, afterMs: number, cause?: Cause) {
    super(message, cause)
    this.afterMs = afterMs
  }
}

export type ModelCall<T> = { value: T; model: string; usage: Usage }
/** `added` is what the call adds to the messages of the one before it. `stock` has Stepwell's own lines. */
export type ModelPrompt = { head: PromptHead; added: Message[]; stock: string[] }
/** Dollars: the most that a prompt will cost, and the price of each token of the reply. */
export type CostEstimate = { prompt: number; perToken: number; maxTokens: number | undefined }
/** It awaits `begin` just before its request goes out. A call that costs something under a limit has an `estimate`. */
export type ModelWork<T> = (
  begin: (ifCutOff: ModelCall<T>, estimate?: CostEstimate) => Promise<void>,
) => Promise<ModelCall<T>>

/** An item, with its place in the list that it came in. */
export type Numbered = { item: Json; index: number }

/** For the settings that the engine does not fill in: bare expressions, and those that are `perItem`. */
export interface StepExpressions {
  evaluate(source: string): Promise<Json>
  /** A failure names the setting `key` and the item. */
  evaluateEach(key: string, source: string, items: readonly Numbered[]): Promise<Json[]>
  fillEach(key: string, value: Json, items: readonly Numbered[]): Promise<Json[]>
}

/**
 * All that an executor does to the world goes through here. An executor may be called again from its start, after a
 * pause or a crash, and each method then gives what it gave before. Names tell the calls apart, never their order.
 */
export interface StepContext {
  /** The step's title, or else its id. */
  readonly title: string
  /** Its settings as the file has them, with their templates not filled in. */
  readonly rawSettings: JsonObject
  readonly input: Value
  /** What each taken link brought. Empty when the step has no links, or an `input` of its own. */
  readonly sources: readonly Source[]
  /** The ids of the steps that are linked to it, whether or not those links were taken. */
  readonly linkedFrom: readonly string[]
  /** Its input as rows, if `keep_going` has left failures among them: each with its item's own columns. */
  readonly rowsWithFailures: Json[] | undefined
  /** Whether its input is the run's, since it has neither links nor an `input`. */
  readonly takesRunInput: boolean
  /** Whether it is one item of a repeated step. A member of a repeated group is not. */
  readonly isItem: boolean
  readonly workspace: string
  readonly saveLog: SaveLog
  /** What its workflow keeps from one run to the next. */
  readonly state: StateAccess
  readonly expressions: StepExpressions
  /** Files as values. Write one inside `record`, and give its record as the result. */
  readonly files: RunFiles
  readonly signal: AbortSignal
  /** The step's `timeout`, in milliseconds. */
  readonly timeout: number | undefined
  readonly hasCostLimit: boolean
  /** Whether the step's own `retry` decides about further tries of a failure. */
  readonly hasRetry: boolean
  /** Whether a person, or the workflow's `effects`, said no to this tool call. That fails the step. */
  readonly isVetoed: boolean
  /** Whether a secret was taken out of its input or the run's before they were stored. */
  readonly isInputRedacted: boolean
  /** Where its settings name secrets. */
  readonly secrets: readonly SecretMention[]
  /** Once the signal has fired: whether the run is only being let go, and will be taken up again. */
  readonly willResume: boolean
  /** Whether the run is a trial. `recordOnce`, `recordSave`, `change` and `state` see to that by themselves. */
  readonly isTrial: boolean
  /** Set where the step is an agent's turn in a chat: what was said before it. */
  readonly history: readonly Message[] | undefined
  settings(): UserSettings
  /** What its expressions can read. */
  scope(): Scope
  /** The workflows that an agent here may call, by name. None is one that the step is already inside. */
  callableWorkflows(): [string, Workflow][]
  /**
   * Does `work` and journals its result, or gives the result from before. After a crash, unfinished work is done again.
   *
   * @example
   * const text = await context.record('read', () => fs.readFile(file, 'utf8'))
   */
  record<T extends Json>(name: string, work: () => Promise<T>): Promise<T>
  /**
   * For what changes the world, and must not be done twice. It goes on the receipt, and a trial does not do it. If a
   * crash cut it off, a person is shown `action` and decides. The step's `retry` does it again only after a failure that
   * is marked `withoutEffect`, or if it `isKeyed` with an idempotency key.
   *
   * @example
   * const receipt = await context.recordOnce('send', `A message to ${to}`, () => send(to, text, context.signal))
   */
  recordOnce<T extends Json>(name: string, action: Change, work: () => Promise<T>, isKeyed?: boolean): Promise<T>
  /** As `recordOnce`, inside a `record`, for a change whose own code sees to it that a crash does not repeat it. */
  change<T>(name: string, action: Change, work: () => Promise<T>): Promise<T>
  /** As `recordOnce`, for a save that `work` puts in the log under `id`. A person is asked only if `lookUp` cannot tell. */
  recordSave(
    name: string,
    action: string,
    work: (id: string) => Promise<null>,
    lookUp: (id: string) => Promise<SaveOutcome>,
  ): Promise<void>
  /** Whether what a file holds may be stored, which a guardrail forbids where it has a secret. */
  mayKeep(bytes: Uint8Array): boolean
  fileView(target: string): FileView
  noteFile(note: FileNote): void
  /** Tells the run that an operation, by its `operationKey`, changes nothing. */
  noteReading(operation: string): void
  /** As `record`, and puts the call on the receipt. `ifCutOff` is what goes there if it never ends. */
  recordModelCall<T extends Json>(name: string, work: ModelWork<T>, prompt: ModelPrompt): Promise<T>
  /**
   * Returns if the effect is allowed. `describe` is called only if a person or the reviewer has to be asked. Call it
   * before `recordOnce`, and never inside its work.
   *
   * @example
   * await context.permit({ kind: 'email', target: to }, async () => [{ label: 'The mail', text }])
   */
  permit(effect: Effect, describe?: () => Promise<Detail[]>): Promise<void>
  /** Fails if that is the file which started the run, and these are not the bytes that it had then. */
  checkRead(place: Pick<Effect, 'target' | 'via'>, bytes: Uint8Array): void
  /** As `checkRead`, before something else opens the file by its path. */
  checkFile(place: Pick<Effect, 'target' | 'via'>): Promise<void>
  /** The user's rules and the run's own, for what cannot stop to ask. */
  rules(): Rules
  /** The rule that keeps a page's own requests from a host, if one does. */
  ruleBlockingHost(host: string): string | undefined
  /** Returns if one of the user's own secrets may be sent to a host or a program. The question may call it `shortName`. */
  permitSecret(key: string, recipient: string, shortName?: string): Promise<void>
  /** Returns if a connection's secrets may go where its file now says. */
  permitConnection(name: string, connection: Connection): Promise<void>
  /**
   * Gives the answer, or null once the deadline has passed. `request` is called only the first time.
   *
   * @example
   * const form = simpleForm({ approve: 'Approve', reject: 'Reject' })
   * const answer = await context.ask('confirm', async () => ({ kind: 'approval', title: 'Go on?', details: [], form }))
   * if (answer?.action !== 'approve') throw new Refusal('It was rejected.')
   */
  ask(name: string, request: () => Promise<Omit<Task, 'id'>>): Promise<JsonObject | null>
  waitUntil(name: string, moment: number): void
  /** Runs a workflow on this step's input, and fails unless it ends as done. */
  call(name: string, workflow: string, inputs: JsonObject): Value | Promise<Value>
  /** Shows text as it is written, and a model's reasoning apart from it. It is not kept. */
  stream(text: string, isReasoning?: boolean): void
  clearStream(): void
  /** Shows how far long work has got, in place of what it said last. It is not kept, and an empty text ends it. */
  showProgress(text: string): void
  /** Puts a line in the run's events, once. */
  note(name: string, kind: Note['kind'], message: string): void
  /**
   * For one of an agent's tool calls, with records and approvals of its own. `action` is the call, in words. If it
   * `redacts`, no secret is kept in its records or in a diff that it shows.
   */
  forTool(name: string, action: string, redacts: boolean): StepContext
  /** A tool call's context, for an executor that takes its text as input. */
  withInput(text: string): StepContext
}

/** With `ends`, the step ends its workflow so. */
export type StepResult = Value & { ends?: EndStatus }
