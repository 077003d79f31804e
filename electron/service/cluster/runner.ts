import { hostname } from 'node:os'
import { type Runner, type RunnerOptions, startRunner } from '../../engine/cluster/runner.ts'
import { refuseIfMissing } from '../../workspace/paths.ts'
import { Front } from './front.ts'
import { neededCluster, openCluster } from './settings.ts'
import { workspaceCopy } from './workspace-copy.ts'

export { setUpWorkerPackage } from '../../engine/cluster/worker-package.ts'

/** Serves a workspace's queue. It does not open the user's own database. */
export async function serveQueue(
  workspace: string,
  {
    name = `${hostname()}:${process.pid}`,
    ...options
  }: Pick<RunnerOptions, 'slots' | 'graceMs' | 'say'> & { name?: string },
): Promise<Runner & { front: Front }> {
  refuseIfMissing(workspace)
  const settings = neededCluster(workspace)
  const cluster = await openCluster(settings)
  const front = new Front(cluster, workspace, name)
  const runner = await startRunner(cluster, {
    ...options,
    name,
    workspace: workspaceCopy(workspace),
    watch: (...given) => front.watch(...given),
  })
  return { ...runner, front, leave: () => runner.leave().finally(() => front.close().finally(() => cluster.close())) }
}
