import { graphlib, layout } from '@dagrejs/dagre'
import type { Point } from '#shared/flow/schemas.ts'
import { CARD, COLUMN, clearOf, type Model, snapped } from './model.ts'

/** Past this dagre takes seconds, and on a long chain it overflows the stack. */
const MOST_FOR_DAGRE = 1000
const PER_ROW = 20
const ROW = 140
const PILL = { width: 96, height: 20, labelpos: 'c' } as const

/** A place for every step, in columns from left to right. */
export function layOut({ steps, links }: Model): Record<string, Point> {
  if (steps.length > MOST_FOR_DAGRE) {
    return Object.fromEntries(
      steps.map(({ key }, index) => [key, { x: (index % PER_ROW) * COLUMN, y: Math.floor(index / PER_ROW) * ROW }]),
    )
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

/** Places for the steps that have none, clear of those that do. */
export function placeTheRest(model: Model): Record<string, Point> {
  const places = layOut(model)
  const taken = model.steps.flatMap(({ position, width, height }) => (position ? [{ ...position, width, height }] : []))
  const hasNeighbours = taken.length > 0
  const rest = model.steps.filter(({ position }) => !position)
  return Object.fromEntries(
    rest.map(({ key, width, height }) => {
      const box = { x: 0, y: 0, ...places[key], width, height }
      const place = hasNeighbours ? clearOf(box, taken) : { x: box.x, y: box.y }
      taken.push({ ...box, ...place })
      return [key, place]
    }),
  )
}
