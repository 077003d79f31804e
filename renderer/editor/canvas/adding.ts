import { present } from '#shared/errors.ts'
import { EMPTY_FRAME, frameAt, INSET, isFrame } from '#shared/flow/canvas/frames.ts'
import {
  type Box,
  boundsOf,
  CARD,
  type CanvasLink,
  COLUMN,
  clearOf,
  GATEWAY,
  membersOf,
  minus,
  NOTE,
  noteKey,
  plus,
  snapped,
} from '#shared/flow/canvas/model.ts'
import type { Edit } from '#shared/flow/edit/edits.ts'
import { linkThrough, onwardFrom } from '#shared/flow/edit/insertion.ts'
import { changeNotes } from '#shared/flow/edit/notes.ts'
import { NEW_GROUP } from '#shared/flow/edit/repeating.ts'
import { freePlace, nextTo } from '#shared/flow/edit/room.ts'
import { unusedName } from '#shared/flow/file/name.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { type StepType, stepDefinitions } from '#shared/steps/registry.ts'
import type { JsonObject } from '#shared/value.ts'
import { markStepAsNew } from '../../controls/new-step.ts'
import { currentData, currentModel, currentScene, selectedIn } from '../../core/editor-model.ts'
import { edit, select } from '../../core/editor-store.ts'
import { clearFieldDrafts } from '../../core/field-drafts.ts'
import { useSelectedRun } from '../../core/selected-run.ts'
import { moveEdits } from './arranging.ts'
import { offerGroup } from './GroupOffer.tsx'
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
  /** The key of a group to put it in. */
  group?: string
}

type Size = Omit<Box, 'x' | 'y'>

const GAP = COLUMN - CARD.width

function boxesIn(group: string | undefined): Box[] {
  return membersOf(currentModel(), group).map(boxOf)
}

/** What stands in a group, or outside all. */
export function takenBoxes(group?: string): Box[] {
  return [...boxesIn(group), ...(group === undefined ? currentModel().notes.map(boxOf) : [])]
}

function boxAt(key: string | undefined): Box | undefined {
  const step = currentModel().byKey.get(key ?? '')
  return step && boxOf(step)
}

const around = ({ x, y }: Point, size: Size): Box => ({
  ...snapped({ x: x - size.width / 2, y: y - size.height / 2 }),
  ...size,
})

const after = (box: Box, size: Size): Box => nextTo(box, { x: 0, y: 0, ...size }, 'after')

/** A step that is to be linked goes into the group of the other, wherever it is put. */
function groupFor({ at, from, to, group }: Slot, link: CanvasLink | undefined): string | undefined {
  const model = currentModel()
  const other = link?.from ?? from ?? to
  if (other !== undefined) return model.byKey.get(other)?.parent
  if (group !== undefined || at) return group ?? frameAt(model, currentScene(), present(at))
  const [selected] = selectedIn().steps
  return selected && isFrame(selected) && !model.members.has(selected.key) ? selected.key : selected?.parent
}

function placeFor({ at, from, to }: Slot, size: Size, group: string | undefined): Point {
  const taken = boxesIn(group)
  if (group !== undefined && taken.length === 0) return plus(present(currentScene().origins.get(group)), INSET)
  if (at) {
    const box = around({ x: at.x + (from ? size.width / 2 : to ? -size.width / 2 : 0), y: at.y }, size)
    // A frame fits closely, so what is dropped on it mostly lands on a member.
    return group === undefined ? box : freePlace(box, taken)
  }
  const neighbour = currentModel().byKey.get(from ?? selectedIn().steps[0]?.key ?? '')
  if (neighbour && neighbour.parent === group) return clearOf(after(boxOf(neighbour), size), taken)
  return clearOf(
    group === undefined ? around(centreOfView(), size) : { ...boundsOf(taken), ...size },
    takenBoxes(group),
  )
}

/** Between the ends of a link. What follows moves right if there is no room. */
function placeIn({ from, to }: CanvasLink, size: Size, group: string | undefined): { position: Point; moves: Edit[] } {
  const model = currentModel()
  const [source, target] = [boxAt(from), boxAt(to)]
  if (!source || !target || target.x <= source.x) return { position: placeFor({ from }, size, group), moves: [] }
  const least = after(source, size).x
  const x = Math.max(least, least - COLUMN + Math.round((target.x - least + COLUMN) / 2 / GAP) * GAP)
  const push = Math.max(0, x + Math.max(size.width + GAP, COLUMN) - target.x)
  const onward = onwardFrom(model, to)
  const places = membersOf(model, group).map((step) => ({ key: step.key, ...boxOf(step) }))
  const pushed = places.filter((box) => push > 0 && onward.has(box.key) && box.x >= target.x)
  for (const box of pushed) box.x += push
  return {
    position: clearOf({ ...after(target, size), x }, places),
    moves: moveEdits(new Map(pushed.map((box) => [box.key, box]))),
  }
}

export function addStep(type: StepType, slot: Slot = {}, given: JsonObject = {}): void {
  if (!canBeLinked(slot.from, slot.to)) return
  const { idPrefix, gateway, hasMembers } = stepDefinitions[type]
  const before = currentModel()
  const id = unusedName(idPrefix, new Set(before.byKey.keys()), '_')
  const link = before.links.find(({ key }) => key === slot.into)
  const parent = groupFor(slot, link)
  if (!canBeLinked(parent)) return
  const size = hasMembers ? EMPTY_FRAME : gateway ? GATEWAY : CARD
  const { position: corner, moves } = link
    ? placeIn(link, size, parent)
    : { position: placeFor(slot, size, parent), moves: [] }
  const position = snapped(minus(corner, present(currentScene().origins.get(parent))))
  const entry = { id, type, ...(parent && { parent }), ...(hasMembers && NEW_GROUP), ...given, position }
  const edits: Edit[] = [...moves, { type: 'add', list: 'nodes', entry }]
  if (link) edits.push(...linkThrough(link, id, gateway !== undefined))
  if (slot.from) edits.push({ type: 'add', list: 'edges', entry: { from: slot.from, to: id } })
  if (slot.to) edits.push({ type: 'add', list: 'edges', entry: { from: id, to: slot.to } })
  if (!relink(edits)) return
  clearFieldDrafts(id)
  select({ steps: [id] })
  markStepAsNew()
  useSelectedRun.setState({ inspects: 'settings' })
  focusCanvas()
  if (!slot.at || parent !== undefined) bringIntoView(id)
  offerGroup(before)
}

export function addNote(at?: Point): void {
  const position = snapped(at ? around(at, NOTE) : clearOf(around(centreOfView(), NOTE), takenBoxes()))
  if (!edit([changeNotes(currentData(), (notes) => [...notes, { text: '', position }])])) return
  const key = noteKey(currentModel().notes.at(-1)?.index ?? 0)
  select({ notes: [key] })
  writeInNote(key)
  bringIntoView(key)
}
