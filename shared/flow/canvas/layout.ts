import { graphlib, layout } from '@dagrejs/dagre'
import { present } from '../../errors.ts'
import type { Point } from '../../schema/schemas.ts'
import { own } from '../../value.ts'
import { INSET, type Layout, sceneOf, shapeOf } from './frames.ts'
import {
  type Box,
  boundsOf,
  CARD,
  type CanvasLink,
  type CanvasStep,
  COLUMN,
  clearOf,
  type Model,
  membersOf,
  middleOf,
  minus,
  outermost,
  plus,
  shifted,
  snapped,
} from './model.ts'

/** Dagre makes a node for each step and for each column that a link crosses. Past this many it takes seconds. */
const MOST_FOR_DAGRE = 400
const ROW = 140
const PILL = { width: 96, height: 20, labelpos: 'c' } as const

/** Steps that stand side by side, each with its box as counted from its own position, and the links among them. */
interface Level {
  steps: { key: string; shape: Box }[]
  links: CanvasLink[]
}

/** Each step's column: one past the last of those that lead to it. */
function columnsOf({ steps, links }: Level): Map<string, number> {
  const forward = links.filter(({ from, to, entry }) => !entry.loop && from !== to)
  const onward = Map.groupBy(forward, ({ from }) => from)
  const awaited = new Map(
    Array.from(
      Map.groupBy(forward, ({ to }) => to),
      ([key, incoming]) => [key, incoming.length],
    ),
  )
  const columns = new Map(steps.map(({ key }) => [key, 0]))
  const placed = new Set<string>()
  // The steps of a cycle never come free, so after the true starts each is taken as one.
  for (const { key: start } of [...steps.filter(({ key }) => !awaited.has(key)), ...steps]) {
    const free = [start]
    for (const key of free) {
      if (placed.has(key)) continue
      placed.add(key)
      for (const { to } of onward.get(key) ?? []) {
        if (placed.has(to)) continue
        columns.set(to, Math.max(columns.get(to) ?? 0, (columns.get(key) ?? 0) + 1))
        awaited.set(to, (awaited.get(to) ?? 0) - 1)
        if (awaited.get(to) === 0) free.push(to)
      }
    }
  }
  return columns
}

/** A height that has the links of a box at its middle. */
const evenHeight = ({ height, port = height / 2 }: Box): number => 2 * Math.max(port, height - port)

function inPlainColumns({ steps }: Level, columnOf: (key: string) => number): Map<string, Point> {
  const corners = new Map<string, Point>()
  let x = 0
  for (const [, stacked] of [...Map.groupBy(steps, ({ key }) => columnOf(key))].sort(([a], [b]) => a - b)) {
    let [y, width] = [0, CARD.width]
    for (const { key, shape } of stacked) {
      corners.set(key, { x, y: y + Math.max(0, CARD.height - shape.height) / 2 })
      y += Math.max(shape.height, CARD.height) + ROW - CARD.height
      width = Math.max(width, shape.width)
    }
    x += width + COLUMN - CARD.width
  }
  return corners
}

/** The top left corner of each step, in columns from left to right. */
function cornersOf(level: Level): Map<string, Point> {
  const { steps, links } = level
  const columns = columnsOf(level)
  const columnOf = (key: string): number => columns.get(key) ?? 0
  const size = links.reduce((sum, { from, to }) => sum + Math.abs(columnOf(to) - columnOf(from)), steps.length)
  if (size > MOST_FOR_DAGRE) return inPlainColumns(level, columnOf)
  const graph = new graphlib.Graph().setGraph({ rankdir: 'LR', ranksep: COLUMN - CARD.width, nodesep: 48 })
  // Numbers for names, since dagre keeps its nodes in a plain object and a step may be called `constructor`.
  const names = new Map(steps.map(({ key }, place) => [key, String(place)]))
  for (const [place, { shape }] of steps.entries())
    graph.setNode(String(place), { width: shape.width, height: evenHeight(shape) })
  for (const { from, to, entry } of links) {
    const hasPill = entry.label || entry.when || entry.if || entry.default || entry.error
    if (!entry.loop && from !== to)
      graph.setEdge(names.get(from) ?? '', names.get(to) ?? '', hasPill ? { ...PILL } : {})
  }
  layout(graph)
  return new Map(
    steps.map(({ key, shape }, place) => {
      const { x = 0, y = 0 } = graph.node(String(place))
      return [key, snapped({ x: x - shape.width / 2, y: y - middleOf({ ...shape, y: 0 }) })]
    }),
  )
}

/** Finds positions from the inside out, since a frame is as large as its members make it. */
class Arrangement {
  readonly positions = new Map<string, Point>()
  readonly #model: Model
  readonly #onward: Map<string, CanvasLink[]>
  readonly #fixed: (step: CanvasStep) => Point | undefined

  constructor(model: Model, fixed: (step: CanvasStep) => Point | undefined = () => undefined) {
    this.#model = model
    this.#onward = Map.groupBy(model.links, ({ from }) => from)
    this.#fixed = fixed
  }

  /** Places steps of one group, or of none, and gives their boxes. */
  place(siblings: readonly CanvasStep[], start: Point = { x: 0, y: 0 }): Box[] {
    const steps = siblings.map((step) => {
      const inner = step.isGroup ? this.place(membersOf(this.#model, step.key), INSET) : []
      return { key: step.key, shape: shapeOf(this.#model, step, inner), position: this.#fixed(step) }
    })
    const taken = steps.flatMap(({ shape, position }) => (position ? shifted(shape, position) : []))
    if (taken.length === steps.length) return taken
    const keys = new Set(steps.map(({ key }) => key))
    const links = steps.flatMap(({ key }) => this.#onward.get(key) ?? []).filter(({ to }) => keys.has(to))
    const corners = cornersOf({ steps, links: links.sort((a, b) => a.index - b.index) })
    const hasNeighbours = taken.length > 0
    for (const { key, shape } of steps.filter(({ position }) => !position)) {
      const box = { ...shape, ...plus(present(corners.get(key)), start) }
      const corner = hasNeighbours ? clearOf(box, taken) : box
      taken.push({ ...box, ...corner })
      this.positions.set(key, minus(corner, shape))
    }
    return taken
  }
}

/** A position for every step, in columns from left to right. */
export function layOut(model: Model): Layout {
  const arrangement = new Arrangement(model)
  arrangement.place(membersOf(model, undefined))
  return Object.fromEntries(arrangement.positions)
}

/** Positions for the steps that have none, clear of those that do. `placed` are those of an earlier layout. */
export function placeTheRest(model: Model, placed: Layout = {}): Layout {
  const arrangement = new Arrangement(model, (step) => step.position ?? own(placed, step.key))
  arrangement.place(membersOf(model, undefined))
  return Object.fromEntries(arrangement.positions)
}

/** New positions for these steps and all that is in them. Their top left corner stays where it is. */
export function tidied(model: Model, placed: Layout, keys: Iterable<string>): Map<string, Point> {
  const arrangement = new Arrangement(model)
  const { positions } = arrangement
  const { boxes, origins } = sceneOf(model, placed)
  for (const [parent, steps] of Map.groupBy(outermost(model, keys), (step) => step.parent)) {
    const now = minus(boundsOf(steps.map(({ key }) => present(boxes.get(key)))), present(origins.get(parent)))
    const by = snapped(minus(now, boundsOf(arrangement.place(steps))))
    for (const { key } of steps) positions.set(key, plus(present(positions.get(key)), by))
  }
  return positions
}
