import { noRunnerText } from '#shared/cluster.ts'
import type { Miss } from '#shared/triggers/records.ts'
import type { Approved } from '../../store/triggers.ts'
import { type Cluster, rejectionOf } from './cluster.ts'
import { liveRunners } from './health.ts'
import { type Head, type Parcel, WORKER_WORKFLOW } from './protocol.ts'
import { Registers } from './registers.ts'

/** A worker that is on. Approved again with the same `watched`, it keeps its `since`, and so goes on where it was. */
export type WorkerOrder = { name: string; approved: Approved; watched?: string; since: number }

/** How far a worker has got. Only the runner that is its `watcher` changes this. */
export type WorkerProgress = {
  /** The order's. */
  began: number
  watcher: string
  since: number
  state?: string
  /** A run that its last event has made, which may not have reached Temporal. */
  unsent?: { id: string; head: Head }
  /** Its latest runs, which may be under way. */
  runs: string[]
  misses: Miss[]
  notice?: string
}

/** Which workers are on for a queue. Each is a Temporal workflow, so switching one needs no runner. */
export class ClusterWorkers {
  readonly #cluster: Cluster
  readonly #registers: Registers

  constructor(cluster: Cluster) {
    this.#cluster = cluster
    this.#registers = new Registers(cluster)
  }

  #idOf(name: string): string {
    return `${this.#cluster.queue}/worker/${name}`
  }

  /** Undefined for one that is off. */
  async find(name: string): Promise<WorkerOrder | undefined> {
    const found = await this.#cluster.describe(this.#idOf(name))
    return found?.status.name === 'RUNNING' ? this.#cluster.folder.unseal(found.memo?.worker as Parcel) : undefined
  }

  /** One with something `watched`, such as its times or its folder, is given to one runner at a time. */
  async switchOn(name: string, approved: Approved, watched: string | undefined): Promise<void> {
    const before = await this.find(name)
    if (JSON.stringify(before?.approved) === JSON.stringify(approved)) return
    const since = before && before.watched === watched ? before.since : Date.now()
    const order: WorkerOrder = { name, approved, watched, since }
    const isWatched = watched !== undefined
    const worker = await this.#cluster.folder.seal(order, 'state')
    await this.#cluster.start(WORKER_WORKFLOW, this.#idOf(name), { name, isWatched, worker }, { worker })
  }

  async switchOff(name: string): Promise<void> {
    await this.#cluster
      .call(({ workflow }) => workflow.getHandle(this.#idOf(name)).terminate('Switched off'))
      .catch((error: unknown) => rejectionOf(error) ?? Promise.reject(error))
  }

  /** Why none of them can start a run. */
  async fault(): Promise<string | undefined> {
    const { folder, queue } = this.#cluster
    return (await liveRunners(folder)).length === 0 ? noRunnerText(queue) : undefined
  }

  async progress({ name, since }: WorkerOrder): Promise<WorkerProgress | undefined> {
    const progress = await this.#registers.get<WorkerProgress>(`worker ${name}`)
    return progress?.began === since ? progress : undefined
  }

  change(
    name: string,
    change: (before: WorkerProgress | undefined) => WorkerProgress | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    return this.#registers.change(`worker ${name}`, change, signal)
  }
}
