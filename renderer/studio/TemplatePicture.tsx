import type { ReactNode } from 'react'
import { present } from '#shared/errors.ts'
import { isFrame, type Layout, sceneOf, shownSteps } from '#shared/flow/canvas/frames.ts'
import {
  type Box,
  boundsOf,
  CARD,
  COLUMN,
  centreOf,
  type Model,
  membersOf,
  middleOf,
  rightOf,
} from '#shared/flow/canvas/model.ts'
import { firstOf } from '#shared/flow/edit/borders.ts'
import type { Point } from '#shared/schema/schemas.ts'
import type { TriggerKind } from '#shared/triggers/registry.ts'
import { TriggerTile } from '../triggers/TriggerTile.tsx'
import { StepTile } from '../ui/StepTile.tsx'

const SIZE = { width: 240, height: 104 }
const TILE = 26
const MARGIN = 8 + TILE / 2
/** Cards become squares, so rows need more room than columns. */
const MOST_SCALE = { x: 0.2, y: 0.26 }

export interface Sketch {
  model: Model
  layout: Layout
  trigger: TriggerKind | null
}

function curve(from: Point, to: Point): string {
  const bend = Math.max(10, Math.abs(to.x - from.x) / (to.x < from.x ? 3 : 2))
  return `M${from.x},${from.y}C${from.x + bend},${from.y} ${to.x - bend},${to.y} ${to.x},${to.y}`
}

/** A workflow's canvas in small: each step as its icon, where it stands. */
export function TemplatePicture({ model, layout, trigger }: Sketch): ReactNode {
  const steps = shownSteps(model)
  const { boxes } = sceneOf(model, layout)
  const boxOf = (key: string): Box => present(boxes.get(key))
  const firsts = firstOf(
    model,
    membersOf(model, undefined).map(({ key }) => key),
  ).map(boxOf)
  const start = trigger && firsts[0] && { x: firsts[0].x - COLUMN, y: middleOf(firsts[0]) - CARD.height / 2, ...CARD }

  // A frame needs room for its corners, and a card only for its middle.
  const spots = steps.map((step) =>
    isFrame(step) ? boxOf(step.key) : { ...centreOf(boxOf(step.key)), width: 0, height: 0 },
  )
  const all = boundsOf([...spots, ...(start ? [{ ...centreOf(start), width: 0, height: 0 }] : [])])
  const across = Math.min(MOST_SCALE.x, (SIZE.width - 2 * MARGIN) / (all.width || 1))
  const down = Math.min(MOST_SCALE.y, (SIZE.height - 2 * MARGIN) / (all.height || 1))
  const tile = Math.min(TILE, COLUMN * across * 0.7, 1.7 * CARD.height * down)
  const place = ({ x, y }: Point): Point => ({
    x: SIZE.width / 2 + (x - all.x - all.width / 2) * across,
    y: SIZE.height / 2 + (y - all.y - all.height / 2) * down,
  })

  function edgeOf(box: Box, side: 1 | -1): Point {
    if (box.port !== undefined) return place({ x: side > 0 ? rightOf(box) : box.x, y: middleOf(box) })
    const { x, y } = place(centreOf(box))
    return { x: x + (side * tile) / 2, y }
  }
  const line = (from: Box, to: Box): string => curve(edgeOf(from, 1), edgeOf(to, -1))
  const shown = new Set(steps.map(({ key }) => key))
  const links = model.links.filter(({ from, to, entry }) => shown.has(from) && shown.has(to) && !entry.loop)

  function square(key: string, box: Box, icon: ReactNode): ReactNode {
    const { x, y } = place(centreOf(box))
    return (
      <foreignObject key={key} x={x - tile / 2} y={y - tile / 2} width={tile} height={tile}>
        {icon}
      </foreignObject>
    )
  }

  return (
    <svg viewBox={`0 0 ${SIZE.width} ${SIZE.height}`} aria-hidden="true">
      {steps.filter(isFrame).map(({ key }) => {
        const box = boxOf(key)
        return <rect key={key} {...place(box)} width={box.width * across} height={box.height * down} rx={6} />
      })}
      <path d={links.map(({ from, to }) => line(boxOf(from), boxOf(to))).join('')} />
      {start && <path d={firsts.map((box) => line(start, box)).join('')} strokeDasharray="2 2" />}
      {start && square(' ', start, <TriggerTile kind={trigger} />)}
      {steps.map(
        (step) => !isFrame(step) && square(step.key, boxOf(step.key), <StepTile definition={step.definition} />),
      )}
    </svg>
  )
}
