import type { ReactNode } from 'react'
import { runName } from '#shared/chat.ts'
import { COMPOSER, type Spend } from '#shared/studio.ts'
import { counted, formatCost } from '#shared/wording.ts'
import { useLive } from '../core/live.ts'
import { useWorkspace } from '../core/location.ts'
import './spend.css'

const DAYS = 14
/** The last is for all the cheaper workflows together. */
const COLOURS = ['var(--accent-fill)', 'var(--teal)', 'var(--amber)', 'var(--muted)']
const DAY = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' })

function midnight(daysAgo: number): Date {
  const now = new Date()
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo)
}

const total = (rows: Spend[]): number => rows.reduce((sum, { dollars }) => sum + dollars, 0)
const unpricedIn = (rows: Spend[]): number => rows.reduce((sum, { unpriced }) => sum + unpriced, 0)

/** An unknown cost is never shown as nothing. */
function costOf(rows: Spend[]): string {
  if (unpricedIn(rows) === 0) return formatCost(total(rows))
  return total(rows) > 0 ? `at least ${formatCost(total(rows))}` : formatCost(null)
}

function seriesOf(spend: Spend[]): { name: string; rows: Spend[]; colour?: string }[] {
  const all = Array.from(
    Map.groupBy(spend, ({ workflow }) => workflow),
    ([workflow, rows]) => ({ name: workflow === COMPOSER ? workflow : runName(workflow), rows }),
  ).sort((a, b) => total(b.rows) - total(a.rows))
  const rest = all.length > COLOURS.length ? all.splice(COLOURS.length - 1) : []
  if (rest.length > 0) all.push({ name: counted(rest.length, 'other'), rows: rest.flatMap(({ rows }) => rows) })
  return all.map((series, index) => ({ ...series, colour: COLOURS[index] }))
}

export function SpendChart(): ReactNode {
  const since = midnight(DAYS - 1).getTime()
  const { data: spend } = useLive('runs.spend', { workspace: useWorkspace(), since }, 'runs')
  if (!spend) return null

  const series = seriesOf(spend)
  const days = Array.from({ length: DAYS }, (_, index) => {
    const date = midnight(DAYS - 1 - index)
    // Swedish dates are written as ISO's are.
    const key = date.toLocaleDateString('sv')
    return { label: DAY.format(date), rows: spend.filter(({ day }) => day === key) }
  })
  const most = Math.max(...days.map(({ rows }) => total(rows)))
  const unpriced = Array.from(
    Map.groupBy(spend, ({ workflow }) => (workflow === COMPOSER ? 'composer call' : 'run')),
    ([noun, rows]) => unpricedIn(rows) > 0 && counted(unpricedIn(rows), noun),
  )
    .filter(Boolean)
    .join(' and ')
  return (
    <section className="spend" aria-label="Spend">
      <div className="row">
        <h2 className="eyebrow grow">Spend in {DAYS} days</h2>
        <strong className="figures">{costOf(spend)}</strong>
      </div>
      {series.length === 0 && <p className="muted">No model was paid for in these days.</p>}
      {most > 0 && (
        <div className="spend-chart">
          <div className="spend-days">
            {days.map(({ label, rows }) => (
              <div key={label} role="img" title={`${label}: ${costOf(rows)}`}>
                {series.map(({ name, colour, rows: its }) => {
                  const share = total(its.filter((row) => rows.includes(row))) / most
                  return share > 0 && <span key={name} style={{ height: `${share * 100}%`, background: colour }} />
                })}
              </div>
            ))}
          </div>
          <p className="row muted spend-axis">
            <span className="grow">{days[0]?.label}</span>Today
          </p>
        </div>
      )}
      {series.map(({ name, colour, rows }) => (
        <p key={name} className="row">
          <span className="swatch" style={{ background: colour }} />
          <span className="grow one-line">{name}</span>
          <span className="muted figures">{costOf(rows)}</span>
        </p>
      ))}
      {unpriced && <p className="muted">Not counted in full: {unpriced} with an unknown price.</p>}
    </section>
  )
}
