import type { Point } from '../../schema/schemas.ts'
import { own } from '../../value.ts'
import {
  type Box,
  boundsOf,
  CARD,
  type CanvasStep,
  GRID,
  type Model,
  membersOf,
  middleOf,
  overlaps,
  plus,
  shifted,
  shownAs,
  withGroupsAround,
} from './model.ts'

// Where everything is drawn. A group has no size of its own: its frame fits around its members.

/** Positions for the steps that have none in the file. */
export type Layout = Record<string, Point>

/** The height of the bar at the top of a frame. */
export const HEADING = 36
const PADDING = { side: 24, above: 72, below: 36 }
/** A loop link runs around the cards, and has its pill under them. */
const LOOP_ROOM = { side: 20, below: 32 }
/** Where the first member of a group stands, so that the frame's corner is the group's position. */
export const INSET: Point = { x: PADDING.side, y: PADDING.above }

export function positionOf({ key, position }: CanvasStep, layout: Layout): Point {
  return position ?? own(layout, key) ?? { x: 0, y: 0 }
}

const looping = new WeakMap<Model, Set<string | undefined>>()

function hasLoop(model: Model, group: string): boolean {
  const groups =
    looping.get(model) ??
    new Set(model.links.flatMap(({ from, entry }) => (entry.loop ? [model.byKey.get(from)?.parent] : [])))
  looping.set(model, groups)
  return groups.has(group)
}

/** Its links meet it level with those of its members. */
export function frameAround(members: readonly Box[], room = { side: 0, below: 0 }): Box {
  const { x, y, width, height } = boundsOf(members)
  const middles = boundsOf(members.map((box) => ({ x, y: middleOf(box), width, height: 0 })))
  const side = PADDING.side + room.side
  return {
    x: x - side,
    y: y - PADDING.above,
    width: Math.max(width, CARD.width) + 2 * side,
    height: height + PADDING.above + PADDING.below + room.below,
    port: PADDING.above + Math.round((middleOf(middles) - y) / GRID) * GRID,
  }
}

export const EMPTY_FRAME: Omit<Box, 'x' | 'y'> = {
  width: CARD.width + 2 * PADDING.side,
  height: CARD.height + PADDING.above + PADDING.below,
  port: PADDING.above + CARD.height / 2,
}

/** A step's box as counted from its position, given the boxes of its members. */
export function shapeOf(model: Model, step: CanvasStep, members: readonly Box[]): Box {
  const { key, width, height, isGroup, isFolded } = step
  if (!isGroup) return { x: 0, y: 0, width, height }
  const frame = frameAround(
    members.length > 0 ? members : [{ ...INSET, ...CARD }],
    hasLoop(model, key) ? LOOP_ROOM : undefined,
  )
  // The link into it stays as it was.
  return isFolded ? { x: frame.x, y: middleOf(frame) - height / 2, width, height } : frame
}

export interface Scene {
  /** Of every step, on the canvas as a whole. */
  boxes: ReadonlyMap<string, Box>
  /** The point that each group's members count their positions from, and under undefined that of all others. */
  origins: ReadonlyMap<string | undefined, Point>
}

const scenes = new WeakMap<Model, { layout: Layout; scene: Scene }>()

export function sceneOf(model: Model, layout: Layout): Scene {
  const known = scenes.get(model)
  if (known?.layout === layout) return known.scene
  const [boxes, origins] = [new Map<string, Box>(), new Map<string | undefined, Point>()]
  /** Gives the members' boxes as counted from the origin. */
  function visit(group: string | undefined, origin: Point): Box[] {
    origins.set(group, origin)
    return membersOf(model, group).map((step) => {
      const position = positionOf(step, layout)
      const box = shifted(shapeOf(model, step, step.isGroup ? visit(step.key, plus(origin, position)) : []), position)
      boxes.set(step.key, shifted(box, origin))
      return box
    })
  }
  visit(undefined, { x: 0, y: 0 })
  scenes.set(model, { layout, scene: { boxes, origins } })
  return { boxes, origins }
}

/** The innermost open frame that `holds` says yes to, and to all frames around it. */
function innermostFrame(
  model: Model,
  { boxes }: Scene,
  holds: (frame: Box, key: string) => boolean,
): string | undefined {
  let found: string | undefined
  for (;;) {
    const inner = membersOf(model, found).findLast(({ key, isGroup, isFolded }) => {
      const box = isGroup && !isFolded ? boxes.get(key) : undefined
      return box && holds(box, key)
    })
    if (!inner) return found
    found = inner.key
  }
}

export function frameAt(model: Model, scene: Scene, point: Point): string | undefined {
  return innermostFrame(model, scene, (frame) => overlaps(frame, { ...point, width: 0, height: 0 }))
}

/**
 * The group that a dragged step would be put down in. It enters a frame with its middle, and stays in its own for as
 * long as it touches that, which is how a frame is made larger.
 */
export function frameFor(
  model: Model,
  scene: Scene,
  step: CanvasStep,
  box: Box,
  dragged: ReadonlySet<string>,
): string | undefined {
  const around = withGroupsAround(model, step.parent)
  const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2, width: 0, height: 0 }
  return innermostFrame(
    model,
    scene,
    (frame, key) => !dragged.has(key) && overlaps(frame, around.includes(key) ? box : middle),
  )
}

/** The steps that no folded group hides. Frames come first, the outer before the inner, as they are painted. */
export function shownSteps(model: Model): CanvasStep[] {
  if (model.members.size === 1 && !model.steps.some(({ isGroup }) => isGroup)) return model.steps
  const shown = model.steps.filter(({ key }) => shownAs(model, key) === key)
  const depthOf = ({ key }: CanvasStep): number => withGroupsAround(model, key).length
  return [...shown.filter(isFrame).sort((a, b) => depthOf(a) - depthOf(b)), ...shown.filter((step) => !isFrame(step))]
}

export const isFrame = ({ isGroup, isFolded }: CanvasStep): boolean => isGroup && !isFolded
