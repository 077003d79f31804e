import { graphlib, layout } from '@dagrejs/dagre'
import type { Point } from '../../schema/schemas.ts'
import { own } from '../../value.ts'
import { CARD, COLUMN, clearOf, type Model, snapped } from './model.ts'

/** Dagre makes a node for each step and for each column that a link crosses. Past this many it takes seconds. */
const MOST_FOR_DAGRE = 400
const ROW = 140
const PILL = { width: 96, height: 20, labelpos: 'c' } as const

/** Each step's column: one past the last of those that lead to it. */
function columnsOf({ steps, links }: Model): Map<string, number> {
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

/** A place for every step, in columns from left to right. */
export function layOut(model: Model): Record<string, Point> {
  const { steps, links } = model
  const columns = columnsOf(model)
  const columnOf = (key: string): number => columns.get(key) ?? 0
  const size = links.reduce((sum, { from, to }) => sum + Math.abs(columnOf(to) - columnOf(from)), steps.length)
  if (size > MOST_FOR_DAGRE) {
    const places = [...Map.groupBy(steps, ({ key }) => columnOf(key))].flatMap(([column, stacked]) =>
      stacked.map(({ key, height }, row) => [key, { x: column * COLUMN, y: row * ROW + (CARD.height - height) / 2 }]),
    )
    return Object.fromEntries(places)
  }
  const graph = new graphlib.Graph().setGraph({ rankdir: 'LR', ranksep: COLUMN - CARD.width, nodesep: 48 })
  // Numbers for names, since dagre keeps its nodes in a plain object and a step may be called `constructor`.
  const names = new Map(steps.map(({ key, index }) => [key, String(index)]))
  for (const { index, width, height } of steps) graph.setNode(String(index), { width, height })
  for (const { from, to, entry } of links) {
    const hasPill = entry.label || entry.when || entry.if || entry.default || entry.error
    if (!entry.loop && from !== to)
      graph.setEdge(names.get(from) ?? '', names.get(to) ?? '', hasPill ? { ...PILL } : {})
  }
  layout(graph)
  return Object.fromEntries(
    steps.map(({ key, index, width, height }) => {
      const { x = 0, y = 0 } = graph.node(String(index))
      return [key, snapped({ x: x - width / 2, y: y - height / 2 })]
    }),
  )
}

/** Places for the steps that have none, clear of those that do. `placed` are those of an earlier layout. */
export function placeTheRest(model: Model, placed: Record<string, Point> = {}): Record<string, Point> {
  const places = layOut(model)
  const steps = model.steps.map((step) => ({ ...step, position: step.position ?? own(placed, step.key) }))
  const taken = steps.flatMap(({ position, width, height }) => (position ? [{ ...position, width, height }] : []))
  const hasNeighbours = taken.length > 0
  const rest = steps.filter(({ position }) => !position)
  return Object.fromEntries(
    rest.map(({ key, width, height }) => {
      const box = { x: 0, y: 0, ...places[key], width, height }
      const place = hasNeighbours ? clearOf(box, taken) : { x: box.x, y: box.y }
      taken.push({ ...box, ...place })
      return [key, place]
    }),
  )
}
