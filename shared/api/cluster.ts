import type { ClusterStanding, RunnerHealth } from '../cluster.ts'
import { gives, run, workspace } from './call.ts'

export const CLUSTER_CALLS = {
  /** Null for a workspace with no cluster. */
  'cluster.queue': gives<string | null>()({ workspace }),
  /** Connects afresh, and gives the runners that it finds. */
  'cluster.test': gives<RunnerHealth[]>()({ workspace }),
  /** Fails with the cause if a run could not be sent. */
  'cluster.connect': gives<void>()({ workspace }),
  'cluster.standing': gives<ClusterStanding | null>()({ run }),
}
