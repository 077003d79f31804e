import {
  type Box,
  CARD,
  type CanvasLink,
  COLUMN,
  clearOf,
  GATEWAY,
  NOTE,
  noteKey,
  snapped,
} from '#shared/flow/canvas/model.ts'
import type { Edit } from '#shared/flow/edit/edits.ts'
import { linkThrough, onwardFrom } from '#shared/flow/edit/insertion.ts'
import { changeNotes } from '#shared/flow/edit/notes.ts'
import { unusedName } from '#shared/flow/file/name.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { type StepType, stepDefinitions } from '#shared/steps/registry.ts'
import { markStepAsNew } from '../../controls/new-step.ts'
import { currentData, currentModel, selectedIn } from '../../core/editor-model.ts'
import { edit, select } from '../../core/editor-store.ts'
import { clearFieldDrafts } from '../../core/field-drafts.ts'
import { useSelectedRun } from '../../core/selected-run.ts'
import { moveEdits } from './arranging.ts'
import { writeInNote } from './NoteCard.tsx'
import { boxOf, canBeLinked } from './operations.ts'
import { relink } from './relink.ts'
import { bringIntoView, centreOfView, focusCanvas } from './viewport.ts'

/** Where a new step goes. With no place it goes beside the selected step, or else in the middle of the view. */
export interface Slot {
  /** A point of the canvas: its centre, or the end of its link. */
  at?: Point
  /** The steps to link it to. */
  from?: string
  to?: string
  /** The key of a link to put it in. */
  into?: string
}

type Size = Pick<Box, 'width' | 'height'>

const GAP = COLUMN - CARD.width

export function takenBoxes(): Box[] {
  const { steps, notes } = currentModel()
  return [...steps, ...notes].map((part) => boxOf(part))
}

function boxAt(key: string | undefined): Box | undefined {
  const step = currentModel().byKey.get(key ?? '')
  return step && boxOf(step)
}

const around = ({ x, y }: Point, size: Size): Box => ({
  ...snapped({ x: x - size.width / 2, y: y - size.height / 2 }),
  ...size,
})

const beside = (box: Box, size: Size): Box => ({
  x: box.x + COLUMN,
  y: box.y + (box.height - size.height) / 2,
  ...size,
})

function placeFor({ at, from, to }: Slot, size: Size): Point {
  if (at) return around({ x: at.x + (from ? size.width / 2 : to ? -size.width / 2 : 0), y: at.y }, size)
  const neighbour = boxAt(from ?? selectedIn().steps[0]?.key)
  const cards = currentModel().steps.map((step) => boxOf(step))
  return neighbour ? clearOf(beside(neighbour, size), cards) : clearOf(around(centreOfView(), size), takenBoxes())
}

/** Between the ends of a link. What follows moves right if there is no room. */
function placeIn({ from, to }: CanvasLink, size: Size): { position: Point; moves: Edit[] } {
  const model = currentModel()
  const [source, target] = [boxAt(from), boxAt(to)]
  if (!source || !target || target.x <= source.x) return { position: placeFor({ from }, size), moves: [] }
  const x = source.x + Math.max(COLUMN, Math.round((target.x - source.x) / 2 / GAP) * GAP)
  const push = Math.max(0, x + COLUMN - target.x)
  const onward = onwardFrom(model, to)
  const places = model.steps.map((step) => ({ key: step.key, ...boxOf(step) }))
  const pushed = places.filter((box) => push > 0 && onward.has(box.key) && box.x >= target.x)
  for (const box of pushed) box.x += push
  return {
    position: clearOf({ ...beside(target, size), x }, places),
    moves: moveEdits(new Map(pushed.map((box) => [box.key, box]))),
  }
}

export function addStep(type: StepType, slot: Slot = {}): void {
  if (!canBeLinked(slot.from, slot.to)) return
  const { idPrefix, gateway } = stepDefinitions[type]
  const size = gateway ? GATEWAY : CARD
  const { links, byKey } = currentModel()
  const id = unusedName(idPrefix, new Set(byKey.keys()), '_')
  const link = links.find(({ key }) => key === slot.into)
  const { position, moves } = link ? placeIn(link, size) : { position: placeFor(slot, size), moves: [] }
  const edits: Edit[] = [...moves, { type: 'add', list: 'nodes', entry: { id, type, position: snapped(position) } }]
  if (link) edits.push(...linkThrough(link, id, gateway !== undefined))
  if (slot.from) edits.push({ type: 'add', list: 'edges', entry: { from: slot.from, to: id } })
  if (slot.to) edits.push({ type: 'add', list: 'edges', entry: { from: id, to: slot.to } })
  if (!relink(edits)) return
  clearFieldDrafts(id)
  select({ steps: [id] })
  markStepAsNew()
  useSelectedRun.setState({ inspects: 'settings' })
  focusCanvas()
  if (!slot.at) bringIntoView(id)
}

export function addNote(at?: Point): void {
  const position = snapped(at ? around(at, NOTE) : clearOf(around(centreOfView(), NOTE), takenBoxes()))
  if (!edit([changeNotes(currentData(), (notes) => [...notes, { text: '', position }])])) return
  const key = noteKey(currentModel().notes.at(-1)?.index ?? 0)
  select({ notes: [key] })
  writeInNote(key)
  bringIntoView(key)
}
