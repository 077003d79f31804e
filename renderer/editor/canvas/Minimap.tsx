import { Panel, useReactFlow, useViewportStore } from '@xyflow/react'
import { memo, type PointerEvent, type ReactNode, useMemo } from 'react'
import { type Box, boundsOf } from '#shared/flow/canvas/model.ts'
import type { Boxes } from './elements.ts'

const SIZE = { width: 140, height: 90 }
const MARGIN = 6

/** From the canvas to the map. */
interface Scaling {
  scale: number
  x: number
  y: number
}

function scalingFor({ x, y, width, height }: Box): Scaling {
  const scale = Math.min((SIZE.width - 2 * MARGIN) / width, (SIZE.height - 2 * MARGIN) / height)
  return { scale, x: SIZE.width / 2 - (x + width / 2) * scale, y: SIZE.height / 2 - (y + height / 2) * scale }
}

function outlineOf({ x, y, width, height }: Box, to: Scaling): string {
  // Even in a workflow of thousands, a step stays a dot.
  const [across, down] = [width, height].map((length) => Math.max(1, length * to.scale))
  return `M${to.x + x * to.scale},${to.y + y * to.scale}h${across}v${down}h-${across}z`
}

function InView({ scaling }: { scaling: Scaling }): ReactNode {
  const [x, y, zoom] = useViewportStore(({ transform }) => transform)
  const width = useViewportStore((view) => view.width)
  const height = useViewportStore((view) => view.height)
  const scale = scaling.scale / zoom
  const style = {
    width: width * scale,
    height: height * scale,
    transform: `translate(${scaling.x - x * scale}px, ${scaling.y - y * scale}px)`,
  }
  return <div className="in-view" style={style} />
}

/** React Flow's own has an element for each step, and measures and paints them all on each frame of a pan. */
export const Minimap = memo(function Minimap({ boxes }: { boxes: Boxes }): ReactNode {
  const flow = useReactFlow()
  const scaling = useMemo(() => scalingFor(boundsOf([...boxes.values()])), [boxes])
  const [frames, steps] = useMemo(() => {
    const { frame = [], card = [] } = Object.groupBy(boxes.values(), ({ port }) =>
      port === undefined ? 'card' : 'frame',
    )
    return [frame, card].map((some) => some.map((box) => outlineOf(box, scaling)).join(''))
  }, [boxes, scaling])

  function centreOn({ type, currentTarget, pointerId, clientX, clientY }: PointerEvent): void {
    if (type === 'pointerdown') currentTarget.setPointerCapture(pointerId)
    if (!currentTarget.hasPointerCapture(pointerId)) return
    const { x, y } = currentTarget.getBoundingClientRect()
    const [across, down] = [clientX - x - scaling.x, clientY - y - scaling.y]
    void flow.setCenter(across / scaling.scale, down / scaling.scale, { zoom: flow.getViewport().zoom })
  }

  return (
    <Panel position="bottom-right" className="minimap" onPointerDown={centreOn} onPointerMove={centreOn}>
      <svg {...SIZE} role="img" aria-label="Minimap">
        <path d={frames} className="frames" />
        <path d={steps} />
      </svg>
      <InView scaling={scaling} />
    </Panel>
  )
})
