import { Handle, type NodeProps, Position } from '@xyflow/react'
import { CircleAlert, Pin, PowerOff, Repeat, RotateCw, SkipForward, TriangleAlert } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { isSwitchedOff } from '#shared/flow/edit/switching.ts'
import { usePins } from '../../core/pins.ts'
import { useSelectedRun } from '../../core/selected-run.ts'
import { StatusGlyph } from '../../ui/StatusGlyph.tsx'
import { StepTile } from '../../ui/StepTile.tsx'
import type { StepNode } from './elements.ts'

const BADGES = [
  { key: 'for_each', label: 'For each', Icon: Repeat },
  { key: 'retry', label: 'Tries again', Icon: RotateCw },
  { key: 'skip_if', label: 'May be skipped', Icon: SkipForward },
]

const SWITCHED_OFF = { key: 'skip_if', label: 'Switched off', Icon: PowerOff }
const PINNED = { key: 'pin', label: 'Pinned', Icon: Pin }

const Face = memo(function Face({ step, severity }: StepNode['data']): ReactNode {
  const mark = useSelectedRun(({ marks }) => marks.steps.get(step.key))
  const isGateway = step.definition?.gateway !== undefined
  const isOff = isSwitchedOff(step.entry.skip_if)
  const badges = BADGES.filter(({ key }) => step.entry[key]).map((badge) =>
    isOff && badge.key === 'skip_if' ? SWITCHED_OFF : badge,
  )
  if (usePins(({ placed }) => placed.has(step.key))) badges.push(PINNED)
  const Problem = severity === 'error' ? CircleAlert : TriangleAlert
  return (
    <div
      className={isGateway ? 'card gateway' : 'card'}
      data-status={mark?.status}
      data-off={isOff || undefined}
      data-failed-items={mark?.hasFailedItems || undefined}
    >
      <Handle type="target" position={Position.Left} />
      <StepTile definition={step.definition} />
      <div className="card-lines">
        <div className="card-title one-line">{step.title}</div>
        {!isGateway && <div className="card-line one-line">{step.summary}</div>}
        {mark?.line && (!isGateway || mark.status === 'failed') && (
          <div className="card-line card-mark one-line figures" title={mark.line}>
            {mark.line}
          </div>
        )}
      </div>
      {mark && mark.status !== 'pending' && <StatusGlyph status={mark.status} />}
      {(badges.length > 0 || severity) && (
        <div className="card-badges">
          {badges.map(({ key, label, Icon }) => (
            <span key={key} role="img" aria-label={label} title={label}>
              <Icon />
            </span>
          ))}
          {severity && (
            <span className={`is-${severity}`} role="img" aria-label="Has a problem" title="Has a problem">
              <Problem />
            </span>
          )}
        </div>
      )}
      <Handle type="source" position={Position.Right} />
    </div>
  )
})

/** React Flow draws this on every move, and the face stays as it is. */
export function StepCard({ data }: NodeProps<StepNode>): ReactNode {
  return <Face {...data} />
}
