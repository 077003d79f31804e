import { present } from '#shared/errors.ts'
import { type Box, boundsOf, snapped } from '#shared/flow/canvas/model.ts'
import type { Edit } from '#shared/flow/edit/edits.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { own } from '#shared/value.ts'
import { currentModel, selectedIn } from '../../core/editor-model.ts'
import { edit } from '../../core/editor-store.ts'
import { align } from './geometry.ts'
import { boxOf } from './operations.ts'
import { fitView } from './viewport.ts'

// Where steps and notes stand.

export function moveEdits(places: ReadonlyMap<string, Point>): Edit[] {
  const { steps, notes } = currentModel()
  const moves = (list: string, parts: readonly { key: string; index: number }[]): Edit[] =>
    parts.flatMap(({ key, index }): Edit[] => {
      const place = places.get(key)
      if (!place) return []
      // Adding zero turns -0 into 0.
      const value = { x: Math.round(place.x) + 0, y: Math.round(place.y) + 0 }
      return [{ type: 'set', path: [list, index, 'position'], value }]
    })
  return [...moves('nodes', steps), ...moves('notes', notes)]
}

export interface Drag {
  places: ReadonlyMap<string, Point>
  guides: Box[]
}

export const NO_DRAG: Drag = { places: new Map(), guides: [] }

/** What is dragged lines up with the other steps by its first card. */
export function dragOf(places: ReadonlyMap<string, Point>, boxes: ReadonlyMap<string, Box>): Drag {
  const first = places.keys().find((key) => boxes.has(key))
  if (first === undefined) return { places, guides: [] }
  const others: Box[] = []
  for (const [key, box] of boxes) if (!places.has(key)) others.push(box)
  const { by, guides } = align({ ...present(boxes.get(first)), ...places.get(first) }, others)
  return { places: new Map(Array.from(places, ([key, { x, y }]) => [key, { x: x + by.x, y: y + by.y }])), guides }
}

export function nudgeSelection(by: Point): void {
  const { steps, notes } = selectedIn()
  const places = [...steps, ...notes].map((part): [string, Point] => {
    const { x, y } = boxOf(part)
    return [part.key, snapped({ x: x + by.x, y: y + by.y })]
  })
  edit(moveEdits(new Map(places)), 'nudge')
}

/** Lays out the selected steps, or all if fewer than two are. Their top left corner stays where it is. */
export async function tidy(): Promise<void> {
  const { layOut } = await import('#shared/flow/canvas/layout.ts')
  const model = currentModel()
  const chosen = selectedIn().steps
  const steps = chosen.length > 1 ? chosen : model.steps
  const keys = new Set(steps.map(({ key }) => key))
  const places = layOut({
    ...model,
    steps,
    links: model.links.filter(({ from, to }) => keys.has(from) && keys.has(to)),
  })
  const boxes = steps.map(({ key, width, height }) => ({ key, x: 0, y: 0, ...own(places, key), width, height }))
  const [now, laid] = [boundsOf(steps.map((step) => boxOf(step))), boundsOf(boxes)]
  const by = snapped({ x: now.x - laid.x, y: now.y - laid.y })
  edit(moveEdits(new Map(boxes.map(({ key, x, y }) => [key, { x: x + by.x, y: y + by.y }]))))
  if (steps === model.steps) requestAnimationFrame(fitView)
}
