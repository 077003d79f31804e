import { type Box, centreOf } from '#shared/flow/canvas/model.ts'
import type { Point } from '#shared/schema/schemas.ts'

const PULL = 8

export interface Alignment {
  by: Point
  /** Lines to draw, as boxes with no width or no height. */
  guides: Box[]
}

/** Pulls a dragged card level with one nearby, so that their link is straight, and flush with one in its column. */
export function align(dragged: Box, others: readonly Box[]): Alignment {
  const centre = centreOf(dragged)
  const nearest = (offset: (other: Box) => number): Box | undefined =>
    least(
      others.filter((other) => Math.abs(offset(other)) <= PULL),
      (other) => Math.hypot(other.x - dragged.x, other.y - dragged.y),
    )
  const [flush, level] = [nearest(({ x }) => x - dragged.x), nearest((other) => centreOf(other).y - centre.y)]
  const by = { x: flush ? flush.x - dragged.x : 0, y: level ? centreOf(level).y - centre.y : 0 }
  const guides: Box[] = []
  if (flush) {
    const [top, bottom] = [centre.y, centreOf(flush).y].sort((a, b) => a - b) as [number, number]
    guides.push({ x: flush.x, y: top, width: 0, height: bottom - top })
  }
  if (level) {
    const [left, right] = [centre.x, centreOf(level).x].sort((a, b) => a - b) as [number, number]
    guides.push({ x: left, y: centre.y + by.y, width: right - left, height: 0 })
  }
  return { by, guides }
}

function least<T>(items: readonly T[], measure: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>((best, item) => (best && measure(best) <= measure(item) ? best : item), undefined)
}

/** The next box in a direction. One straight ahead comes before a nearer one off to the side. */
export function nextBox<Found extends Box>(from: Box, way: Point, boxes: readonly Found[]): Found | undefined {
  const start = centreOf(from)
  const ahead = (box: Box): number => (centreOf(box).x - start.x) * way.x + (centreOf(box).y - start.y) * way.y
  const aside = (box: Box): number =>
    Math.abs((centreOf(box).x - start.x) * way.y + (centreOf(box).y - start.y) * way.x)
  const reach = (from.width * Math.abs(way.x) + from.height * Math.abs(way.y)) / 2
  return least(
    boxes.filter((box) => ahead(box) > reach),
    (box) => ahead(box) + 2 * aside(box),
  )
}

export function nearestBox<Found extends Box>({ x, y }: Point, boxes: readonly Found[]): Found | undefined {
  return least(boxes, (box) => Math.hypot(centreOf(box).x - x, centreOf(box).y - y))
}
