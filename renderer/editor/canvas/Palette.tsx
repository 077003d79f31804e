import { Pin, PinOff, Plus } from 'lucide-react'
import { type FocusEvent, type PointerEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { createPortal } from 'react-dom'
import { create } from 'zustand'
import { frameAt } from '#shared/flow/canvas/frames.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { STEP_GROUPS } from '#shared/steps/definition.ts'
import { STEP_TYPES, stepDefinitions } from '#shared/steps/registry.ts'
import { TRIGGER_KINDS, type TriggerKind, triggerDefinitions } from '#shared/triggers/registry.ts'
import { commandProps } from '../../core/commands.ts'
import { currentModel, currentScene } from '../../core/editor-model.ts'
import { isEditable, useEditor } from '../../core/editor-store.ts'
import { usePreferences } from '../../core/preferences.ts'
import { addOwnTrigger } from '../../triggers/own-triggers.tsx'
import { TriggerTile } from '../../triggers/TriggerTile.tsx'
import { Button, IconButton } from '../../ui/Button.tsx'
import { StepTile } from '../../ui/StepTile.tsx'
import { Tip } from '../../ui/Tip.tsx'
import { addStep } from './adding.ts'
import { useDropTarget } from './arranging.ts'
import { slotAtSelection } from './commands.ts'
import { canvasPointAt, focusCanvas } from './viewport.ts'
import './palette.css'

const DRAG_FROM_PIXELS = 5

const usePalette = create(() => ({ isOpen: false }))

function leave(): void {
  usePalette.setState({ isOpen: false })
  focusCanvas()
}

export function togglePalette(): void {
  if (usePalette.getState().isOpen || usePreferences.getState().isPalettePinned) {
    usePreferences.setState({ isPalettePinned: false })
    leave()
  } else usePalette.setState({ isOpen: true })
}

interface DraggableProps {
  label: string
  description: string
  tile: ReactNode
  entersGroups?: boolean
  /** With the point of the canvas where it was dropped, unless it was clicked. */
  onAdd(at?: Point): unknown
}

function Draggable({ label, description, tile, entersGroups, onAdd }: DraggableProps): ReactNode {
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
    const at = entersGroups ? canvasPointAt({ x, y }) : undefined
    useDropTarget.setState({ group: at && frameAt(currentModel(), currentScene(), at) })
  }

  function endDrag(): void {
    setGhost(undefined)
    useDropTarget.setState({ group: undefined })
  }

  function onPointerUp({ clientX: x, clientY: y }: PointerEvent): void {
    const dropped = press.current?.hasMoved && canvasPointAt({ x, y })
    endDrag()
    if (dropped) onAdd(dropped)
  }

  return (
    <>
      <Tip text={description} side="right">
        <button
          type="button"
          className="palette-step"
          data-dragged={ghost && true}
          onPointerDown={onPointerDown}
          onPointerMove={onPointerMove}
          onPointerUp={onPointerUp}
          onLostPointerCapture={endDrag}
          // The end of a drag is a click too. One from the keyboard has no count.
          onClick={({ detail }) => (detail === 0 || !press.current?.hasMoved) && onAdd()}
        >
          {tile}
          <span className="one-line">{label}</span>
        </button>
      </Tip>
      {ghost &&
        createPortal(
          <div className="palette-step ghost" style={{ left: ghost.x, top: ghost.y }}>
            {tile}
            {label}
          </div>,
          document.body,
        )}
    </>
  )
}

function PaletteTrigger({ kind }: { kind: TriggerKind }): ReactNode {
  function add(): Promise<void> {
    leave()
    return addOwnTrigger(kind)
  }
  return (
    <Draggable
      label={triggerDefinitions[kind].label}
      description="Adds a worker, which starts the workflow by itself."
      tile={<TriggerTile kind={kind} />}
      onAdd={add}
    />
  )
}

const takeFocus = (element: HTMLElement | null): void => element?.focus()

function Steps({ isPinned }: { isPinned: boolean }): ReactNode {
  const groups = Map.groupBy(STEP_TYPES, (type) => stepDefinitions[type].group)
  const pinLabel = isPinned ? 'Unpin the steps' : 'Pin the steps'

  function onBlur({ currentTarget, relatedTarget }: FocusEvent): void {
    // The window loses the focus too, when the person looks something up elsewhere.
    if (!currentTarget.contains(relatedTarget) && document.hasFocus()) usePalette.setState({ isOpen: false })
  }

  return (
    <section
      ref={isPinned ? undefined : takeFocus}
      className={isPinned ? 'palette' : 'palette floating'}
      aria-label="Steps"
      tabIndex={-1}
      onBlur={onBlur}
      onKeyDown={({ key }) => key === 'Escape' && leave()}
    >
      <header className="row">
        <h2 className="grow">Steps</h2>
        <IconButton
          icon={isPinned ? PinOff : Pin}
          label={pinLabel}
          onClick={() => {
            usePreferences.setState({ isPalettePinned: !isPinned })
            leave()
          }}
        />
      </header>
      <div className="palette-list">
        <fieldset aria-label="Steps to add" disabled={!useEditor(isEditable)}>
          <div>
            <h3 className="eyebrow">Started by</h3>
            {TRIGGER_KINDS.map((kind) => (
              <PaletteTrigger key={kind} kind={kind} />
            ))}
          </div>
          {STEP_GROUPS.filter((group) => groups.has(group)).map((group) => (
            <div key={group}>
              <h3 className="eyebrow">{group}</h3>
              {groups.get(group)?.map((type) => (
                <Draggable
                  key={type}
                  label={stepDefinitions[type].label}
                  description={stepDefinitions[type].description}
                  tile={<StepTile definition={stepDefinitions[type]} />}
                  entersGroups
                  onAdd={(at) => addStep(type, at ? { at } : slotAtSelection())}
                />
              ))}
            </div>
          ))}
        </fieldset>
      </div>
    </section>
  )
}

/** It opens over the canvas until a step is added, or stands beside it while it is pinned. */
export function Palette(): ReactNode {
  const isPinned = usePreferences((preferences) => preferences.isPalettePinned)
  const isOpen = usePalette((palette) => palette.isOpen)
  useEffect(() => () => usePalette.setState({ isOpen: false }), [])
  if (isPinned || isOpen) return <Steps isPinned={isPinned} />
  const { label, keys, onClick } = commandProps('editor.palette')
  return (
    <Tip text={label} keys={keys} side="right">
      <Button className="palette-opener" icon={Plus} onClick={onClick}>
        Steps
      </Button>
    </Tip>
  )
}
