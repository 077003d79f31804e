import { renamedSettings } from '#shared/flow/file/renamed.ts'
import { mayName, type Rename } from '#shared/references.ts'
import { Paused, type StepContext } from '#shared/run/context.ts'
import type { EventBody } from '#shared/run/events.ts'
import type { Order, Run, StepRun } from '#shared/run/state.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { type JsonObject, mapValues } from '#shared/value.ts'
import type { RunStorage } from './storage.ts'

/** What a job needs of the driver of its run. */
export interface JobHost {
  readonly run: Run
  readonly storage: RunStorage
  readonly isReleasing: boolean
  /** What has been renamed since the run began. */
  renames(): readonly Rename[]
  emit(event: EventBody): void
  committed(): Promise<void> | undefined
  /** Commits now, in one transaction, what `work` stores and the events that it gives. */
  transact(work: () => EventBody[]): void
  /** Makes the next commit one that survives a power cut. */
  commitDurably(): void
  stream(path: string, text: string): void
  clearStream(path: string): void
  /** Set where something other than the journal answers the steps. */
  contextFor?(job: Job, stepRun: StepRun): StepContext
}

/** By type of step. The others need not ask the database what has been renamed. */
const MAY_NAME = mapValues(stepDefinitions, ({ settings }) => mayName(settings))

/** With the names that things have today. A workflow keeps its old one, since the run has its own copy under that. */
export function settingsToday({ host }: Job, { node }: StepRun, settings: JsonObject): JsonObject {
  if (!MAY_NAME[node.step.type]) return settings
  const renames = host.renames().filter(({ kind }) => kind !== 'workflows')
  return renamedSettings(node.step.type, settings, renames)
}

/** The carrying out of one order. Once it is cancelled, nothing that it goes on to do reaches the run. */
export class Job<O extends Order = Order> {
  readonly order: O
  readonly host: JobHost
  isCancelled = false
  /** The record of a model call that is under way, which may be charged for even if it never ends. */
  ifCutOff: EventBody | undefined
  #controller: AbortController | undefined

  constructor(order: O, host: JobHost) {
    this.order = order
    this.host = host
  }

  /** Made on demand, since most jobs never wait for anything. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController()
    if (this.isCancelled) this.#controller.abort()
    return this.#controller.signal
  }

  cancel(): void {
    this.isCancelled = true
    this.#controller?.abort()
  }

  emit(event: EventBody): void {
    if (this.isCancelled) throw new Paused()
    this.host.emit(event)
  }

  transact(work: () => EventBody[]): void {
    if (!this.isCancelled) this.host.transact(work)
    // If the commit has failed, the run is no longer driven.
    if (this.isCancelled) throw new Paused()
  }

  /** Waits until everything so far is in the database. */
  async committed(): Promise<void> {
    await this.host.committed()
    if (this.isCancelled) throw new Paused()
  }
}
