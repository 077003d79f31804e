import type { ReactNode } from 'react'
import { type ClusterStanding, clusterTag } from '#shared/cluster.ts'
import { useCall } from '../core/api.ts'
import { Notice } from '../ui/Notice.tsx'

function useStanding(run: string): ClusterStanding | undefined {
  return useCall('cluster.standing', { run }, 'runs').data ?? undefined
}

export function ClusterLabel({ run }: { run: string }): ReactNode {
  const standing = useStanding(run)
  const tag = standing && clusterTag(standing)
  return (
    tag && (
      <span className="run-label" title={tag.meaning}>
        {tag.label}
      </span>
    )
  )
}

/** Why it is not moving. */
export function ClusterNote({ run }: { run: string }): ReactNode {
  const note = useStanding(run)?.note
  return note && <Notice tone="warning">{note}</Notice>
}
