import { isDeepStrictEqual } from 'node:util'
import { type TriggerSource, timesOf } from '#shared/triggers/file.ts'
import type { ClusterWorkers } from '../../engine/cluster/workers.ts'
import type { AppState, ClusterWorker } from '../../store/app-state.ts'
import type { TriggerId } from '../../store/triggers.ts'
import { triggerRuntimes } from '../../triggers/registry.ts'
import { loadTrigger, triggerNames } from '../../workspace/trigger-files.ts'

// A cluster's worker is never on in this machine's own table, so nothing here starts its runs.

/** As the cluster last had it. Undefined for one that is off. */
export function clusterWorker(appState: AppState, { workspace, name }: TriggerId): ClusterWorker | undefined {
  return appState.get('clusterWorkers')?.[workspace]?.find((worker) => worker.name === name)
}

export function workersForCluster(workspace: string): string[] {
  return triggerNames(workspace).filter((name) => loadTrigger(workspace, name).isOnCluster)
}

/** What a worker's place is a place in. One that is called has none. */
export function watchedBy(source: TriggerSource | undefined): string | undefined {
  if (!source || source.hook) return undefined
  return timesOf(source) ?? triggerRuntimes[source.kind].stateKey?.(source.config) ?? source.fingerprint
}

/** True if that is news. */
export async function copyWorkers(appState: AppState, workers: ClusterWorkers, workspace: string): Promise<boolean> {
  const found: ClusterWorker[] = []
  const fault = await workers.fault()
  for (const name of workersForCluster(workspace)) {
    const order = await workers.find(name)
    const progress = order && (await workers.progress(order))
    if (order) found.push({ name, misses: progress?.misses ?? [], notice: fault ?? progress?.notice ?? null })
  }
  const all = appState.get('clusterWorkers') ?? {}
  if (isDeepStrictEqual(all[workspace] ?? [], found)) return false
  appState.set('clusterWorkers', { ...all, [workspace]: found })
  return true
}
