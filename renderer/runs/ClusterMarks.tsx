import type { ReactNode } from 'react'
import { type ClusterStanding, clusterTag } from '#shared/cluster.ts'
import { useCall } from '../core/api.ts'
import { Notice } from '../ui/Notice.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'

function useStanding(run: string): ClusterStanding | undefined {
  return useCall('cluster.standing', { run }, 'runs').data ?? undefined
}

/** `children` is the run's own status. It gives way while no runner has a run that is to be running. */
export function ClusterStatus({
  run,
  isRunning,
  children,
}: {
  run: string
  isRunning: boolean
  children: ReactNode
}): ReactNode {
  const standing = useStanding(run)
  const tag = standing && clusterTag(standing)
  const isHeld = isRunning && (standing?.phase === 'queued' || standing?.phase === 'unsent')
  return (
    <>
      {isHeld ? (
        <>
          <StatusGlyph status="pending" />
          <strong role="status">{tag?.label}</strong>
        </>
      ) : (
        children
      )}
      {tag && (
        <span className="run-label" title={tag.meaning}>
          {isHeld ? 'Cluster' : tag.label}
        </span>
      )}
    </>
  )
}

/** Why it is not moving. */
export function ClusterNote({ run }: { run: string }): ReactNode {
  const note = useStanding(run)?.note
  return note && <Notice tone="warning">{note}</Notice>
}
