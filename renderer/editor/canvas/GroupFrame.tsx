import { Handle, type NodeProps, Position } from '@xyflow/react'
import { Play, Plus } from 'lucide-react'
import { type MouseEvent, memo, type ReactNode } from 'react'
import { expressionPart } from '#shared/expr/labels.ts'
import { type CanvasStep, type Model, textOf } from '#shared/flow/canvas/model.ts'
import { INCOMING_LIST } from '#shared/flow/edit/each-row.ts'
import { isSwitchedOff } from '#shared/flow/edit/switching.ts'
import { commandProps } from '../../core/commands.ts'
import { select } from '../../core/editor-store.ts'
import { StatusGlyph } from '../../ui/StatusGlyph.tsx'
import { StepTile } from '../../ui/StepTile.tsx'
import { useDropTarget } from './arranging.ts'
import type { StepNode } from './elements.ts'
import { quickAdd } from './finders.tsx'
import { ItemPicker } from './ItemPicker.tsx'
import { Badges, FoldButton } from './StepCard.tsx'
import { useCanEdit, useMarks, useModel, useStill } from './still.ts'
import './frame.css'

function summaryOf({ entry: { for_each, rate } }: CanvasStep, { byKey }: Model): string {
  // The link into the frame says where the usual list comes from.
  const list = for_each === INCOMING_LIST ? '' : expressionPart(textOf(for_each), (id) => byKey.get(id)?.title).short
  return for_each ? [list, textOf(rate)].filter(Boolean).join(' · ') : 'Once'
}

function FirstMember({ group }: { group: string }): ReactNode {
  function add(event: MouseEvent): void {
    event.stopPropagation()
    quickAdd({ group }, { x: event.clientX, y: event.clientY })
  }
  return (
    <button type="button" tabIndex={-1} className="frame-empty nodrag" disabled={!useCanEdit()} onClick={add}>
      <Plus />
      Add a step, or drag one in
    </button>
  )
}

function TryButton({ group }: { group: string }): ReactNode {
  const { label, onClick } = commandProps('step.tryOne')
  function run(): void {
    select({ steps: [group] })
    onClick()
  }
  return (
    <button type="button" tabIndex={-1} className="frame-button nodrag" aria-label={label} title={label} onClick={run}>
      <Play />
    </button>
  )
}

const Face = memo(function Face({ step, severity, members, frame }: StepNode['data']): ReactNode {
  const mark = useMarks((marks) => marks.steps.get(step.key))
  const isTarget = useDropTarget(({ group }) => group === step.key)
  const still = useStill()
  const summary = useModel((model) => summaryOf(step, model))
  const handle = { top: frame?.port }
  return (
    <div
      className="frame"
      data-status={mark?.status}
      data-off={isSwitchedOff(step.entry.skip_if) || undefined}
      data-failed-items={mark?.hasFailedItems || undefined}
      data-target={isTarget || undefined}
    >
      <svg className="frame-rails" aria-hidden="true">
        <path d={frame?.rails} />
      </svg>
      <div className="frame-heading">
        <StepTile definition={step.definition} />
        <span className="card-title one-line">{step.title}</span>
        <span className="card-line grow one-line">{summary}</span>
        {mark?.line && (
          <span className="card-line card-mark one-line figures" title={mark.line}>
            {mark.line}
          </span>
        )}
        {mark && mark.status !== 'pending' && <StatusGlyph status={mark.status} />}
        {!still && step.entry.for_each && members > 0 && <TryButton group={step.key} />}
        {!still && <FoldButton step={step} />}
      </div>
      {!still && members === 0 && <FirstMember group={step.key} />}
      <ItemPicker group={step.key} isOnFrame />
      <Badges step={step} severity={severity} />
      <Handle type="target" position={Position.Left} style={handle} />
      <Handle type="source" position={Position.Right} style={handle} />
    </div>
  )
})

/** A group that is not folded. Its members are drawn over it, as steps of their own. */
export function GroupFrame({ data }: NodeProps<StepNode>): ReactNode {
  return <Face {...data} />
}
