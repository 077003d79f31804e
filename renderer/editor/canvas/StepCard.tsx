import { Handle, type NodeProps, Position, useViewportStore } from '@xyflow/react'
import {
  CircleAlert,
  Maximize2,
  Minimize2,
  Pin,
  PowerOff,
  Repeat,
  RotateCw,
  SkipForward,
  TriangleAlert,
} from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { isFrame } from '#shared/flow/canvas/frames.ts'
import { type CanvasStep, shownAs, withGroupsAround } from '#shared/flow/canvas/model.ts'
import { isSwitchedOff } from '#shared/flow/edit/switching.ts'
import { counted } from '#shared/wording.ts'
import { currentModel, modelIn } from '../../core/editor-model.ts'
import { useEditor } from '../../core/editor-store.ts'
import { usePins } from '../../core/pins.ts'
import { StatusGlyph } from '../../ui/StatusGlyph.tsx'
import { StepTile } from '../../ui/StepTile.tsx'
import type { StepNode } from './elements.ts'
import { toggleFold } from './grouping.ts'
import { READABLE_ZOOM } from './opening.ts'
import { useCanEdit, useMarks, useStill } from './still.ts'

const BADGES = [
  { key: 'for_each', label: 'For each', Icon: Repeat },
  { key: 'retry', label: 'Tries again', Icon: RotateCw },
  { key: 'skip_if', label: 'May be skipped', Icon: SkipForward },
]

const SWITCHED_OFF = { key: 'skip_if', label: 'Switched off', Icon: PowerOff }
const PINNED = { key: 'pin', label: 'Pinned', Icon: Pin }

/** It keeps its size on the screen however far off the canvas is. */
export function ProblemMark({ severity }: { severity: NonNullable<StepNode['data']['severity']> }): ReactNode {
  const scale = useViewportStore(({ transform }) => Math.max(1, READABLE_ZOOM / transform[2]))
  return (
    <span
      className={`problem-mark ${severity}`}
      style={{ scale }}
      role="img"
      aria-label="Has a problem"
      title="Has a problem"
    >
      {severity === 'error' ? <CircleAlert /> : <TriangleAlert />}
    </span>
  )
}

export function Badges({ step, severity }: Pick<StepNode['data'], 'step' | 'severity'>): ReactNode {
  const isOff = isSwitchedOff(step.entry.skip_if)
  // A frame says in words that it repeats.
  const badges = BADGES.filter(({ key }) => step.entry[key] && !(key === 'for_each' && isFrame(step))).map((badge) =>
    isOff && badge.key === 'skip_if' ? SWITCHED_OFF : badge,
  )
  const still = useStill()
  if (usePins(({ placed }) => !still && placed.has(step.key))) badges.push(PINNED)
  return (
    <>
      {badges.length > 0 && (
        <div className="card-badges">
          {badges.map(({ key, label, Icon }) => (
            <span key={key} role="img" aria-label={label} title={label}>
              <Icon />
            </span>
          ))}
        </div>
      )}
      {severity && <ProblemMark severity={severity} />}
    </>
  )
}

export function FoldButton({ step }: { step: CanvasStep }): ReactNode {
  const label = `${step.isFolded ? 'Unfold' : 'Fold'} ${step.title}`
  return (
    <button
      type="button"
      tabIndex={-1}
      className="frame-button nodrag"
      aria-label={label}
      title={label}
      disabled={!useCanEdit()}
      onClick={() => toggleFold([step])}
    >
      {step.isFolded ? <Maximize2 /> : <Minimize2 />}
    </button>
  )
}

const Face = memo(function Face({ step, severity, members }: StepNode['data']): ReactNode {
  const still = useStill()
  const mark = useMarks((marks) => marks.steps.get(step.key))
  // The members of a group that was skipped have no marks of their own.
  const isPassedOver = useMarks((marks) =>
    withGroupsAround(still?.model ?? currentModel(), step.parent).some(
      (group) => marks.steps.get(group)?.status === 'skipped',
    ),
  )
  // A search, a problem or a run may lead to a step that is folded away.
  const holdsSelection = useEditor(
    (editor) =>
      !still &&
      step.isFolded &&
      editor.selection.steps.some((key) => key !== step.key && shownAs(modelIn(editor), key) === step.key),
  )
  const isGateway = step.definition?.gateway !== undefined
  return (
    <div
      className={isGateway ? 'card gateway' : step.isGroup ? 'card stacked' : 'card'}
      data-problem={severity}
      data-holds-selection={holdsSelection || undefined}
      data-status={mark?.status ?? (isPassedOver ? 'skipped' : undefined)}
      data-off={isSwitchedOff(step.entry.skip_if) || undefined}
      data-failed-items={mark?.hasFailedItems || undefined}
    >
      <Handle type="target" position={Position.Left} />
      <StepTile definition={step.definition} />
      <div className="card-lines">
        <div className="card-title one-line">{step.title}</div>
        {!isGateway && (
          <div className="card-line one-line">{step.isGroup ? counted(members, 'step') : step.summary}</div>
        )}
        {mark?.line && (!isGateway || mark.status === 'failed') && (
          <div className="card-line card-mark one-line figures" title={mark.line}>
            {mark.line}
          </div>
        )}
      </div>
      {mark && mark.status !== 'pending' && <StatusGlyph status={mark.status} />}
      {step.isGroup && <FoldButton step={step} />}
      <Badges step={step} severity={severity} />
      <Handle type="source" position={Position.Right} />
    </div>
  )
})

/** React Flow draws this on every move, and the face stays as it is. */
export function StepCard({ data }: NodeProps<StepNode>): ReactNode {
  return <Face {...data} />
}
