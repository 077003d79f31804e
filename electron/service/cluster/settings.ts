import type { ClusterSettings } from '#shared/cluster.ts'
import { Refusal } from '#shared/errors.ts'
import { reveal, spelledOutIn } from '../../connectors/revealing.ts'
import type { Cluster } from '../../engine/cluster/cluster.ts'
import { clusterOf, readSettings } from '../../workspace/settings.ts'

export function neededCluster(workspace: string): ClusterSettings {
  const settings = clusterOf(readSettings(), workspace)
  if (!settings) throw new Refusal('No cluster is set for this workspace. Add one in Settings › Cluster.')
  return settings
}

/** Only this loads Temporal's client. */
export async function openCluster(settings: ClusterSettings): Promise<Cluster> {
  const { value } = await reveal(settings, spelledOutIn(settings))
  const { Cluster } = await import('../../engine/cluster/cluster.ts')
  return Cluster.open(value)
}
