import { EdgeLabelRenderer, type EdgeProps, getBezierPath } from '@xyflow/react'
import { Plus, Repeat, Sparkles } from 'lucide-react'
import { type CSSProperties, memo, type ReactNode, useState } from 'react'
import { CARD } from '#shared/flow/canvas/model.ts'
import { select } from '../../core/editor-store.ts'
import type { LinkEdge } from './elements.ts'
import { quickAdd } from './finders.tsx'
import { favourNearestLink } from './nearest-link.ts'
import { usePassed } from './passed.ts'
import { DIRECT, pillText, TWIN_GAP } from './routing.ts'
import { useCanEdit, useMarks, useModel, useStill } from './still.ts'

const STUB = 20
const CORNER = 10
/** How far in from its card's side a link meets the bottom edge. */
const INSET = 56
const ADD_GAP = 18
const ADD_GAP_OVER_PILL = 22
const UNDER_LINE = 5
const UNDER_PILL = 14

type Spot = [x: number, y: number]

interface Route {
  path: string
  middle: Spot
  arrow: string
  /** The part that takes clicks, where the rest lies over other links. */
  target?: string
  /** The angle at which it passes its middle, if that is not level. */
  slope?: number
}

function rounded(corners: Spot[]): string {
  const towards = ([x, y]: Spot, [toX, toY]: Spot): string => {
    const part = Math.min(0.5, CORNER / (Math.hypot(toX - x, toY - y) || 1))
    return `${x + (toX - x) * part},${y + (toY - y) * part}`
  }
  const pieces = corners.map((corner, index) => {
    const [before, after] = [corners[index - 1], corners[index + 1]]
    if (!before) return `M${corner}`
    return after ? `L${towards(corner, before)} Q${corner} ${towards(corner, after)}` : `L${corner}`
  })
  return pieces.join(' ')
}

function routeOf(props: EdgeProps<LinkEdge>, targetHeight: number): Route {
  const { sourceX: x1, sourceY: y1, targetX: x2, targetY: y2, data } = props
  const { way, lane } = data?.course ?? DIRECT
  const twin = data?.link.twin ?? 0
  const centre = (x1 + x2) / 2
  const arrow = `M${x2 - 7},${y2 - 4} l7,4 l-7,4 z`
  const along = (y: number, out: number, back: number): Spot[] => [
    [out, y1],
    [out, y],
    [back, y],
  ]
  const round = (y: number): Route => ({
    path: rounded([[x1, y1], ...along(y, x1 + STUB, x2 - STUB), [x2 - STUB, y2], [x2, y2]]),
    middle: [centre, y],
    arrow,
    target: `M${x1 + STUB},${y1 + Math.sign(y - y1) * CORNER} V${y} H${x2 - STUB} V${y2 + Math.sign(y - y2) * CORNER}`,
  })

  if (x2 < x1) {
    const isLoop = Boolean(data?.link.entry.loop)
    // While a step is dragged, its lane may no longer lie between the two ends.
    const passesBetween = !isLoop && Math.abs(y2 - y1) > CARD.height + STUB
    const between = way === 'round' && (lane - y1) * (lane - y2) < 0 ? lane : (y1 + y2) / 2
    const below = Math.max(y1, y2) + CARD.height / 2 + STUB
    return round(passesBetween ? between : way === 'round' ? Math.max(lane, below) : below)
  }
  if (way === 'round') return round(lane)
  if (way === 'under') {
    const [x, y] = [x2 + INSET, y2 + targetHeight / 2]
    const path = rounded([...along(lane, x1 - INSET, x), [x, y]])
    return { path, middle: [centre, lane], arrow: `M${x - 4},${y + 7} l4,-7 l4,7 z` }
  }
  const y = (y1 + y2) / 2 + twin * TWIN_GAP
  // A second link between the same steps bows away from the first.
  const reach = (x2 - x1) / 4
  const bow = `M${x1},${y1} C${x1 + reach},${y1} ${centre - reach},${y} ${centre},${y} S${x2 - reach},${y2} ${x2},${y2}`
  if (twin !== 0) return { path: bow, middle: [centre, y], arrow }
  return { path: getBezierPath(props)[0], middle: [centre, y], arrow, slope: Math.atan2(2 * (y2 - y1), x2 - x1) }
}

/** The + stands off the link's middle, square to it, so that it never takes a click that is meant for the link. */
function addSpotOf({ middle: [x, y], slope = 0 }: Route, hasPill: boolean): Spot {
  return [x + ADD_GAP * Math.sin(slope), y - (hasPill ? ADD_GAP_OVER_PILL : ADD_GAP * Math.cos(slope))]
}

function AddBetween({ link, spot: [x, y] }: { link: string; spot: Spot }): ReactNode {
  if (!useCanEdit()) return null
  return (
    <EdgeLabelRenderer>
      <button
        type="button"
        tabIndex={-1}
        className="link-add nopan"
        aria-label="Add a step in between"
        title="Add a step in between"
        style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
        onClick={(event) => {
          event.stopPropagation()
          quickAdd({ into: link }, { x: event.clientX, y: event.clientY })
        }}
      >
        <Plus />
      </button>
    </EdgeLabelRenderer>
  )
}

/** As between a card and a new frame, where `40 rows` on one line would go under both. */
const SHORT_LINK = 40

export const LinkLine = memo(function LinkLine(props: EdgeProps<LinkEdge>): ReactNode {
  const { id, data, selected, target } = props
  const verdict = useMarks((marks) => marks.links.get(id))
  const passed = usePassed(data?.link)
  const still = useStill()
  const [isHovered, setHovered] = useState(false)
  const entry = data?.link.entry ?? {}
  const targetHeight = useModel((model) => model.byKey.get(target)?.height ?? 0)
  const route = routeOf(props, targetHeight)
  const { path, middle, arrow, target: clickable = path } = route
  const { lift, room } = data?.course ?? DIRECT
  const [x, y] = middle
  const text = pillText(entry)
  const isShort = Math.abs(props.targetX - props.sourceX) < SHORT_LINK
  const addSpot = addSpotOf(route, Boolean(text) && lift === 0)
  // The way to the + is part of the link, so that the pointer leaves neither as it goes there.
  const wayToAdd = isHovered ? ` M${middle} L${addSpot}` : ''
  const classes = [
    verdict && (verdict.taken ? 'taken' : 'dead'),
    entry.error && 'on-error',
    data?.severity === 'error' && 'faulty',
    selected && 'chosen',
  ]
    .filter(Boolean)
    .join(' ')
  return (
    <g className={`link ${classes}`} onPointerEnter={() => setHovered(true)} onPointerLeave={() => setHovered(false)}>
      {verdict && <title>{verdict.why}</title>}
      <path className="link-target" d={clickable + wayToAdd} onPointerMove={favourNearestLink} />
      <path className="link-line" d={path} />
      <path className="link-arrow" d={arrow} />
      {lift !== 0 && <path className="link-leader" d={`M${middle} v${lift}`} />}
      {isHovered && <AddBetween link={id} spot={addSpot} />}
      {passed && (
        <EdgeLabelRenderer>
          <span
            className={isShort ? 'passed stacked' : 'passed'}
            data-id={id}
            style={{
              transform: `translate(-50%, 0) translate(${x}px, ${y + (text && lift === 0 ? UNDER_PILL : UNDER_LINE)}px)`,
            }}
          >
            {passed}
          </span>
        </EdgeLabelRenderer>
      )}
      {text && (
        <EdgeLabelRenderer>
          <button
            type="button"
            tabIndex={-1}
            data-id={id}
            className={`pill nopan ${classes}`}
            style={
              {
                transform: `translate(-50%, -50%) translate(${x}px, ${y + lift}px)`,
                '--room': `${room}px`,
              } as CSSProperties
            }
            title={verdict?.why ?? text}
            onClick={() => (still ? still.onPick?.(id) : select({ links: [id] }))}
          >
            {entry.loop ? <Repeat /> : entry.if ? <Sparkles /> : null}
            <span className="one-line">{text}</span>
          </button>
        </EdgeLabelRenderer>
      )}
    </g>
  )
})
