import { EventEmitter } from 'node:events'
import type { WorkerNotice } from '#shared/api/workers.ts'
import { Refusal } from '#shared/errors.ts'
import type { Engine } from '../../engine/local/engine.ts'
import { isLocked } from '../../store/database.ts'
import type { Store } from '../../store/store.ts'
import type { WorkerRow } from '../../store/workers.ts'
import { hasAgentsFolder, missingText } from '../../workspace/paths.ts'
import { loadWorker } from '../../workspace/worker-files.ts'
import { logError } from '../app/log.ts'
import { review } from './approval.ts'
import { startIfDue } from './due-times.ts'
import { FolderWatch } from './folder-watch.ts'
import type { Launcher } from './launching.ts'

const ROUND_EVERY_MS = 500
const RETRY_AFTER_MS = 10_000

/** What this process remembers of a worker that is on. */
interface Post {
  work?: Promise<void>
  watch?: FolderWatch
  /** Infinite once that has been told of. */
  missingSince?: number
  trouble?: { message: string; at: number }
}

/** Runs the workers that are on, for as long as the app or `serve` is up. One that fails holds up no other. */
export class TriggerScheduler extends EventEmitter<{ notice: [notice: WorkerNotice]; fault: [error: unknown] }> {
  readonly #store: Store
  readonly #engine: Engine
  readonly #launcher: Launcher
  readonly #posts = new Map<number, Post>()
  /** When each worker was last told of as switched off. */
  readonly #told = new Map<number, number>()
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
    this.#timer = setInterval(() => void this.round(), ROUND_EVERY_MS)
    this.#engine.on('progress', () => this.#refillSoon())
    void this.round()
  }

  stop(): void {
    this.#isStopped = true
    clearInterval(this.#timer)
    clearImmediate(this.#refill)
  }

  /** Sees to every worker once. */
  async round(): Promise<void> {
    await this.#forEach((row, post) => this.#attend(row, post))
    this.#guarded(() => {
      for (const { key, workspace, name, notice, noticed } of this.#store.workers.all(this.#workspace())) {
        if (notice === null || noticed === null || noticed < this.#began || this.#told.get(key) === noticed) continue
        this.#told.set(key, noticed)
        this.emit('notice', { workspace, title: `The worker ${name} is switched off`, message: notice })
      }
    })
  }

  /** A place that a run leaves is filled at once, and not at the next round. */
  #refillSoon(): void {
    if (this.#isStopped || !this.#posts.values().some(({ watch }) => watch?.hasBacklog)) return
    this.#refill ??= setImmediate(() => {
      this.#refill = undefined
      void this.#forEach(async (row, { watch }) => watch?.startRuns(row))
    })
  }

  async #forEach(work: (row: WorkerRow, post: Post) => Promise<void>): Promise<void> {
    this.#guarded(() => {
      const enabled = this.#store.workers.all(this.#workspace()).filter((row) => row.enabled)
      for (const key of this.#posts.keys()) if (!enabled.some((row) => row.key === key)) this.#posts.delete(key)
      for (const row of enabled) {
        const post = this.#posts.get(row.key) ?? {}
        this.#posts.set(row.key, post)
        if (post.work || (post.watch && post.trouble && Math.abs(Date.now() - post.trouble.at) < RETRY_AFTER_MS))
          continue
        post.work = work(row, post)
          .catch((error) => this.#guarded(() => this.#report(row, post, error)))
          .finally(() => {
            post.work = undefined
          })
      }
    })
    await Promise.all(Array.from(this.#posts.values(), ({ work }) => work))
  }

  async #attend(worker: WorkerRow, post: Post): Promise<void> {
    if (!hasAgentsFolder(worker.workspace)) {
      this.#tellOfAbsence(worker, post)
      return
    }
    post.missingSince = undefined
    const row = review(this.#store, worker)
    const { trigger } = loadWorker(worker.workspace, worker.name)
    if (row && trigger?.kind === 'watch') {
      if (post.watch?.glob !== trigger.glob) post.watch = new FolderWatch(this.#store, this.#launcher, trigger.glob)
      await post.watch.look(row)
      await post.watch.startRuns(row)
      post.trouble = undefined
      return
    }
    post.watch = undefined
    if (row && trigger?.kind === 'schedule' && (await startIfDue(this.#store, this.#launcher, row, trigger)))
      post.trouble = undefined
  }

  /** Not at once, since a workspace that was only renamed is soon found. */
  #tellOfAbsence({ workspace, name }: WorkerRow, post: Post): void {
    post.missingSince ??= Date.now()
    if (Date.now() - post.missingSince < RETRY_AFTER_MS) return
    post.missingSince = Number.POSITIVE_INFINITY
    this.emit('notice', { workspace, title: `The worker ${name} is waiting`, message: missingText(workspace) })
  }

  /** The same trouble is told of once, however often it comes. */
  #report({ key, workspace, name }: WorkerRow, post: Post, error: unknown): void {
    if (!(error instanceof Refusal)) throw error
    const { message } = error
    const isNew = post.trouble?.message !== message
    post.trouble = { message, at: Date.now() }
    if (!isNew) return
    if (post.watch)
      this.#store.workers.addMiss(key, { time: Date.now(), count: 1, reason: `Its files are waiting. ${message}` })
    this.emit('notice', { workspace, title: `The worker ${name} could not start its run`, message })
  }

  #guarded(work: () => void): void {
    try {
      if (!this.#isStopped) work()
    } catch (error) {
      if (!isLocked(error)) this.emit('fault', error)
    }
  }
}
