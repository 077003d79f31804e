import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, present, Refusal, toFailure } from '#shared/errors.ts'
import { lookUp } from '../../engine/cluster/copying.ts'
import type { WorkerOrder, WorkerProgress } from '../../engine/cluster/workers.ts'
import type { TriggerId, TriggerRow } from '../../store/triggers.ts'
import { triggerRuntimes } from '../../triggers/registry.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { review } from '../triggers/approval.ts'
import { Poller } from '../triggers/poller.ts'
import type { Front } from './front.ts'

const [TICK_MS, AFTER_REFUSAL_MS] = [500, 3000]
const MOST_KEPT = 20

/**
 * One runner's turn at a worker that polls. It uses the ordinary poller on a working copy, and each event's place and
 * run go to the cluster in one step. So the next runner neither misses that event nor finds it again.
 */
export class Watch {
  readonly #front: Front
  readonly #order: WorkerOrder
  readonly #trigger: TriggerId
  readonly #signal: AbortSignal
  readonly #watcher = randomUUID()
  #progress: WorkerProgress
  /** Whether the working copy's place may be stored: it is loaded, and has claimed no event whose run is not stored with it. */
  #isSound = false

  constructor(front: Front, order: WorkerOrder, signal: AbortSignal) {
    this.#front = front
    this.#order = order
    this.#trigger = { workspace: front.workspace, name: order.name }
    this.#signal = signal
    this.#progress = { began: order.since, watcher: this.#watcher, since: order.since, runs: [], misses: [] }
  }

  /** Ends when this runner should leave it to another. */
  async run(leaving: AbortSignal): Promise<void> {
    const { store, workers, launcher } = this.#front
    let poller: Poller | undefined
    try {
      const takeOver = (before: WorkerProgress | undefined): WorkerProgress => {
        const kept = before?.began === this.#order.since ? before : { ...this.#progress, unsent: before?.unsent }
        this.#progress = { ...kept, watcher: this.#watcher }
        return this.#progress
      }
      await workers.change(this.#order.name, takeOver, this.#signal)
      await this.#send()
      await this.#load()
      for (; !leaving.aborted; await sleep(TICK_MS, undefined, { signal: this.#signal })) {
        const row = this.#row()
        const source = present(loadTrigger(row.workspace, row.name).source)
        const runtime = triggerRuntimes[source.kind]
        if (!('poll' in runtime)) return
        poller ??= new Poller(
          store,
          { launch: (...given) => this.#launch(() => launcher.launch(...given)) },
          source,
          runtime,
        )
        await this.#followRuns()
        const result = poller.isDue ? await poller.poll(row) : undefined
        if (result) await this.#save({ notice: undefined })
      }
    } catch (error) {
      if (!(error instanceof Refusal) || toFailure(error).code === 'cluster_unreachable') throw error
      this.#isSound = false
      await this.#save({ notice: `On the runner ${this.#front.name}: ${error.message}` })
      await sleep(AFTER_REFUSAL_MS, undefined, { signal: this.#signal })
    } finally {
      poller?.close()
      const row = store.triggers.find(this.#trigger)
      if (row) store.triggers.forget(row.key)
    }
  }

  #row(): TriggerRow {
    const { store } = this.#front
    const row = review(store, this.#trigger)
    if (!row) throw new Refusal(store.triggers.find(this.#trigger)?.notice ?? 'The workspace is missing.')
    return row
  }

  async #load(): Promise<void> {
    const { store } = this.#front
    const { approved } = this.#order
    const { since, state } = this.#progress
    store.triggers.switchOn(this.#trigger, approved, since)
    const { key } = this.#row()
    // With no state it begins at `since`, so what came before any runner had it still starts a run.
    if (state !== undefined) store.triggers.swapState(key, undefined, state)
    for (const miss of this.#progress.misses.toReversed()) store.triggers.addMiss(key, miss)
    this.#isSound = true
    await this.#save({})
  }

  /** A schedule starts no run while its last is running. */
  async #followRuns(): Promise<void> {
    const { store, remote } = this.#front
    for (const id of this.#progress.runs.slice(-1)) if (!store.runs.find(id)?.ended) await remote.refresh(id)
    for (const id of this.#progress.runs.slice(0, -1)) store.retention.removeRun(id)
  }

  async #launch(launch: () => Promise<string | undefined>): Promise<string | undefined> {
    const { store, remote } = this.#front
    const id = await launch()
    if (id === undefined) return undefined
    try {
      this.#isSound = false
      const head = await remote.write(present(store.runs.find(id)))
      this.#isSound = true
      await this.#save({ unsent: { id, head }, runs: [...this.#progress.runs.slice(-1), id] })
      await this.#send()
      await this.#followRuns()
    } catch (cause) {
      // After a Refusal the poller may go on to the next event, whose run would take this one's place as the unsent.
      throw new Error(messageOf(cause), { cause })
    }
    return id
  }

  async #send(): Promise<void> {
    const { remote } = this.#front
    const { unsent } = this.#progress
    if (!unsent) return
    if (!(await lookUp(remote.cluster, unsent.id))) await remote.send(unsent.id, unsent.head)
    await this.#save({ unsent: undefined })
  }

  /** Stores the working copy's place with these changes, unless another runner has taken the worker over. */
  async #save(changes: Partial<WorkerProgress>): Promise<void> {
    const { store, workers } = this.#front
    const row = store.triggers.find(this.#trigger)
    const place = row &&
      this.#isSound && {
        since: row.since,
        state: store.triggers.state(row.key),
        misses: store.triggers.misses(row.key, MOST_KEPT),
      }
    const next = { ...this.#progress, ...place, ...changes }
    if (JSON.stringify(next) === JSON.stringify(this.#progress)) return
    const own = (before: WorkerProgress | undefined): WorkerProgress => {
      if (before?.watcher !== this.#watcher) throw new Error('Another runner has taken the worker over.')
      return next
    }
    await workers.change(this.#order.name, own, this.#signal)
    this.#progress = next
  }
}
