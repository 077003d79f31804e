import { setTimeout as sleep } from 'node:timers/promises'
import { standingOf } from '../../store/cluster-runs.ts'
import type { Store } from '../../store/store.ts'
import { isFolder, workspaceAt } from '../../workspace/paths.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'
import type { Clusters } from './clusters.ts'

const [ACTIVE_MS, LIST_MS, UNSET_MS] = [250, 1500, 2000]
/** Runs under way that are followed closely. The rest move with each list. */
const MOST_FOLLOWED = 10
/** A large queue is asked less often, so that asking takes a fifth of the time at most. */
const REST_TIMES = 4

/** Keeps the copies of clusters' runs fresh, for as long as the app is up. A failure is noted on the runs. */
export class ClusterWatcher {
  readonly #store: Store
  readonly #clusters: Clusters
  readonly #stopping = new AbortController()

  constructor(store: Store, clusters: Clusters) {
    this.#store = store
    this.#clusters = clusters
  }

  start(): void {
    void this.#repeat(ACTIVE_MS, () => this.#followed().map((id) => this.#clusters.sync(id)))
    void this.#repeat(LIST_MS, () => this.#workspaces().map((workspace) => this.#clusters.syncAll(workspace)))
  }

  stop(): void {
    this.#stopping.abort()
  }

  #followed(): string[] {
    const { clusterRuns, journals } = this.#store
    let followed = 0
    const rows = clusterRuns.open().filter((row) => {
      const hasNews = standingOf(row)?.phase === 'unsent' || journals.signals(row.key).length > 0
      return hasNews || (row.status === 'running' && followed++ < MOST_FOLLOWED)
    })
    return rows.map(({ id }) => id)
  }

  /** The open one, those with a cluster of their own, and those with runs on one. */
  #workspaces(): string[] {
    const { appState, clusterRuns } = this.#store
    const own = Object.entries(settingsOrDefaults().workspaces).flatMap(([folder, { cluster }]) =>
      cluster && isFolder(folder) ? workspaceAt(folder) : [],
    )
    const folders = [
      ...(appState.get('recentWorkspaces')?.slice(0, 1) ?? []),
      ...own,
      ...clusterRuns.open().map(({ workspace }) => workspace),
    ]
    return [...new Set(folders)].filter((folder) => this.#clusters.isSet(folder))
  }

  async #repeat(everyMs: number, begin: () => Promise<void>[]): Promise<void> {
    const { signal } = this.#stopping
    while (!signal.aborted) {
      const { cluster, workspaces } = settingsOrDefaults()
      const isUsed =
        cluster !== undefined ||
        Object.values(workspaces).some((one) => one.cluster) ||
        this.#store.clusterRuns.open().length > 0
      const began = performance.now()
      const results = isUsed
        ? await Promise.try(begin).then(
            (all) => Promise.allSettled(all),
            () => [],
          )
        : []
      const hasFailed = results.some(({ status }) => status === 'rejected')
      const rest = !isUsed || hasFailed ? UNSET_MS : Math.max(everyMs, REST_TIMES * (performance.now() - began))
      await sleep(Math.min(rest, 20 * everyMs), undefined, { signal }).catch(() => undefined)
    }
  }
}
