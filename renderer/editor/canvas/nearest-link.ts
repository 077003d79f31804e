import type { PointerEvent } from 'react'
import { present } from '#shared/errors.ts'

const WIDTHS = [2, 4, 6, 9, 12, 16, 22]

let ruler: OffscreenCanvasRenderingContext2D | undefined

/** The first of the paths to reach the point as they all grow thicker. */
function nearestOf(paths: SVGPathElement[], point: DOMPoint): SVGPathElement | undefined {
  ruler ??= present(new OffscreenCanvas(1, 1).getContext('2d'))
  const { x, y } = point.matrixTransform(paths[0]?.getScreenCTM()?.inverse())
  for (const width of WIDTHS) {
    ruler.lineWidth = width
    for (const path of paths) if (ruler.isPointInStroke(new Path2D(path.getAttribute('d') ?? ''), x, y)) return path
  }
  return paths[0]
}

/** Where links' targets overlap, all but the nearest go behind, so that it gets the hover and every kind of click. */
export function favourNearestLink({ clientX: x, clientY: y }: PointerEvent): void {
  const targets = document.elementsFromPoint(x, y).filter((under) => under.matches('.link-target')) as SVGPathElement[]
  if (targets.length < 2) return
  const nearest = nearestOf(targets, new DOMPoint(x, y))
  for (const target of targets) target.ownerSVGElement?.toggleAttribute('data-behind', target !== nearest)
}
