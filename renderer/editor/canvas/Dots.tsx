import { useViewportStore } from '@xyflow/react'
import type { ReactNode } from 'react'

const GAP = 20

/** React Flow's background is painted again on each frame of a pan. This is painted once, and slid. */
export function Dots(): ReactNode {
  const [x, y, zoom] = useViewportStore(({ transform }) => transform)
  const gap = GAP * zoom
  const style = {
    inset: -gap,
    backgroundSize: `${gap}px ${gap}px`,
    transform: `translate(${Math.round(x % gap)}px, ${Math.round(y % gap)}px)`,
  }
  return <div className="dots" style={style} />
}
