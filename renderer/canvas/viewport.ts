import type { ReactFlowInstance } from '@xyflow/react'
import type { Point } from '#shared/flow/schemas.ts'

// The canvas's view, for code outside it.

export const FIT = { padding: '32px', maxZoom: 1 } as const

let mounted: { flow: ReactFlowInstance; element: HTMLElement } | undefined

export function attachViewport(canvas: typeof mounted): void {
  mounted = canvas
}

function motion(): { duration: number } {
  return { duration: matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : 160 }
}

export function fitView(): void {
  void mounted?.flow.fitView({ ...FIT, ...motion() })
}

export function zoomBy(direction: 'zoomIn' | 'zoomOut'): void {
  void mounted?.flow[direction](motion())
}

/** The point of the canvas under a point of the window, if the canvas is there. */
export function canvasPointAt(point: Point): Point | undefined {
  return mounted?.element.contains(document.elementFromPoint(point.x, point.y))
    ? mounted.flow.screenToFlowPosition(point)
    : undefined
}

export function centreOfView(): Point {
  const { x = 0, y = 0, width = 0, height = 0 } = mounted?.element.getBoundingClientRect() ?? {}
  return mounted?.flow.screenToFlowPosition({ x: x + width / 2, y: y + height / 2 }) ?? { x: 0, y: 0 }
}

const MARGIN = 32

/** Pans no further than it must to show a step. */
export function bringIntoView(key: string): void {
  // A step that was just added is on the canvas by the next frame.
  requestAnimationFrame(() => {
    const node = mounted?.flow.getNode(key)
    if (!mounted || !node) return
    const { x, y, zoom } = mounted.flow.getViewport()
    const shift = (start: number, length: number, room: number): number =>
      Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length))
    const dx = shift(x + node.position.x * zoom, (node.width ?? 0) * zoom, mounted.element.clientWidth)
    const dy = shift(y + node.position.y * zoom, (node.height ?? 0) * zoom, mounted.element.clientHeight)
    if (dx || dy) void mounted.flow.setViewport({ x: x + dx, y: y + dy, zoom }, motion())
  })
}
