import type { CLUSTER_CALLS } from '#shared/api/cluster.ts'
import type { Handlers } from '#shared/api.ts'
import { clusterOf } from '../../workspace/settings.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'
import type { Clusters } from './clusters.ts'
import { neededCluster } from './settings.ts'

export function clusterCalls(clusters: Clusters): Handlers<keyof typeof CLUSTER_CALLS> {
  return {
    'cluster.queue': ({ workspace }) => clusterOf(settingsOrDefaults(), workspace)?.queue ?? null,
    'cluster.test': ({ workspace }) => clusters.test(neededCluster(workspace)),
    'cluster.connect': ({ workspace }) => clusters.check(workspace),
    'cluster.standing': ({ run }) => clusters.standing(run) ?? null,
  }
}
