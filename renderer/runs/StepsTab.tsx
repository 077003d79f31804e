import { ChevronDown, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { formatDuration } from '#shared/duration.ts'
import { type Part, type Run, statusOf } from '#shared/run/state.ts'
import { formatCost } from '#shared/wording.ts'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { clockTime, useNow } from '../ui/time.ts'
import { VirtualList } from '../ui/VirtualList.tsx'
import { failedItems, progressOf } from './marks.ts'
import { useShownRun } from './shown-run.ts'
import { labelOf, stepRows } from './step-rows.ts'

const HEADINGS = ['Step', 'Started', 'Took', 'Tries', 'Model', 'Tokens in', 'Out', 'Cost']

function Figures({ part, isLive }: { part: Part; isLive: boolean }): ReactNode {
  const now = useNow(isLive)
  const { started, ended = isLive ? now : undefined, usage } = part
  const work = part.kind === 'work' ? part : undefined
  const hasUsage = !work || work.models !== undefined
  return (
    <>
      <span>{started !== undefined && clockTime(started)}</span>
      <span>{started !== undefined && ended !== undefined && formatDuration(Math.max(0, ended - started))}</span>
      <span>{work?.attempts || ''}</span>
      <span className="one-line" title={work?.models?.join(', ')}>
        {work?.models?.join(', ')}
      </span>
      <span>{hasUsage && usage.input.toLocaleString('en')}</span>
      <span>{hasUsage && usage.output.toLocaleString('en')}</span>
      <span>{hasUsage && formatCost(usage.cost_usd)}</span>
    </>
  )
}

export function StepsTab({ run, onPick }: { run: Run; onPick(path: string): void }): ReactNode {
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set())
  const picked = useShownRun((shown) => shown.picked)
  const rows = stepRows(run.root, opened)

  function drawRow(index: number): ReactNode {
    const row = rows[index]
    if (!row) return null
    const { work, key, depth, canOpen } = row
    const [label, status, isOpen] = [labelOf(row), statusOf(work), opened.has(key)]
    const note =
      status === 'failed'
        ? work.error
        : progressOf(work)
            .slice(0, row.isRound && work.visit > 0 ? -1 : undefined)
            .join(' · ')
    return (
      <>
        <button
          type="button"
          className="pick step-row figures"
          aria-current={work.path === picked}
          onClick={() => onPick(work.path)}
        >
          <span className="row" style={{ paddingLeft: depth * 20 }}>
            <StatusGlyph status={status} />
            <span className="one-line step-name">{label}</span>
            <span className={failedItems(work) > 0 ? 'one-line is-error' : 'one-line muted'}>{note}</span>
          </span>
          <Figures part={work} isLive={status === 'running'} />
        </button>
        {canOpen && (
          <button
            type="button"
            className="step-opener"
            style={{ left: 2 + depth * 20 }}
            aria-label={`What is in ${label}`}
            aria-expanded={isOpen}
            onClick={() => setOpened(opened.symmetricDifference(new Set([key])))}
          >
            {isOpen ? <ChevronDown /> : <ChevronRight />}
          </button>
        )}
      </>
    )
  }

  return (
    <>
      <div className="step-row step-headings eyebrow figures">
        {HEADINGS.map((heading) => (
          <span key={heading}>{heading}</span>
        ))}
      </div>
      <VirtualList label="Steps of the run" count={rows.length} rowHeight={28}>
        {drawRow}
      </VirtualList>
      <div className="step-row step-totals figures">
        <span className="row">
          Total
          <span className="one-line muted" title={run.start.modeReason}>
            Mode: {run.start.mode}
            {run.start.mode !== (run.root.graph.workflow.mode ?? 'auto') && `. ${run.start.modeReason}`}
          </span>
        </span>
        <Figures part={run.root} isLive={run.status === 'running'} />
      </div>
    </>
  )
}
