import type { Connection } from '#shared/connections/connection.ts'
import { contentOf } from '#shared/content.ts'
import { isWithoutEffect, present, Refusal, StepwellError, toFailure } from '#shared/errors.ts'
import type { Scope } from '#shared/expr/expression.ts'
import type { RunFiles } from '#shared/files/access.ts'
import { titleOf, type Workflow } from '#shared/flow/file/workflow.ts'
import { withGroups } from '#shared/flow/graph/graph.ts'
import type { Rules } from '#shared/permissions/decide.ts'
import { changesThings, type Effect, formatEffect } from '#shared/permissions/effects.ts'
import type { Change, ModelPrompt, ModelWork, StepContext, StepExpressions } from '#shared/run/context.ts'
import { type Detail, type Note, type Task, triggerOf } from '#shared/run/events.ts'
import { withFailedItems } from '#shared/run/failed-items.ts'
import { type FileNote, type FileView, fileView } from '#shared/run/files.ts'
import type { Message } from '#shared/run/model-calls.ts'
import { progressKey, reasoningKey } from '#shared/run/model-calls.ts'
import { inputOf, isRepeatable, limitsOf, sourcesOf, withAncestors } from '#shared/run/queries.ts'
import type { SaveLog, SaveOutcome } from '#shared/run/saves.ts'
import type { Source, StepRun } from '#shared/run/state.ts'
import type { StateAccess } from '#shared/run/workflow-state.ts'
import type { SecretMention } from '#shared/secrets.ts'
import type { UserSettings } from '#shared/settings.ts'
import { startsWithFile } from '#shared/triggers/registry.ts'
import type { Json, JsonObject, Value } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import { redactData, redactText } from '../../agents/redaction.ts'
import { decode } from '../../workspace/files.ts'
import { readSettings } from '../../workspace/settings.ts'
import { callWorkflow } from './calling.ts'
import { Changing } from './changing.ts'
import { stepScope } from './filling.ts'
import { Intents, LOGGED } from './intents.ts'
import { interruptedTask, Skipped } from './interruptions.ts'
import { ItemExpressions } from './item-expressions.ts'
import type { Job } from './job.ts'
import { journalModelCall } from './model-calls.ts'
import { type PermitRequester, permit, permitConnection, permitSecret, ruleBlockingHost, rulesOf } from './permits.ts'
import { Records } from './records.ts'
import { KEYED } from './retrying.ts'
import { beforeEffect, refuseChangedFile, refuseOtherBytes } from './watched-file.ts'
import { JournalledState } from './workflow-state.ts'

const LONGEST_NOTE = 2000

/** What sets the context of one tool call apart from its step's. */
interface ToolScope {
  name: string
  action: string
  redacts: boolean
  /** Shared by the contexts of that call. */
  outcome: { isVetoed: boolean }
  input?: Value
}

/** A diff shows what a file holds, as reading it would. */
function withDiffsRedacted(task: Omit<Task, 'id'>): Omit<Task, 'id'> {
  const redact = (detail: Detail): Detail => (detail.format ? { ...detail, text: redactText(detail.text) } : detail)
  return { ...task, details: task.details.map(redact) }
}

/** An executor's way to the world, which answers from the journal whatever was done before. */
export class JournalledContext implements StepContext {
  readonly #job: Job
  readonly #stepRun: StepRun
  readonly #records: Records
  readonly #tool: ToolScope | undefined
  readonly #changing: Changing
  readonly secrets: readonly SecretMention[]

  /** At a preflight the step has not begun, so its records and questions are held by its workflow. */
  constructor(job: Job, stepRun: StepRun, preflight?: { secrets?: SecretMention[] }, tool?: ToolScope) {
    this.#job = job
    this.#stepRun = stepRun
    this.#records = new Records(job, stepRun, preflight ? stepRun.frame : stepRun, tool?.name)
    this.#tool = tool
    this.#changing = new Changing(job, stepRun, this.#records, tool)
    this.secrets = tool ? [] : ((preflight ?? stepRun).secrets ?? [])
  }

  get title(): string {
    return titleOf(this.#stepRun.node.step)
  }

  get rawSettings(): JsonObject {
    return this.#stepRun.node.step.settings
  }

  get input(): Value {
    return this.#tool?.input ?? inputOf(this.#stepRun)
  }

  get sources(): readonly Source[] {
    return sourcesOf(this.#stepRun) ?? []
  }

  get takesRunInput(): boolean {
    return !this.#tool && sourcesOf(this.#stepRun)?.length === 0
  }

  get workspace(): string {
    return this.#job.host.run.start.workspace
  }

  get saveLog(): SaveLog {
    return this.#job.host.storage.saveLog
  }

  get files(): RunFiles {
    const { storage, run } = this.#job.host
    return storage.filesOf(run.start.run)
  }

  get state(): StateAccess {
    return new JournalledState(this.#job, this.#stepRun, this.#records)
  }

  get expressions(): StepExpressions {
    return new ItemExpressions(this.#job, this.scope())
  }

  get linkedFrom(): string[] {
    const linked = withGroups(this.#stepRun.node).find(({ incoming }) => incoming.length > 0)
    return linked?.incoming.map(({ link }) => link.from) ?? []
  }

  get isItem(): boolean {
    return this.#stepRun.index !== undefined
  }

  get rowsWithFailures(): Json[] | undefined {
    return withFailedItems(contentOf(this.input), this.#stepRun)
  }

  get signal(): AbortSignal {
    return this.#job.signal
  }

  get timeout(): number | undefined {
    return this.#stepRun.node.step.timeout
  }

  get hasCostLimit(): boolean {
    return withAncestors(this.#stepRun).some((runNode) => limitsOf(runNode)?.cost !== undefined)
  }

  get hasRetry(): boolean {
    // A link's judge and a preflight are not tried again with their step.
    return this.#job.order.type === 'execute' && this.#stepRun.node.step.retry !== undefined
  }

  get isVetoed(): boolean {
    return this.#tool?.outcome.isVetoed ?? false
  }

  get isInputRedacted(): boolean {
    return this.#stepRun.isRedacted || this.#job.host.run.start.redacted === true
  }

  get willResume(): boolean {
    return this.#job.host.isReleasing
  }

  get isTrial(): boolean {
    return this.#job.host.run.start.trial === true
  }

  get history(): readonly Message[] | undefined {
    return this.#stepRun.frame.parent ? undefined : this.#job.host.run.start.history
  }

  settings(): UserSettings {
    return readSettings()
  }

  scope(): Scope {
    return stepScope(this.#job.host.run, this.#stepRun)
  }

  callableWorkflows(): [string, Workflow][] {
    const around = new Set(
      withAncestors(this.#stepRun).flatMap((runNode) => (runNode.kind === 'frame' ? [runNode.name] : [])),
    )
    return Object.entries(this.#job.host.run.start.offered ?? {}).filter(([name]) => !around.has(name))
  }

  async record<T extends Json>(name: string, work: () => Promise<T>): Promise<T> {
    // A trial asks nobody about a change, so nothing may follow that permission, however it is recorded.
    const { permitted } = this.#changing
    if (this.isTrial && permitted) return this.#changing.holdBack(name, permitted.effect)
    let fresh: T | undefined
    const kept = await this.#records.keep(this.#records.inThisTry(name), async () => {
      fresh = await work()
      return { value: this.#tool?.redacts ? redactData(fresh) : fresh }
    })
    // The guardrail has yet to judge what the tool makes of it.
    return fresh ?? kept
  }

  async recordOnce<T extends Json>(name: string, action: Change, work: () => Promise<T>, isKeyed = false): Promise<T> {
    if (this.isTrial) return this.#changing.holdBack(name, action)
    if (this.#records.known(this.#records.inThisTry(name)) !== undefined) return this.record(name, work)
    const described = await this.#changing.describe(action)
    if (isRepeatable(this.#stepRun)) return this.record(name, this.#changing.begin(name, described, work))
    const intents = new Intents(this.#records, name)
    const time = present(await intents.next((earlier) => this.#askAfterCrash(name, earlier, described)))
    try {
      return await intents.begin(time, isKeyed ? KEYED : true, () => {
        // Both the intent and the result must survive a power cut.
        this.#job.host.commitDurably()
        const noted = this.#changing.begin(name, described, work)
        return this.record(name, () => noted().finally(() => this.#job.host.commitDurably()))
      })
    } catch (error) {
      // A model decides for itself whether to call a tool again.
      if (this.#tool && error instanceof Error && !(error instanceof Refusal) && !isWithoutEffect(error))
        throw new StepwellError(`${error.message}\nIt may have taken effect all the same.`, toFailure(error))
      throw error
    }
  }

  async change<T>(name: string, action: Change, work: () => Promise<T>): Promise<T> {
    if (this.isTrial) return this.#changing.holdBack(name, action)
    const noted = this.#changing.begin(name, await this.#changing.describe(action), work)
    await this.#job.committed()
    return noted()
  }

  async recordSave(
    name: string,
    action: string,
    work: (id: string) => Promise<null>,
    lookUp: (id: string) => Promise<SaveOutcome>,
  ): Promise<void> {
    if (this.#records.known(this.#records.inThisTry(name)) !== undefined) return
    if (this.isTrial) return this.#changing.noteHeld(name, action)
    const intents = new Intents(this.#records, name)
    const idOf = (time: number): string =>
      `${this.#job.host.run.start.run} ${this.#stepRun.path} ${intents.nameOf(time)}`
    const time = await intents.next(async (earlier, value) => {
      const outcome = value === LOGGED ? await lookUp(idOf(earlier)) : 'unknown'
      if (outcome !== 'unknown') return outcome
      if (isRepeatable(this.#stepRun)) return 'undone'
      return this.#askAfterCrash(name, earlier, await this.#changing.describe(action))
    })
    if (time === undefined) return void (await this.record(name, async () => null))
    const save = (): Promise<null> => work(idOf(time))
    // A runner's log of saves stays with it, so its receipt has them from the journal.
    const noted = (): (() => Promise<null>) =>
      this.#job.host.run.start.cluster ? this.#changing.begin(name, { action, details: [] }, save) : save
    await intents.begin(time, LOGGED, () => this.record(name, noted()))
  }

  /** Returns if it is to be done again. */
  async #askAfterCrash(name: string, time: number, change: Exclude<Change, string>): Promise<'undone'> {
    const answer = await this.ask(`${name}:interrupted:${time}`, async () => interruptedTask(this.title, change))
    if (answer?.action === 'skip') throw new Skipped()
    if (answer?.action !== 'retry') throw this.#veto('It was interrupted, and the answer was to fail it.')
    return 'undone'
  }

  mayKeep(bytes: Uint8Array): boolean {
    const text = this.#tool?.redacts && decode(bytes)
    return !text || redactText(text) === text
  }

  fileView(target: string): FileView {
    return fileView(this.#job.host.run, this.#stepRun, target)
  }

  noteFile(note: FileNote): void {
    // Most appends are to a file that the run has never read.
    if (note.did === 'appended' && !this.#job.host.run.root.files?.has(note.target)) return
    this.#job.emit({ type: 'file.noted', path: this.#stepRun.path, ...note })
  }

  noteReading(operation: string): void {
    if (!this.#job.host.run.reading.includes(operation))
      this.#job.emit({ type: 'reading.noted', path: this.#stepRun.path, operation })
  }

  recordModelCall<T extends Json>(name: string, work: ModelWork<T>, prompt: ModelPrompt): Promise<T> {
    return journalModelCall({ job: this.#job, stepRun: this.#stepRun, records: this.#records }, name, work, prompt)
  }

  async permit(effect: Effect, describe?: () => Promise<Detail[]>): Promise<void> {
    await permit(this.#requester(), effect, describe)
    if (changesThings(effect)) this.#changing.permitted = { effect: formatEffect(effect), describe }
    const { order, host } = this.#job
    if (startsWithFile(triggerOf(host.run.start)?.trigger) && order.type === 'execute')
      await beforeEffect(this.#job, this.#stepRun, effect, this.#tool?.action)
  }

  checkRead(place: Pick<Effect, 'target' | 'via'>, bytes: Uint8Array): void {
    refuseOtherBytes(this.#job.host.run, place, bytes)
  }

  checkFile(place: Pick<Effect, 'target' | 'via'>): Promise<void> {
    return refuseChangedFile(this.#job.host.run, place)
  }

  rules(): Rules {
    return rulesOf(this.#job.host.run)
  }

  ruleBlockingHost(host: string): string | undefined {
    return ruleBlockingHost(this.#job.host.run, this.#stepRun, host)
  }

  permitSecret(key: string, recipient: string, shortName?: string): Promise<void> {
    return permitSecret(this.#requester(), key, recipient, shortName)
  }

  permitConnection(name: string, connection: Connection): Promise<void> {
    return permitConnection(this.#requester(), name, connection)
  }

  ask(name: string, request: () => Promise<Omit<Task, 'id'>>): Promise<JsonObject | null> {
    return this.#records.ask(this.#records.inThisTry(name), request)
  }

  waitUntil(ownName: string, wakeAt: number): void {
    const name = this.#records.inThisTry(ownName)
    if (this.#records.known(name) === undefined)
      this.#records.pause({ type: 'timer.set', path: this.#records.path, name, wakeAt })
  }

  call(ownName: string, workflow: string, given: JsonObject): Value | Promise<Value> {
    const caller = { job: this.#job, stepRun: this.#stepRun, records: this.#records, isTool: this.#tool !== undefined }
    return callWorkflow(caller, this.#records.inThisTry(ownName), { workflow, input: this.input.text, given })
  }

  stream(text: string, isReasoning = false): void {
    const { path } = this.#stepRun
    if (!this.#job.isCancelled) this.#job.host.stream(isReasoning ? reasoningKey(path) : path, text)
  }

  clearStream(): void {
    if (!this.#job.isCancelled) this.#job.host.clearStream(this.#stepRun.path)
  }

  showProgress(text: string): void {
    const key = progressKey(this.#stepRun.path)
    this.#job.host.clearStream(key)
    if (text && !this.#job.isCancelled) this.#job.host.stream(key, text)
  }

  note(ownName: string, kind: Note['kind'], message: string): void {
    const name = this.#records.inThisTry(ownName)
    if (this.#records.known(name) !== undefined) return
    this.#records.mark(name, { kind, message: clipped(message, LONGEST_NOTE) })
  }

  forTool(name: string, action: string, redacts: boolean): StepContext {
    return new JournalledContext(this.#job, this.#stepRun, undefined, {
      name,
      action,
      redacts,
      outcome: { isVetoed: false },
    })
  }

  withInput(text: string): StepContext {
    const tool = { ...present(this.#tool, 'The tool call'), input: { text, data: null } }
    return new JournalledContext(this.#job, this.#stepRun, undefined, tool)
  }

  #requester(): PermitRequester {
    const tool = this.#tool
    return {
      host: this.#job.host,
      stepRun: this.#stepRun,
      step: tool ? new JournalledContext(this.#job, this.#stepRun) : this,
      tool: tool && { name: this.#records.inThisTry(''), action: tool.action },
      ask: (name, request) =>
        this.#records.ask(name, tool?.redacts ? () => request().then(withDiffsRedacted) : request),
      veto: (message) => this.#veto(message),
    }
  }

  #veto(message: string): Refusal {
    if (this.#tool) this.#tool.outcome.isVetoed = true
    return new Refusal(message)
  }
}

export function contextOf(job: Job, stepRun: StepRun): StepContext {
  return job.host.contextFor?.(job, stepRun) ?? new JournalledContext(job, stepRun)
}
