import type { KeyboardEvent } from 'react'
import { HEADING, shownSteps } from '#shared/flow/canvas/frames.ts'
import { type Box, type CanvasNote, type CanvasStep, GRID, shownAs } from '#shared/flow/canvas/model.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { currentModel, selectedIn } from '../../core/editor-model.ts'
import { select } from '../../core/editor-store.ts'
import { isInField } from '../../core/focused-field.ts'
import { nudgeSelection } from './arranging.ts'
import { nearestBox, nextBox } from './geometry.ts'
import { boxOf } from './operations.ts'
import { bringIntoView, centreOfView, focusCanvas } from './viewport.ts'

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
}

/** A frame is reached at its heading, which lies above its members. */
function gripOf(part: CanvasStep | CanvasNote): Box {
  const { x, y, width, height, port } = boxOf(part)
  return { x, y, width, height: port === undefined ? height : HEADING }
}

/** With nothing selected, it starts in the middle of the view. */
function selectNext(way: Point, adds: boolean): void {
  const model = currentModel()
  const { notes, byKey } = model
  const selected = selectedIn()
  const last = selected.steps.at(-1) ?? selected.notes.at(-1) ?? byKey.get(selected.links[0]?.from ?? '')
  const boxes = [...shownSteps(model), ...notes].map((part) => ({ key: part.key, ...gripOf(part) }))
  const next = last
    ? nextBox(boxes.find(({ key }) => key === shownAs(model, last.key)) ?? gripOf(last), way, boxes)
    : nearestBox(centreOfView(), boxes)
  if (!next) return
  const kept = adds ? [...selected.steps, ...selected.notes].map(({ key }) => key) : []
  const keys = [...kept.filter((key) => key !== next.key), next.key]
  select({ steps: keys.filter((key) => byKey.has(key)), notes: keys.filter((key) => !byKey.has(key)) })
  focusCanvas()
  bringIntoView(next.key)
}

/** React Flow hears these keys only on a card that has the focus. */
export function onCanvasKey(event: KeyboardEvent): void {
  if (isInField() || !event.currentTarget.contains(event.target as Node)) return
  const arrow = ARROWS[event.key]
  const stride = event.shiftKey ? 4 * GRID : GRID
  if (arrow && (event.ctrlKey || event.metaKey || selectedIn().count === 0)) selectNext(arrow, event.shiftKey)
  else if (arrow) nudgeSelection({ x: arrow.x * stride, y: arrow.y * stride })
  else if (event.key === 'Escape') select({})
  else return
  event.preventDefault()
  event.stopPropagation()
}
