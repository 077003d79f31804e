import { create } from 'zustand'
import { present } from '#shared/errors.ts'
import { frameAround, frameFor, positionOf } from '#shared/flow/canvas/frames.ts'
import {
  type Box,
  boundsOf,
  middleOf,
  minus,
  outermost,
  plus,
  shifted,
  snapped,
  withGroupsAround,
  withMembers,
} from '#shared/flow/canvas/model.ts'
import { moveToGroup } from '#shared/flow/edit/borders.ts'
import type { Edit } from '#shared/flow/edit/edits.ts'
import { frameOfNote } from '#shared/flow/edit/notes.ts'
import { settle } from '#shared/flow/edit/room.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { currentModel, currentScene, selectedIn } from '../../core/editor-model.ts'
import { useEditor } from '../../core/editor-store.ts'
import { align } from './geometry.ts'
import { boxOf, canBeLinked } from './operations.ts'
import { rearrange, relink } from './relink.ts'
import { fitView } from './viewport.ts'

// Where steps and notes stand.

/** `corners` are points of the canvas. What is in a group that moves goes with it, and keeps its own position. */
export function moveEdits(corners: ReadonlyMap<string, Point>): Edit[] {
  const model = currentModel()
  const { layout } = useEditor.getState()
  function move(list: string, index: number, { x, y }: Point): Edit {
    // Adding zero turns -0 into 0.
    return { type: 'set', path: [list, index, 'position'], value: { x: Math.round(x) + 0, y: Math.round(y) + 0 } }
  }
  return [
    ...outermost(model, corners.keys()).map((step) =>
      move('nodes', step.index, plus(positionOf(step, layout), minus(present(corners.get(step.key)), boxOf(step)))),
    ),
    ...model.notes.flatMap(({ key, index }) =>
      corners.has(key) ? move('notes', index, present(corners.get(key))) : [],
    ),
  ]
}

/** The frame that a step would go into if it were put down now. */
export const useDropTarget = create<{ group?: string }>(() => ({}))

export interface Drag {
  /** Of what is dragged, with all that is in it. */
  places: ReadonlyMap<string, Point>
  guides: Box[]
  /** The group that the step under the pointer is over, and that frame as it would be. */
  into?: { key: string; box: Box }
  /** The steps that would change their group. */
  crossing: string[]
}

export const NO_DRAG: Drag = { places: new Map(), guides: [], crossing: [] }

/** What is dragged lines up with the other steps, and finds its group, by the step that is held, or else its first. */
export function dragOf(
  moved: ReadonlyMap<string, Point>,
  shown: ReadonlyMap<string, Box>,
  held: string | undefined,
): Drag {
  const [model, scene] = [currentModel(), currentScene()]
  const steps = outermost(model, moved.keys())
  const lead = steps.find(({ key }) => key === held) ?? steps[0]
  if (!lead) return { ...NO_DRAG, places: moved }
  const all = withMembers(
    model,
    steps.map(({ key }) => key),
  )
  const around = withGroupsAround(model, lead.parent)
  const others: Box[] = []
  for (const [key, box] of shown) if (!all.has(key) && !around.includes(key)) others.push(box)
  const box = { ...boxOf(lead), ...moved.get(lead.key) }
  const { by: pull, guides } = align(box, others)
  const by = plus(minus(box, boxOf(lead)), pull)
  const places = new Map(Array.from(moved, ([key, place]) => [key, plus(place, pull)]))
  for (const key of all) places.set(key, plus(present(scene.boxes.get(key)), by))
  for (const note of model.notes)
    if (all.has(frameOfNote(model, scene, note) ?? '')) places.set(note.key, plus(note.position, by))

  const group = frameFor(model, scene, lead, shifted(box, pull), all)
  const crossing =
    group === lead.parent ? NO_DRAG.crossing : steps.flatMap(({ key, parent }) => (parent === group ? [] : key))
  if (group === undefined) return { places, guides, crossing }
  const frame = present(scene.boxes.get(group))
  const stretched = boundsOf([frame, frameAround([shifted(box, pull)])])
  return { places, guides, crossing, into: { key: group, box: { ...stretched, port: middleOf(frame) - stretched.y } } }
}

export function putDown({ places, into, crossing }: Drag): void {
  if (crossing.length > 0 && !canBeLinked(...crossing)) return
  rearrange((draft) => {
    draft.apply(moveEdits(places))
    if (crossing.length === 0) return
    moveToGroup(draft, crossing, into?.key)
    settle(draft, crossing, true)
  })
}

export function nudgeSelection(by: Point): void {
  const { steps, notes } = selectedIn()
  relink(moveEdits(new Map([...steps, ...notes].map((part) => [part.key, snapped(plus(boxOf(part), by))]))), 'nudge')
}

/** Lays out the selected steps or the inside of the selected group, and otherwise all. */
export async function tidy(): Promise<void> {
  const { tidied } = await import('#shared/flow/canvas/layout.ts')
  const model = currentModel()
  const chosen = selectedIn().steps
  const steps = chosen.length > 1 || chosen[0]?.isGroup ? chosen : model.steps
  rearrange((draft) => {
    const positions = tidied(
      model,
      draft.layout,
      steps.map(({ key }) => key),
    )
    draft.apply(
      model.steps.flatMap(({ key, index }): Edit[] => {
        const position = positions.get(key)
        return position
          ? [{ type: 'set', path: ['nodes', index, 'position'], value: { x: position.x + 0, y: position.y + 0 } }]
          : []
      }),
    )
  })
  if (steps === model.steps) requestAnimationFrame(fitView)
}
