import { type PointerEvent, type ReactNode, useRef, useState } from 'react'
import { createPortal } from 'react-dom'
import { frameAt } from '#shared/flow/canvas/frames.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { STEP_GROUPS } from '#shared/steps/definition.ts'
import { STEP_TYPES, type StepType, stepDefinitions } from '#shared/steps/registry.ts'
import { currentModel, currentScene } from '../../core/editor-model.ts'
import { isEditable, useEditor } from '../../core/editor-store.ts'
import { StepTile } from '../../ui/StepTile.tsx'
import { Tip } from '../../ui/Tip.tsx'
import { addStep } from './adding.ts'
import { useDropTarget } from './arranging.ts'
import { canvasPointAt } from './viewport.ts'

const DRAG_FROM_PIXELS = 5

function PaletteStep({ type }: { type: StepType }): ReactNode {
  const definition = stepDefinitions[type]
  const [ghost, setGhost] = useState<Point>()
  const press = useRef<Point & { hasMoved: boolean }>(undefined)

  function onPointerDown({ currentTarget, pointerId, button, clientX: x, clientY: y }: PointerEvent): void {
    if (button !== 0) return
    currentTarget.setPointerCapture(pointerId)
    press.current = { x, y, hasMoved: false }
  }

  function onPointerMove({ currentTarget, pointerId, clientX: x, clientY: y }: PointerEvent): void {
    if (!press.current || !currentTarget.hasPointerCapture(pointerId)) return
    press.current.hasMoved ||= Math.hypot(x - press.current.x, y - press.current.y) > DRAG_FROM_PIXELS
    if (!press.current.hasMoved) return
    setGhost({ x, y })
    const at = canvasPointAt({ x, y })
    useDropTarget.setState({ group: at && frameAt(currentModel(), currentScene(), at) })
  }

  function onLostPointerCapture(): void {
    setGhost(undefined)
    useDropTarget.setState({ group: undefined })
  }

  function onPointerUp({ clientX: x, clientY: y }: PointerEvent): void {
    const dropped = press.current?.hasMoved && canvasPointAt({ x, y })
    if (dropped) addStep(type, { at: dropped })
  }

  return (
    <>
      <Tip text={definition.description} side="right">
        <button
          type="button"
          className="palette-step"
          onPointerDown={onPointerDown}
          onPointerMove={onPointerMove}
          onPointerUp={onPointerUp}
          onLostPointerCapture={onLostPointerCapture}
          // The end of a drag is a click too. One from the keyboard has no count.
          onClick={({ detail }) => (detail === 0 || !press.current?.hasMoved) && addStep(type)}
        >
          <StepTile definition={definition} />
          <span className="one-line">{definition.label}</span>
        </button>
      </Tip>
      {ghost &&
        createPortal(
          <div className="palette-step ghost" style={{ left: ghost.x, top: ghost.y }}>
            <StepTile definition={definition} />
            {definition.label}
          </div>,
          document.body,
        )}
    </>
  )
}

export function Palette(): ReactNode {
  const groups = Map.groupBy(STEP_TYPES, (type) => stepDefinitions[type].group)
  return (
    <fieldset className="palette" aria-label="Steps to add" disabled={!useEditor(isEditable)}>
      {STEP_GROUPS.filter((group) => groups.has(group)).map((group) => (
        <div key={group}>
          <h2 className="eyebrow">{group}</h2>
          {groups.get(group)?.map((type) => (
            <PaletteStep key={type} type={type} />
          ))}
        </div>
      ))}
    </fieldset>
  )
}
