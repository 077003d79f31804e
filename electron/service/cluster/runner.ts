import { type Runner, type RunnerOptions, startRunner } from '../../engine/cluster/runner.ts'
import { loadWorkerPackage } from '../../engine/cluster/worker-package.ts'
import { refuseIfMissing } from '../../workspace/paths.ts'
import { neededCluster, openCluster } from './settings.ts'
import { workspaceCopy } from './workspace-copy.ts'

/** Serves a workspace's queue. It does not open the user's own database. */
export async function serveQueue(workspace: string, options: Omit<RunnerOptions, 'workspace'>): Promise<Runner> {
  refuseIfMissing(workspace)
  const settings = neededCluster(workspace)
  loadWorkerPackage()
  const cluster = await openCluster(settings)
  const runner = await startRunner(cluster, { ...options, workspace: workspaceCopy(workspace) })
  return { ...runner, leave: () => runner.leave().finally(() => cluster.close()) }
}
