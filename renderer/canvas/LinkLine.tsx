import { EdgeLabelRenderer, type EdgeProps, getBezierPath } from '@xyflow/react'
import { Repeat, Sparkles } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import type { JsonObject } from '#shared/value.ts'
import { select } from '../editor/store.ts'
import { useShownRun } from '../runs/shown-run.ts'
import type { LinkEdge } from './elements.ts'
import { CARD, textOf } from './model.ts'

const STUB = 20
const CORNER = 10
const TWIN_GAP = 36

type Route = [path: string, labelX: number, labelY: number, ...rest: number[]]

/** Out to the right, round below the cards, and in from the left. */
function roundTheCards(x1: number, y1: number, x2: number, y2: number, y: number): Route {
  const [right, left, r] = [x1 + STUB, x2 - STUB, CORNER]
  const [down, up] = [Math.sign(y - y1) * r, Math.sign(y2 - y) * r]
  const path = `M${x1},${y1} H${right - r} q${r},0 ${r},${down} V${y - down} q0,${down} ${-r},${down} H${left + r} q${-r},0 ${-r},${up} V${y2 - up} q0,${up} ${r},${up} H${x2}`
  return [path, (x1 + x2) / 2, y]
}

function routeOf(props: EdgeProps<LinkEdge>): Route {
  const { sourceX: x1, sourceY: y1, targetX: x2, targetY: y2, data } = props
  const twin = data?.link.twin ?? 0
  if (x2 < x1) {
    const passesBetween = !data?.link.entry.loop && Math.abs(y2 - y1) > CARD.height + STUB
    const y = passesBetween ? (y1 + y2) / 2 : Math.max(data?.below ?? 0, Math.max(y1, y2) + CARD.height / 2 + STUB)
    return roundTheCards(x1, y1, x2, y2, y)
  }
  if (twin === 0) return getBezierPath(props)
  // A second link between the same steps bows away from the first.
  const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2 + twin * TWIN_GAP]
  const reach = (x2 - x1) / 4
  return [`M${x1},${y1} C${x1 + reach},${y1} ${x - reach},${y} ${x},${y} S${x2 - reach},${y2} ${x2},${y2}`, x, y]
}

function pillText({ label, when, if: question, default: otherwise, error, loop }: JsonObject): string {
  const condition =
    textOf(label) ||
    textOf(when).replace(/\boutput\.(data\.)?/g, '') ||
    textOf(question) ||
    (otherwise ? 'Otherwise' : error ? 'On error' : '')
  return loop ? [`${textOf(loop)}×`, condition].filter(Boolean).join(' · ') : condition
}

export const LinkLine = memo(function LinkLine(props: EdgeProps<LinkEdge>): ReactNode {
  const { id, data, selected, targetX, targetY } = props
  const verdict = useShownRun(({ marks }) => marks.links.get(id))
  const entry = data?.link.entry ?? {}
  const [path, x, y] = routeOf(props)
  const text = pillText(entry)
  const classes = [
    verdict && (verdict.taken ? 'taken' : 'dead'),
    entry.error && 'on-error',
    data?.severity === 'error' && 'faulty',
    selected && 'chosen',
  ]
    .filter(Boolean)
    .join(' ')
  return (
    <g className={`link ${classes}`}>
      {verdict && <title>{verdict.why}</title>}
      <path className="link-target" d={path} />
      <path className="link-line" d={path} />
      <path className="link-arrow" d={`M${targetX - 7},${targetY - 4} l7,4 l-7,4 z`} />
      {text && (
        <EdgeLabelRenderer>
          <button
            type="button"
            tabIndex={-1}
            className={`pill nopan ${classes}`}
            style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
            title={verdict?.why ?? text}
            onClick={() => select({ links: [id] })}
          >
            {entry.loop ? <Repeat /> : entry.if ? <Sparkles /> : null}
            <span className="one-line">{text}</span>
          </button>
        </EdgeLabelRenderer>
      )}
    </g>
  )
})
