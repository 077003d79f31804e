import type { EventBody } from '#shared/run/events.ts'
import type { Order, RunNode } from '#shared/run/state.ts'
import { isFolder } from '../../workspace/paths.ts'
import { Job, type JobHost } from './job.ts'
import { executeOrder } from './orders.ts'

/** How long steps that wait for nothing may run on before the event loop, and with it the commit, gets a turn. */
const SLICE_MS = 5
const LOOK_AGAIN_MS = 20

/** `performance.now()` would load a module of Node's, which takes as long as fifty steps. */
function elapsedMs(): number {
  return process.uptime() * 1000
}

interface Listener {
  answered(runNode: RunNode, event: EventBody | undefined): void
  drained(): void
  /** The workspace is missing, and the jobs that were under way have ended. */
  stranded(): void
}

/** One run's jobs. A part has one at a time: a new order for it cancels the one before. */
export class JobQueue {
  /** The records of the model calls that cancelled jobs were making, for the driver to take. */
  readonly cutOffCalls: EventBody[] = []
  readonly #host: JobHost
  readonly #listener: Listener
  readonly #current = new Map<RunNode, Job>()
  #queued: Job[] = []
  #next = 0
  #isAwake = false
  #isHeld = false
  #sliceEnds: number | undefined
  /** Whether the workspace was there as this slice began. */
  #hasWorkspace = true

  constructor(host: JobHost, listener: Listener) {
    this.#host = host
    this.#listener = listener
  }

  add(order: Order): void {
    this.cancel(order.runNode)
    const job = new Job(order, this.#host)
    this.#current.set(order.runNode, job)
    this.#queued.push(job)
  }

  cancel(runNode: RunNode): void {
    const job = this.#current.get(runNode)
    if (!job) return
    if (job.ifCutOff) this.cutOffCalls.push(job.ifCutOff)
    job.cancel()
    this.#current.delete(runNode)
  }

  cancelAll(): void {
    for (const runNode of this.#current.keys()) this.cancel(runNode)
  }

  /** Starts the queued jobs, once the present event has been dealt with. */
  wake(): void {
    if (this.#isAwake) return
    this.#isAwake = true
    void Promise.resolve().then(() => this.#work())
  }

  /** Starts no job from now on. True once those that had started have ended. */
  hold(): boolean {
    this.#isHeld = true
    return this.#waiting() === this.#current.size
  }

  #waiting(): number {
    return this.#queued.slice(this.#next).filter(({ isCancelled }) => !isCancelled).length
  }

  /** Lets the event loop have its turn before any further job starts. */
  endSlice(): void {
    if (this.#sliceEnds !== undefined) this.#sliceEnds = 0
  }

  #work(): void {
    for (let job = this.#queued[this.#next]; job; job = this.#queued[this.#next]) {
      if (this.#isHeld) return
      if (this.#hasUsedItsSlice()) {
        setImmediate(() => this.#work())
        return
      }
      if (!job.isCancelled && !this.#hasWorkspace) {
        if (this.#waiting() === this.#current.size) this.#listener.stranded()
        setTimeout(() => this.#work(), LOOK_AGAIN_MS)
        return
      }
      this.#next += 1
      if (!job.isCancelled) void this.#start(job)
    }
    this.#queued = []
    this.#next = 0
    this.#isAwake = false
    this.#listener.drained()
  }

  #hasUsedItsSlice(): boolean {
    if (this.#sliceEnds !== undefined) return elapsedMs() > this.#sliceEnds
    this.#lookForWorkspace()
    this.#sliceEnds = elapsedMs() + SLICE_MS
    setImmediate(() => {
      this.#sliceEnds = undefined
    })
    return false
  }

  #lookForWorkspace(): boolean {
    this.#hasWorkspace = isFolder(this.#host.run.start.workspace)
    return this.#hasWorkspace
  }

  async #start(job: Job): Promise<void> {
    const event = await executeOrder(job)
    if (job.isCancelled) return
    // What failed because the workspace went from under it is done again once that is back.
    if ((event?.type === 'step.failed' || event?.type === 'try.failed') && !this.#lookForWorkspace()) {
      this.add(job.order)
      this.wake()
      return
    }
    this.#current.delete(job.order.runNode)
    this.#listener.answered(job.order.runNode, event)
  }
}
