import { isDeepStrictEqual } from 'node:util'
import type { ClusterWorkers } from '../../engine/cluster/workers.ts'
import type { AppState, ClusterWorker } from '../../store/app-state.ts'
import type { TriggerId } from '../../store/triggers.ts'
import { loadTrigger, triggerNames } from '../../workspace/trigger-files.ts'

// A cluster's worker is never on in this machine's own table, so nothing here starts its runs.

/** As the cluster last had it. Undefined for one that is off. */
export function clusterWorker(appState: AppState, { workspace, name }: TriggerId): ClusterWorker | undefined {
  return appState.get('clusterWorkers')?.[workspace]?.find((worker) => worker.name === name)
}

export function workersForCluster(workspace: string): string[] {
  return triggerNames(workspace).filter((name) => loadTrigger(workspace, name).isOnCluster)
}

/** True if that is news. */
export async function copyWorkers(appState: AppState, workers: ClusterWorkers, workspace: string): Promise<boolean> {
  const found: ClusterWorker[] = []
  for (const name of workersForCluster(workspace)) {
    const order = await workers.find(name)
    const progress = order && (await workers.progress(order))
    if (order) found.push({ name, misses: progress?.misses ?? [], notice: progress?.notice ?? null })
  }
  const all = appState.get('clusterWorkers') ?? {}
  if (isDeepStrictEqual(all[workspace] ?? [], found)) return false
  appState.set('clusterWorkers', { ...all, [workspace]: found })
  return true
}
