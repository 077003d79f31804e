import { EventEmitter } from 'node:events'
import type { TriggerNotice } from '#shared/api/triggers.ts'
import { Refusal } from '#shared/errors.ts'
import { unstartedTitle } from '#shared/triggers/bursts.ts'
import type { Engine } from '../../engine/local/engine.ts'
import { databaseFault, isLocked } from '../../store/database.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerId, TriggerRow } from '../../store/triggers.ts'
import { triggerRuntimes } from '../../triggers/registry.ts'
import { hasAgentsFolder, missingText } from '../../workspace/paths.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { logError } from '../app/log.ts'
import { review } from './approval.ts'
import type { Launcher } from './launching.ts'
import { Poller, type PollResult } from './poller.ts'

const TICK_MS = 500
const QUIET_TICKS = 10
const RETRY_AFTER_MS = 10_000

/** What this process remembers of a trigger that is on. */
interface Tracked {
  work?: Promise<void>
  poller?: Poller
  quietTicks?: number
  /** Infinite once that has been told of. */
  missingSince?: number
  /** `isWaiting` if its events are still due, and are tried again after a while. */
  failure?: { message: string; at: number; isWaiting: boolean }
}

/** Runs the triggers that are on, for as long as the app or `serve` is up. One that fails holds up no other. */
export class TriggerScheduler extends EventEmitter<{ notice: [notice: TriggerNotice]; fault: [error: unknown] }> {
  readonly #store: Store
  readonly #engine: Engine
  readonly #launcher: Launcher
  readonly #tracked = new Map<number, Tracked>()
  /** When each trigger was last told of as switched off. */
  readonly #reported = new Map<number, number>()
  readonly #began = Date.now()
  #workspace: () => string | undefined = () => undefined
  #timer: NodeJS.Timeout | undefined
  #refill: NodeJS.Immediate | undefined
  #isStopped = false

  constructor(store: Store, engine: Engine, launcher: Launcher) {
    super()
    this.#store = store
    this.#engine = engine
    this.#launcher = launcher
    this.on('fault', (error) => logError('Running workers', error))
  }

  /** With no workspace, it runs those of all. */
  start(workspace = this.#workspace): void {
    this.#workspace = workspace
    // By the clock and in short steps, since a long timer stands still in sleep.
    this.#timer = setInterval(() => void this.tick(), TICK_MS)
    this.#engine.on('progress', () => this.#refillSoon())
    void this.tick()
  }

  stop(): void {
    this.#isStopped = true
    clearInterval(this.#timer)
    clearImmediate(this.#refill)
    for (const key of this.#tracked.keys()) this.#forget(key)
  }

  #forget(key: number): void {
    this.#tracked.get(key)?.poller?.close()
    this.#tracked.delete(key)
  }

  /** Sees to every trigger once. */
  async tick(): Promise<void> {
    await this.#forEach((row, tracked) => this.#check(row, tracked))
    this.#guarded(() => {
      for (const { key, workspace, name, notice, noticed } of this.#store.triggers.all(this.#workspace())) {
        if (notice === null || noticed === null || noticed < this.#began || this.#reported.get(key) === noticed)
          continue
        this.#reported.set(key, noticed)
        this.emit('notice', { workspace, title: `The worker ${name} is switched off`, message: notice })
      }
    })
  }

  /** Says that a trigger cannot start its run: here, and through the log of failures to alerts and the phone. */
  tellUnstarted({ workspace, name }: TriggerId, message: string, title = unstartedTitle(name)): void {
    this.#store.failures.noteUnstarted({ workspace, name }, message)
    this.emit('notice', { workspace, title, message })
  }

  /** A place that a run leaves is filled at once, and not at the next tick. */
  #refillSoon(): void {
    if (this.#isStopped || !this.#tracked.values().some(({ poller }) => poller?.hasQueued)) return
    this.#refill ??= setImmediate(() => {
      this.#refill = undefined
      void this.#forEach(async (row, { poller }) => (poller?.hasQueued ? poller.takeQueued(row) : undefined))
    })
  }

  async #forEach(work: (row: TriggerRow, tracked: Tracked) => Promise<PollResult | undefined>): Promise<void> {
    this.#guarded(() => {
      const enabled = this.#store.triggers.all(this.#workspace()).filter((row) => row.enabled)
      for (const key of this.#tracked.keys()) if (!enabled.some((row) => row.key === key)) this.#forget(key)
      for (const row of enabled) {
        const tracked = this.#tracked.get(row.key) ?? {}
        this.#tracked.set(row.key, tracked)
        if (tracked.work || (tracked.failure?.isWaiting && Math.abs(Date.now() - tracked.failure.at) < RETRY_AFTER_MS))
          continue
        tracked.work = work(row, tracked)
          .then((result) => result && this.#afterPoll(row, tracked, result))
          .catch((error) => this.#guarded(() => this.#report(row, tracked, error, true)))
          .finally(() => {
            tracked.work = undefined
          })
      }
    })
    await Promise.all(Array.from(this.#tracked.values(), ({ work }) => work))
  }

  async #check(trigger: TriggerRow, tracked: Tracked): Promise<PollResult | undefined> {
    // One that is told of its events has its files checked before each poll, and only now and then in between.
    const isQuiet = tracked.poller?.runtime.isDue && !tracked.poller.isDue
    tracked.quietTicks = isQuiet ? ((tracked.quietTicks ?? 0) + 1) % QUIET_TICKS : 0
    if (tracked.quietTicks > 0) return undefined
    if (!hasAgentsFolder(trigger.workspace)) {
      this.#reportMissing(trigger, tracked)
      return undefined
    }
    tracked.missingSince = undefined
    const row = review(this.#store, trigger)
    const { source } = loadTrigger(trigger.workspace, trigger.name)
    const runtime = source && triggerRuntimes[source.kind]
    if (!row || !runtime || !('poll' in runtime)) {
      tracked.poller?.close()
      tracked.poller = undefined
      return undefined
    }
    if (tracked.poller?.source.fingerprint !== source.fingerprint) {
      tracked.poller?.close()
      tracked.poller = new Poller(this.#store, this.#launcher, source, runtime)
    }
    return tracked.poller.isDue ? tracked.poller.poll(row) : undefined
  }

  #afterPoll(row: TriggerRow, tracked: Tracked, { hasStarted, skipped }: PollResult): void {
    if (skipped) this.#guarded(() => this.#report(row, tracked, skipped, false))
    else if (hasStarted || tracked.failure?.isWaiting) tracked.failure = undefined
  }

  /** Not at once, since a workspace that was only renamed is soon found. */
  #reportMissing({ workspace, name }: TriggerRow, tracked: Tracked): void {
    tracked.missingSince ??= Date.now()
    if (Date.now() - tracked.missingSince < RETRY_AFTER_MS) return
    this.tellUnstarted({ workspace, name }, missingText(workspace), `The worker ${name} is waiting`)
    tracked.missingSince = Number.POSITIVE_INFINITY
  }

  /** The same failure is told of once, however often it comes. */
  #report({ key, workspace, name }: TriggerRow, tracked: Tracked, error: unknown, isWaiting: boolean): void {
    if (isLocked(error)) throw error
    const message = databaseFault(error)
    const isNew = tracked.failure?.message !== message
    const reason = `${tracked.poller?.runtime.waiting ?? ''} ${message}`.trim()
    if (isNew && isWaiting) this.#store.triggers.addMiss(key, { time: Date.now(), count: 1, reason })
    if (isNew) this.tellUnstarted({ workspace, name }, message)
    // Last, so that what a locked database kept from being told is news at the next try.
    tracked.failure = { message, at: Date.now(), isWaiting }
    if (!(error instanceof Refusal)) throw error
  }

  #guarded(work: () => void): void {
    try {
      if (!this.#isStopped) work()
    } catch (error) {
      if (!isLocked(error)) this.emit('fault', error)
    }
  }
}
