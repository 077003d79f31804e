import type { Node } from '@xyflow/react'
import { present } from '#shared/errors.ts'
import { type Box, boundsOf, CARD, COLUMN, clearOf, type Model, middleOf } from '#shared/flow/canvas/model.ts'
import { firstOf } from '#shared/flow/edit/borders.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { isSame } from '#shared/value.ts'
import type { Plan } from './elements.ts'
import { boxOf } from './operations.ts'

// What starts a workflow is not in its file, so those cards have no position: they stand before its first steps.

/** No id has a space, so this is no step's key. */
export const STARTS = 'what starts it'
/** `lines` lead from the cards to the first steps, as counted from the node's corner. */
export type StartsNode = Node<{ lines: string }, 'starts'>

const BY_HAND = { width: 64, height: CARD.height, gap: 32 }
const WORKER = { ...CARD, gap: COLUMN - CARD.width }
/** As in `starts.css`. */
const BETWEEN = 16
const MOST_LINES = 12
/** Where the first step of a blank canvas is likely to go. */
const BLANK: Box = { x: 320, y: 96, ...CARD }

export interface Starts {
  box: Box
  /** The keys of the steps that a run begins with. */
  firsts: string[]
  /** How far down each card's line leaves it. */
  ports: number[]
}

/** Undefined for a blank workflow that has no worker. */
export function startsOf(model: Model, { boxes }: Plan, workers: number): Starts | undefined {
  const outermost = (model.members.get(undefined) ?? []).map(({ key }) => key)
  if (outermost.length + workers === 0) return undefined
  const found = firstOf(model, outermost).map((key) => ({ key, ...present(boxes.get(key)) }))
  const firsts = found.sort((a, b) => a.x - b.x || a.y - b.y).slice(0, MOST_LINES)
  const [leftmost = boxes.get(outermost[0] ?? '') ?? BLANK] = firsts
  // The view opens on these cards, so they stay near the top of a long column.
  const column = [leftmost, ...firsts.filter(({ x }) => x < leftmost.x + CARD.width).slice(0, 3)]
  const middle = middleOf(boundsOf(column.map((box) => ({ ...box, y: middleOf(box), height: 0 }))))

  const [card, count] = [workers > 0 ? WORKER : BY_HAND, Math.max(1, workers)]
  const size = { width: card.width, height: count * (card.height + BETWEEN) - BETWEEN }
  const wanted = { x: leftmost.x - card.gap - size.width, y: middle - size.height / 2, ...size }
  return {
    box: { ...size, ...clearOf(wanted, [...boxes.values(), ...model.notes.map(boxOf)]) },
    firsts: firsts.map(({ key }) => key),
    ports: Array.from({ length: count }, (_, place) => place * (card.height + BETWEEN) + card.height / 2),
  }
}

/** It stays the same object while nothing moves. */
export function startsNodeOf(
  { box, firsts, ports }: Starts,
  { boxes }: Plan,
  dragged: ReadonlyMap<string, Point>,
  before: StartsNode | undefined,
): StartsNode {
  const { x, y, width, height } = box
  const bend = width + BY_HAND.gap / 2
  const lines = firsts.flatMap((key) => {
    const step = { ...present(boxes.get(key)), ...dragged.get(key) }
    const [end, level] = [step.x - x, middleOf(step) - y]
    return ports.map(
      (port) => `M${width},${port}C${bend},${port} ${bend},${level} ${width + BY_HAND.gap},${level}H${end}`,
    )
  })
  const placed = { position: { x, y }, data: { lines: lines.join('') }, measured: { width, height } }
  if (before && isSame([before.position, before.data, { ...before.measured }], Object.values(placed))) return before
  const fixed = { selectable: false, draggable: false, connectable: false, handles: [], zIndex: -1 }
  // React Flow would keep the pointer from a node that cannot be selected.
  const style = { pointerEvents: undefined }
  return { style, id: STARTS, type: 'starts', width, height, ...placed, ...fixed }
}
