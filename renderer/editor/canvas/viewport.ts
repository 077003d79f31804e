import type { ReactFlowInstance } from '@xyflow/react'
import { middleOf, shownAs } from '#shared/flow/canvas/model.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { currentModel } from '../../core/editor-model.ts'
import { useEditor } from '../../core/editor-store.ts'
import { FAR_ZOOM, READABLE_ZOOM } from './opening.ts'

// The canvas's view, for code outside it.

const MARGIN = 32
const FIT = { padding: '32px', maxZoom: 1 } as const

let mounted: { flow: ReactFlowInstance; element: HTMLElement; pointer?: Point } | undefined

/** As the run panel comes and goes, the middle stays in the middle, and a workflow that was wholly in view stays so if it can be read. */
function keepInView(flow: ReactFlowInstance, before: number, height: number): void {
  const { x, y, zoom } = flow.getViewport()
  const bounds = flow.getNodesBounds(flow.getNodes())
  const [top, bottom] = [y + bounds.y * zoom, y + (bounds.y + bounds.height) * zoom]
  const shift = (height - before) / 2
  if (top < 0 || bottom > before) void flow.setViewport({ x, y: y + shift, zoom })
  else if (bottom - top > height - MARGIN) {
    const less = Math.max(Math.min(zoom, READABLE_ZOOM), (height - MARGIN) / bounds.height)
    void flow.setViewport({ x: x + bounds.x * (zoom - less), y: height / 2 - middleOf(bounds) * less, zoom: less })
  } else
    void flow.setViewport({ x, y: y + Math.max(MARGIN / 2 - top, Math.min(shift, height - MARGIN / 2 - bottom)), zoom })
}

/** Returns how to detach it. */
export function attachViewport(flow: ReactFlowInstance, element: HTMLElement): () => void {
  mounted = { flow, element }
  let height = element.clientHeight
  const observer = new ResizeObserver(() => {
    if (height > 0 && element.clientHeight !== height) keepInView(flow, height, element.clientHeight)
    height = element.clientHeight
  })
  observer.observe(element)
  const hearing = new AbortController()
  function track({ type, clientX: x, clientY: y, target }: PointerEvent): void {
    // A menu's commands act where it was opened.
    if (!mounted || document.querySelector('.canvas-menu')) return
    const isOnEmpty = type === 'pointermove' && (target as Element).matches('.react-flow__pane')
    mounted.pointer = isOnEmpty ? { x, y } : undefined
  }
  for (const type of ['pointermove', 'pointerleave'] as const) element.addEventListener(type, track, hearing)
  const unsubscribe = useEditor.subscribe(({ revealStep }, before) => {
    if (revealStep && revealStep !== before.revealStep) bringIntoView(revealStep.key)
  })
  return () => {
    unsubscribe()
    hearing.abort()
    observer.disconnect()
    mounted = undefined
  }
}

export function focusCanvas(): void {
  mounted?.element.focus({ preventScroll: true })
}

export function canvasHasFocus(): boolean {
  return mounted?.element.contains(document.activeElement) ?? false
}

/** And not a button or a field on it. */
export function canvasItselfHasFocus(): boolean {
  return mounted?.element === document.activeElement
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

/** The point of the canvas that the pointer rests on, if nothing is there. */
export function pointerOnCanvas(): Point | undefined {
  return mounted?.pointer && mounted.flow.screenToFlowPosition(mounted.pointer)
}

/** The point of the window where a search opens. */
export function topOfView(): Point {
  const { x = 0, y = 0, width = 0 } = mounted?.element.getBoundingClientRect() ?? {}
  return { x: x + width / 2, y: y + MARGIN }
}

export function centreOfView(): Point {
  const { x = 0, y = 0, width = 0, height = 0 } = mounted?.element.getBoundingClientRect() ?? {}
  return mounted?.flow.screenToFlowPosition({ x: x + width / 2, y: y + height / 2 }) ?? { x: 0, y: 0 }
}

/** Pans no further than it must to show a step, and zooms in if it could not be read. */
export function bringIntoView(key: string): void {
  // A step that was just added is on the canvas by the next frame.
  requestAnimationFrame(() => {
    const node = mounted?.flow.getNode(shownAs(currentModel(), key))
    if (!mounted || !node) return
    const { x, y, zoom } = mounted.flow.getViewport()
    if (zoom < FAR_ZOOM) {
      void mounted.flow.fitView({ nodes: [node], maxZoom: READABLE_ZOOM, ...motion() })
      return
    }
    const shift = (start: number, length: number, room: number): number =>
      Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length))
    const dx = shift(x + node.position.x * zoom, (node.width ?? 0) * zoom, mounted.element.clientWidth)
    const dy = shift(y + node.position.y * zoom, (node.height ?? 0) * zoom, mounted.element.clientHeight)
    if (dx || dy) void mounted.flow.setViewport({ x: x + dx, y: y + dy, zoom }, motion())
  })
}
