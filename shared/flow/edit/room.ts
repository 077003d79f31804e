import type { Point } from '../../schema/schemas.ts'
import { INSET, type Scene } from '../canvas/frames.ts'
import {
  type Box,
  bottomOf,
  boundsOf,
  CARD,
  COLUMN,
  clearOf,
  GRID,
  membersOf,
  middleOf,
  minus,
  overlaps,
  plus,
  rightOf,
  snapped,
  withGroupsAround,
} from '../canvas/model.ts'
import type { Draft } from './draft.ts'

/** Nearer than this is in the way. It is what a new frame leaves of the usual gap, so that wrapping moves nothing. */
const LEAST_GAP: Point = { x: 32, y: 8 }
const GAP = COLUMN - CARD.width

interface Side {
  way: Point
  /** How far a box lies from a frame on this side. It is negative if it does not lie wholly there. */
  gap(frame: Box, box: Box): number
}

const SIDES: Side[] = [
  { way: { x: 1, y: 0 }, gap: (frame, box) => box.x - rightOf(frame) },
  { way: { x: -1, y: 0 }, gap: (frame, box) => frame.x - rightOf(box) },
  { way: { x: 0, y: 1 }, gap: (frame, box) => box.y - bottomOf(frame) },
  { way: { x: 0, y: -1 }, gap: (frame, box) => frame.y - bottomOf(box) },
]

/** A place for a box among others that has it cover none: beside the one that it lies on, on the nearer side. */
export function freePlace(box: Box, taken: readonly Box[]): Point {
  const covered = taken.find((other) => overlaps(box, other))
  if (!covered) return box
  const across = (box.x + box.width / 2 - covered.x - covered.width / 2) / (box.width + covered.width)
  const down = (middleOf(box) - middleOf(covered)) / (box.height + covered.height)
  if (down > Math.abs(across)) return clearOf({ ...box, x: covered.x }, taken)
  return clearOf(nextTo(covered, box, across < 0 ? 'before' : 'after'), taken)
}

/** A box moved to stand level with another. */
export function nextTo(other: Box, box: Box, side: 'before' | 'after'): Box {
  const x = side === 'after' ? other.x + Math.max(other.width, CARD.width) + GAP : other.x - GAP - box.width
  return { ...box, x, y: box.y + middleOf(other) - middleOf(box) }
}

/**
 * Finds room for steps that have just changed their group. They stay where they were put down if that is free and
 * follows their links. With `isAimed` false nobody has chosen that place.
 */
export function settle(draft: Draft, keys: readonly string[], isAimed: boolean): void {
  const { model } = draft
  const { parent } = draft.step(keys[0] ?? '')
  const others = membersOf(model, parent).flatMap(({ key }) => (keys.includes(key) ? [] : key))
  const taken = others.map((key) => draft.box(key))
  const box = boundsOf(keys.map((key) => draft.box(key)))
  const forward = model.links.filter(({ entry }) => !entry.loop)
  const linked = (own: 'from' | 'to', other: 'from' | 'to'): Box[] =>
    forward.flatMap((link) => (keys.includes(link[own]) && others.includes(link[other]) ? draft.box(link[other]) : []))
  const [before] = linked('to', 'from').sort((a, b) => rightOf(b) - rightOf(a))
  const [after] = linked('from', 'to').sort((a, b) => a.x - b.x)

  function place(): Point {
    if (taken.length === 0) return parent === undefined ? box : plus(draft.origin(parent), INSET)
    const isFree = isAimed && !taken.some((other) => overlaps(box, other))
    const isInOrder =
      parent === undefined || ((!before || rightOf(before) < box.x) && (!after || rightOf(box) < after.x))
    if (isFree && isInOrder) return box
    if (before) return clearOf(nextTo(before, box, 'after'), taken)
    if (after) return clearOf(nextTo(after, box, 'before'), taken)
    return isAimed
      ? freePlace(box, taken)
      : clearOf({ ...box, ...(parent !== undefined && { x: boundsOf(taken).x, y: boundsOf(taken).y }) }, taken)
  }
  const by = snapped(minus(place(), box))
  draft.move(keys.map((key) => [key, by]))
}

function clearAround(draft: Draft, group: string, was: Box): void {
  const now = draft.box(group)
  const others = membersOf(draft.model, draft.step(group).parent).flatMap(({ key }) => (key === group ? [] : key))
  const isInTheWay = (key: string): boolean => overlaps(now, draft.box(key), LEAST_GAP)
  for (const { way, gap } of SIDES) {
    // All that lies on this side moves as one, and so keeps its own order.
    const beyond = others.filter((key) => gap(was, draft.box(key)) >= 0)
    const least = Math.min(...beyond.filter(isInTheWay).map((key) => gap(now, draft.box(key))))
    const distance = Math.ceil((GAP - least) / GRID) * GRID
    if (distance > 0) draft.move(beyond.map((key) => [key, { x: way.x * distance, y: way.y * distance }]))
  }
  for (const key of others.filter((other) => overlaps(now, draft.box(other)))) {
    const taken = [group, ...others].flatMap((other) => (other === key ? [] : draft.box(other)))
    draft.move([[key, minus(clearOf(draft.box(key), taken), draft.box(key))]])
  }
}

/** Moves steps out of the way of the frames that have grown since `before`, so that none seems to be in one. */
export function makeRoom(draft: Draft, before: Scene): void {
  const { model } = draft
  const depthOf = (key: string): number => withGroupsAround(model, key).length
  const groups = model.steps.flatMap(({ key, isGroup }) => (isGroup ? key : []))
  for (const group of groups.sort((a, b) => depthOf(b) - depthOf(a))) {
    const wrapped = membersOf(model, group).flatMap(({ key }) => before.boxes.get(key) ?? [])
    const was = before.boxes.get(group) ?? (wrapped.length > 0 ? boundsOf(wrapped) : undefined)
    const now = draft.box(group)
    if (was && (now.width > was.width || now.height > was.height)) clearAround(draft, group, was)
  }
}
