import { setTimeout as sleep } from 'node:timers/promises'
import { present } from '#shared/errors.ts'
import type { Store } from '../../store/store.ts'
import { type Cluster, rejectionOf } from './cluster.ts'
import type { Commit, Epoch, Fullness, Head, Signal } from './protocol.ts'
import { SegmentWriter } from './segments.ts'

const TRY_AGAIN_MS = 300

interface Listener {
  /** The run is no longer this owner's. It has to stop before anything that waits for a commit goes on. */
  lost(cause: unknown): void
  filled(fullness: Fullness): void
}

/** Has the cluster agree to what a run's driver has stored in SQLite. What comes during one commit shares the next. */
export class Commits implements AsyncDisposable {
  readonly #cluster: Cluster
  readonly #store: Store
  readonly #run: { id: string; key: number }
  readonly #epoch: Epoch
  readonly #lost: AbortSignal
  readonly #listener: Listener
  readonly #writer: SegmentWriter
  /** The cluster's key of each signal that the driver has been given, by its key in SQLite. */
  readonly #signals = new Map<number, number>()
  #tasks: string[]
  /** The journal's length in the commit that is under way. */
  #sending = 0
  #current: Promise<void> | undefined
  #next: Promise<void> | undefined
  head: Head

  constructor(
    cluster: Cluster,
    store: Store,
    id: string,
    epoch: Epoch,
    head: Head,
    lost: AbortSignal,
    listener: Listener,
  ) {
    this.#cluster = cluster
    this.#store = store
    this.#run = { id, key: present(store.runs.find(id)).key }
    this.#epoch = epoch
    this.#lost = lost
    this.#listener = listener
    this.head = head
    this.#writer = new SegmentWriter(cluster.folder, store, this.#run, head)
    this.#tasks = store.clusterRuns.openTasks(this.#run.key)
  }

  noteSignal(local: number, { key }: Signal): void {
    this.#signals.set(local, key)
  }

  /** Resolves once all that is in SQLite now is agreed, or the run is lost. */
  agreed(): Promise<void> {
    if (this.#current) {
      if (this.#store.journals.length(this.#run.key) <= this.#sending) return this.#current
      this.#next ??= this.#current.then(() => {
        this.#next = undefined
        return this.agreed()
      })
      return this.#next
    }
    this.#current = this.#commit()
      .catch((error: unknown) => this.#listener.lost(error))
      .finally(() => {
        this.#current = undefined
      })
    return this.#current
  }

  async #commit(): Promise<void> {
    const { journals, runs, clusterRuns } = this.#store
    const { id, key } = this.#run
    const from = this.#writer.length
    this.#sending = this.#lost.aborted ? Number.POSITIVE_INFINITY : journals.length(key)
    if (this.#lost.aborted || this.#sending <= from) return
    // All of this is read in one go, so that it describes the journal at one length.
    const rows = clusterRuns.rows(key, from)
    const { status, wake_at } = present(runs.find(id))
    const [unread, open] = [
      new Set(journals.signals(key).map((signal) => signal.key)),
      new Set(clusterRuns.openTasks(key)),
    ]
    const read = [...this.#signals].filter(([local]) => !unread.has(local))
    const has = (pattern: RegExp): boolean => rows.some((row) => pattern.test(row))
    const commit: Omit<Commit, 'head'> = {
      epoch: this.#epoch,
      phase: status === 'running' || status === 'waiting' ? status : 'ended',
      wakeAt: wake_at ?? undefined,
      signalsRead: read.map(([, remote]) => remote),
      isProgress: has(/"type":"(step\.|recorded|task\.)/),
      closesTasks: this.#tasks.some((task) => !open.has(task)),
      firesTimer: has(/"type":"timer\.fired"/),
    }
    const head = await this.#writer.append(rows)
    const fullness = await this.#send({ ...commit, head })
    this.head = head
    this.#tasks = [...open]
    for (const [local] of read) this.#signals.delete(local)
    if (fullness !== 'short') this.#listener.filled(fullness)
  }

  /** While the server is away the run stands still. A commit that arrives twice does no harm. */
  async #send(commit: Commit): Promise<Fullness> {
    for (;;) {
      try {
        return await this.#cluster.until(this.#lost, ({ workflow }) =>
          workflow.getHandle(this.#run.id).executeUpdate<Fullness, [Commit]>('commit', { args: [commit] }),
        )
      } catch (error) {
        if (rejectionOf(error)) throw error
        await sleep(TRY_AGAIN_MS, undefined, { signal: this.#lost })
      }
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#current
    await this.#writer[Symbol.asyncDispose]()
  }
}
