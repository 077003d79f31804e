import { Pin, PinOff, Plus } from 'lucide-react'
import {
  type FocusEvent,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from 'react'
import { createPortal } from 'react-dom'
import { create } from 'zustand'
import { frameAt } from '#shared/flow/canvas/frames.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { commandProps } from '../../core/commands.ts'
import { currentModel, currentScene } from '../../core/editor-model.ts'
import { isEditable, useEditor } from '../../core/editor-store.ts'
import { usePreferences } from '../../core/preferences.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { type Findable, matching } from '../../ui/Finder.tsx'
import { SearchField } from '../../ui/SearchField.tsx'
import { Tip } from '../../ui/Tip.tsx'
import { addStep } from './adding.ts'
import { useDropTarget } from './arranging.ts'
import { slotAtSelection } from './commands.ts'
import { triggerEntries, typeEntries } from './finders.tsx'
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

interface Offer extends Findable {
  /** Adds a step at a point of the canvas. A worker has no place, and is chosen wherever it is dropped. */
  dropAt?(at: Point): void
}

function offers(): Offer[] {
  const steps = typeEntries((type) => addStep(type, slotAtSelection()))
  return [
    ...steps.map((step) => ({ ...step, dropAt: (at: Point) => addStep(step.key, { at }) })),
    ...triggerEntries().map((worker) => ({
      ...worker,
      choose(): void {
        leave()
        worker.choose()
      },
    })),
  ]
}

function Draggable({
  offer,
  isPointedAt,
  onPoint,
}: {
  offer: Offer
  isPointedAt: boolean
  onPoint(): void
}): ReactNode {
  const { label, detail, icon, choose, dropAt = choose } = offer
  const [ghost, setGhost] = useState<Point>()
  const press = useRef<Point & { hasMoved: boolean }>(undefined)

  function onPointerDown({ currentTarget, pointerId, button, clientX: x, clientY: y }: PointerEvent): void {
    if (button !== 0) return
    currentTarget.setPointerCapture(pointerId)
    press.current = { x, y, hasMoved: false }
  }

  function onPointerMove({ currentTarget, pointerId, clientX: x, clientY: y }: PointerEvent): void {
    // Not on entering, which a resting pointer does when a search moves the list under it.
    onPoint()
    if (!press.current || !currentTarget.hasPointerCapture(pointerId)) return
    press.current.hasMoved ||= Math.hypot(x - press.current.x, y - press.current.y) > DRAG_FROM_PIXELS
    if (!press.current.hasMoved) return
    setGhost({ x, y })
    const at = offer.dropAt ? canvasPointAt({ x, y }) : undefined
    useDropTarget.setState({ group: at && frameAt(currentModel(), currentScene(), at) })
  }

  function endDrag(): void {
    setGhost(undefined)
    useDropTarget.setState({ group: undefined })
  }

  function onPointerUp({ clientX: x, clientY: y }: PointerEvent): void {
    const dropped = press.current?.hasMoved && canvasPointAt({ x, y })
    endDrag()
    if (dropped) dropAt(dropped)
  }

  return (
    <>
      <button
        type="button"
        className="palette-step"
        data-pointed={isPointedAt || undefined}
        data-dragged={ghost && true}
        aria-description={detail}
        onFocus={onPoint}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onLostPointerCapture={endDrag}
        // The end of a drag is a click too. One from the keyboard has no count.
        onClick={({ detail }) => (detail === 0 || !press.current?.hasMoved) && choose()}
      >
        {icon}
        <span className="one-line">{label}</span>
      </button>
      {ghost &&
        createPortal(
          <div className="palette-step ghost" style={{ left: ghost.x, top: ghost.y }}>
            {icon}
            {label}
          </div>,
          document.body,
        )}
    </>
  )
}

const takeFocus = (element: HTMLElement | null): void => element?.querySelector('input')?.focus()

function Steps({ isPinned }: { isPinned: boolean }): ReactNode {
  const [typed, setTyped] = useState('')
  const [pointedAt, setPointedAt] = useState<string>()
  const canAdd = useEditor(isEditable)
  const found = matching(offers(), typed)
  const isSearch = typed.trim() !== ''
  const groups = Map.groupBy(found, ({ group }) => (isSearch ? 'Found' : group))
  const described = found.find(({ key }) => key === pointedAt) ?? (isSearch ? found[0] : undefined)
  const pinLabel = isPinned ? 'Unpin the steps' : 'Pin the steps'

  function search(words: string): void {
    setTyped(words)
    setPointedAt(undefined)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') leave()
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!move || !described || !isSearch || !(event.target instanceof HTMLInputElement)) return
    event.preventDefault()
    const place = (found.indexOf(described) + move + found.length) % found.length
    setPointedAt(found[place]?.key)
    event.currentTarget.querySelectorAll('.palette-step')[place]?.scrollIntoView({ block: 'nearest' })
  }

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
      onKeyDown={onKeyDown}
    >
      <header className="row">
        <h2>Steps</h2>
        <SearchField
          label="Search the steps"
          value={typed}
          onChange={search}
          onEnter={() => canAdd && isSearch && described?.choose()}
        />
        <IconButton
          icon={isPinned ? PinOff : Pin}
          label={pinLabel}
          onClick={() => {
            usePreferences.setState({ isPalettePinned: !isPinned })
            leave()
          }}
        />
      </header>
      <div className="palette-list" onPointerLeave={() => setPointedAt(undefined)}>
        <fieldset aria-label="Steps to add" disabled={!canAdd}>
          {[...groups].map(([group, members]) => (
            <div key={group}>
              <h3 className="eyebrow">{group}</h3>
              {members.map((offer) => (
                <Draggable
                  key={offer.key}
                  offer={offer}
                  isPointedAt={offer === described}
                  onPoint={() => setPointedAt(offer.key)}
                />
              ))}
            </div>
          ))}
        </fieldset>
      </div>
      <footer className="muted">
        {described?.detail ??
          (found.length > 0 ? 'Click a step to add it, or drag it onto the canvas.' : 'No step has those words.')}
      </footer>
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
