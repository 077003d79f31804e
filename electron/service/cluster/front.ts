import { setTimeout as sleep } from 'node:timers/promises'
import { present } from '#shared/errors.ts'
import type { Cluster } from '../../engine/cluster/cluster.ts'
import { RemoteRuns } from '../../engine/cluster/remote-runs.ts'
import { openScratchStore } from '../../engine/cluster/scratch-store.ts'
import { ClusterWorkers } from '../../engine/cluster/workers.ts'
import { Engine } from '../../engine/local/engine.ts'
import { standingOf } from '../../store/cluster-runs.ts'
import type { Store } from '../../store/store.ts'
import { loadTrigger, triggerNames } from '../../workspace/trigger-files.ts'
import { idsForKey } from '../triggers/hooks.ts'
import type { Intake } from '../triggers/intake.ts'
import { Launcher } from '../triggers/launching.ts'
import { Triggers } from '../triggers/triggers.ts'
import { Watch } from './watch.ts'

const [HOOKS_EVERY_MS, REPLY_EVERY_MS] = [1000, 100]
/** Longer than a caller waits for a reply. */
const KEPT_MS = 600_000

/** The side of a runner that starts runs for the queue's workers. It has a working copy of its own, and drives nothing. */
export class Front {
  readonly name: string
  readonly workspace: string
  readonly store: Store
  readonly remote: RemoteRuns
  readonly workers: ClusterWorkers
  readonly triggers: Triggers
  readonly launcher: Launcher
  readonly #scratch = openScratchStore()
  readonly #closing = new AbortController()
  #following: Promise<void> | undefined

  constructor(cluster: Cluster, workspace: string, name: string) {
    const { store } = this.#scratch
    const engine = new Engine(store)
    store.triggers.queue = cluster.queue
    this.name = name
    this.workspace = workspace
    this.store = store
    this.remote = new RemoteRuns(cluster, store, workspace)
    this.workers = new ClusterWorkers(cluster)
    this.triggers = new Triggers(store, engine)
    this.launcher = new Launcher(store, engine)
  }

  async watch(name: string, lost: AbortSignal, leaving: AbortSignal): Promise<void> {
    const order = await this.workers.find(name)
    if (order) await new Watch(this, order, lost).run(leaving)
  }

  /** What the hooks port needs. Any runner takes any request, and Temporal keeps a repeat from starting a second run. */
  async intake(): Promise<Intake> {
    const { store, remote } = this
    const inner = this.triggers.hooks.intake(() => this.workspace)
    await this.#followHooks()
    this.#following = this.#keepFollowing()
    return {
      ...inner,
      async deliver(hook, arrival) {
        for (const id of idsForKey(store, hook, arrival.key)) if (!store.runs.find(id)) await remote.refresh(id)
        const { run, isRepeat } = await inner.deliver(hook, arrival)
        const row = present(store.runs.find(run))
        // The sender is told only once the cluster has it. Otherwise it tries again.
        const isNew = standingOf(row)?.phase === 'unsent' && (await remote.submit(row))
        return { run, isRepeat: isRepeat || !isNew }
      },
      async answerOf(hook, run, ...rest) {
        if (!store.runs.find(run)) await remote.refresh(run)
        const answer = inner.answerOf(hook, run, ...rest)
        const isOver = answer.then(Boolean, Boolean)
        while (!(await Promise.race([isOver, sleep(REPLY_EVERY_MS, false)])))
          await remote.refresh(run).catch(() => undefined)
        return answer
      },
    }
  }

  /** The row is made anew each time, so that a copy which has come to match its approval is on again. */
  async #followHooks(): Promise<void> {
    const { store, workspace } = this
    for (const name of triggerNames(workspace)) {
      const { isOnCluster, source } = loadTrigger(workspace, name)
      if (!isOnCluster || !source?.hook) continue
      const [order, row] = [await this.workers.find(name), store.triggers.find({ workspace, name })]
      if (order) store.triggers.switchOn({ workspace, name }, order.approved, order.since)
      else if (row) store.triggers.switchOff(row.key)
    }
  }

  async #keepFollowing(): Promise<void> {
    const { signal } = this.#closing
    while (await sleep(HOOKS_EVERY_MS, true, { signal }).catch(() => false)) {
      // While the server is away, no request gets further than its own call to it.
      await this.#followHooks().catch(() => undefined)
      this.#scratch.tidy(Date.now() - KEPT_MS)
    }
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await this.#following
    this.triggers.hooks.storeNotes()
    this.#scratch.remove()
  }
}
