import { Refusal } from '#shared/errors.ts'
import type { TriggerSource } from '#shared/triggers/file.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerRow } from '../../store/triggers.ts'
import type { TriggerEvents } from '../../triggers/context.ts'
import type { TriggerRuntime } from '../../triggers/define.ts'
import { triggerContext } from './context.ts'
import type { Launcher } from './launching.ts'

type PollingRuntime = Extract<TriggerRuntime, { poll: unknown }>

export interface PollResult {
  hasStarted: boolean
  /** Why an event was given up. */
  skipped?: Refusal
}

/** Asks one trigger for its events in this process, and starts their runs. A Refusal leaves the events waiting. */
export class Poller {
  readonly source: TriggerSource
  readonly runtime: PollingRuntime
  readonly #store: Store
  readonly #launcher: Pick<Launcher, 'launch'>
  readonly #memory: unknown
  #polledAt = Number.NEGATIVE_INFINITY

  constructor(store: Store, launcher: Pick<Launcher, 'launch'>, source: TriggerSource, runtime: PollingRuntime) {
    this.source = source
    this.runtime = runtime
    this.#store = store
    this.#launcher = launcher
    this.#memory = runtime.memory?.()
  }

  get isDue(): boolean {
    if (this.runtime.isDue) return this.runtime.isDue(this.#memory)
    return Math.abs(Date.now() - this.#polledAt) >= (this.runtime.pollEveryMs ?? 0)
  }

  get hasQueued(): boolean {
    return this.runtime.queue?.hasEvents(this.#memory) ?? false
  }

  poll(row: TriggerRow): Promise<PollResult> {
    this.#polledAt = Date.now()
    return this.#launchAll(row, this.runtime.poll(triggerContext(this.#store, row, this.source, row), this.#memory))
  }

  close(): void {
    this.runtime.close?.(this.#memory)
  }

  takeQueued(row: TriggerRow): Promise<PollResult> {
    const context = triggerContext(this.#store, row, this.source, row)
    return this.#launchAll(row, this.runtime.queue?.take(context, this.#memory) ?? [])
  }

  async #launchAll(row: TriggerRow, events: TriggerEvents): Promise<PollResult> {
    const result: PollResult = { hasStarted: false }
    for await (const event of events) {
      let wasOffered = false
      const claim = (): boolean => {
        wasOffered = true
        return event.claim()
      }
      try {
        if (await this.#launcher.launch(row, { ...event, claim })) result.hasStarted = true
        // It was switched off meanwhile. Were it on again, the next event's claim would pass this one over.
        if (!wasOffered) break
      } catch (error) {
        if (!(error instanceof Refusal) || !event.skip) throw error
        if (this.#store.database.write(() => event.skip?.(error.message))) result.skipped = error
      }
    }
    return result
  }
}
