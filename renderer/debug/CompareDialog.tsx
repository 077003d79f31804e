import { ArrowRight, Equal, GitCompareArrows } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RunComparison } from '#shared/api/debugging.ts'
import type { RunSummary } from '#shared/api.ts'
import type { ComparedStep, Difference, Figures, Pair } from '#shared/debug/comparison.ts'
import { formatDuration } from '#shared/duration.ts'
import type { RunStart } from '#shared/run/events.ts'
import { RUN_MARKS } from '#shared/run/marks.ts'
import { addDollars, formatSpent } from '#shared/run/usage.ts'
import { excerpt, formatCost } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { Select, Switch } from '../ui/choices.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Diff } from '../ui/Diff.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { type Status, StatusGlyph, statusName } from '../ui/StatusGlyph.tsx'
import { dayAndTime } from '../ui/time.ts'
import { VirtualList } from '../ui/VirtualList.tsx'
import './debug.css'

type Amounts = Pair<number | null | undefined>

function changeOf([before, after]: Amounts, format: (amount: number) => string): string {
  if (typeof before !== 'number' || typeof after !== 'number') return ''
  const change = addDollars(after, -before)
  return change === 0 ? '' : `${change > 0 ? '+' : '−'}${format(Math.abs(change))}`
}

function Total({ label, texts, change }: { label: string; texts: string[]; change: string }): ReactNode {
  return (
    <span className="figures">
      <span className="muted">{label}</span> {texts.join(' → ')} {change && <strong>({change})</strong>}
    </span>
  )
}

function Statuses({ statuses }: { statuses: (Status | undefined)[] }): ReactNode {
  const [before, after] = statuses.map((status) => status && <StatusGlyph key={status} status={status} />)
  return (
    <span className="compare-statuses">
      <span>{before}</span>
      <span>{after}</span>
    </span>
  )
}

function outcomeOf(side: Figures | null): string {
  if (!side) return 'Not in the workflow'
  return `${statusName(side.status)}${side.standIn ? `, ${side.standIn === 'pinned' ? 'pinned' : 'reused'}` : ''}`
}

function Differences({ differences }: { differences: Difference[] | undefined }): ReactNode {
  if (differences?.length === 0) {
    return (
      <Empty icon={Equal} title="No difference">
        It got and gave the same in both runs.
      </Empty>
    )
  }
  return differences?.map(({ label, diff }) => (
    <section key={label} className="field" aria-label={label}>
      <h4 className="field-label">{label}</h4>
      <Diff text={diff} />
    </section>
  ))
}

function StepDifferences({ runs, step: { title, sides } }: { runs: Pair<string>; step: ComparedStep }): ReactNode {
  const [before, after] = sides
  const { data, error } = useCall('runs.differences', { runs, paths: [before?.path ?? null, after?.path ?? null] })
  return (
    <>
      <div className="row">
        <h3 className="grow one-line">{title}</h3>
        <span className="muted">
          {outcomeOf(before)} → {outcomeOf(after)}
        </span>
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      <Differences differences={data} />
    </>
  )
}

function Compared({ comparison: { runs, steps, first, whole } }: { comparison: RunComparison }): ReactNode {
  const [picked, setPicked] = useState(first === null ? undefined : steps[first])
  const [hidesSame, setHidesSame] = useState(false)
  const listed = [undefined, ...steps.filter(({ changes }) => !hidesSame || changes.length > 0)]
  const took = runs.map(({ started, ended }) => ended && ended - started) as Amounts

  function drawRow(index: number): ReactNode {
    const step = listed[index]
    const [before, after] = step?.sides ?? []
    const changes = step?.changes ?? whole.map(({ label }) => label)
    return (
      <button type="button" className="pick compare-row" aria-current={step === picked} onClick={() => setPicked(step)}>
        <Statuses statuses={(step?.sides ?? runs).map((side) => side?.status)} />
        <span className="grow" style={{ paddingLeft: (step?.depth ?? 0) * 16 }}>
          <span className="row">
            <strong className="one-line">{step?.title ?? 'The whole run'}</strong>
            {first !== null && step === steps[first] && <span className="tag">First difference</span>}
          </span>
          <small className="one-line">{changes.join(', ') || 'The same'}</small>
        </span>
        <span className="figures run-figures">
          <small>{changeOf([before?.took, after?.took], formatDuration)}</small>
          <small>{changeOf([before?.cost, after?.cost], formatCost)}</small>
        </span>
      </button>
    )
  }

  return (
    <>
      <div className="row compare-totals">
        <Total
          label="Time"
          texts={took.map((time) => (typeof time === 'number' ? formatDuration(time) : 'unknown'))}
          change={changeOf(took, formatDuration)}
        />
        <Total
          label="Cost"
          texts={runs.map(({ usage }) => formatSpent(usage))}
          change={changeOf(runs.map(({ usage }) => usage.cost_usd) as Amounts, formatCost)}
        />
        <span className="grow" />
        <Switch label="Only steps that differ" checked={hidesSame} onChange={setHidesSame} />
      </div>
      <div className="compare">
        <VirtualList label="Steps of both runs" count={listed.length} rowHeight={48}>
          {drawRow}
        </VirtualList>
        <section className="stack" aria-label="Differences">
          {picked ? (
            <StepDifferences runs={[runs[0].run, runs[1].run]} step={picked} />
          ) : (
            <>
              <h3>The whole run</h3>
              <Differences differences={whole} />
            </>
          )}
        </section>
      </div>
    </>
  )
}

function Chooser({ runs, start: { run: shown, reuses } }: { runs: RunSummary[]; start: RunStart }): ReactNode {
  const place = runs.findIndex(({ run }) => run === shown)
  const older = (runs.find(({ run }) => run === reuses?.run) ?? runs[place + 1])?.run
  const [pair, setPair] = useState<Pair<string>>(older ? [older, shown] : [shown, runs[place - 1]?.run ?? shown])
  const { data, error } = useCall('runs.compare', { runs: pair })
  const choices = runs.map(({ run, started, mark, subject }) => ({
    value: run,
    label: [dayAndTime(started), RUN_MARKS[mark], excerpt(subject, 40), run].filter(Boolean).join(' · '),
  }))
  return (
    <>
      <div className="row compare-runs">
        <Select aria-label="Before" value={pair[0]} choices={choices} onChange={(run) => setPair([run, pair[1]])} />
        <ArrowRight />
        <Select aria-label="After" value={pair[1]} choices={choices} onChange={(run) => setPair([pair[0], run])} />
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {data ? <Compared key={pair.join()} comparison={data} /> : !error && <div className="compare waiting" />}
    </>
  )
}

/** It opens on a run beside the one that it went on from, or else the one before it. */
export function CompareDialog({ start, onClose }: { start: RunStart; onClose(): void }): ReactNode {
  const { data: runs, error } = useCall('runs.comparable', { run: start.run })
  return (
    <Dialog title={`Compare two runs of /${runs?.[0]?.workflow ?? start.workflow}`} size="wide" onClose={onClose}>
      {error && <Notice tone="error">{error}</Notice>}
      {runs && runs.length > 1 && <Chooser runs={runs} start={start} />}
      {runs && runs.length < 2 && (
        <Empty icon={GitCompareArrows} title="There is only this run">
          Run the workflow again, and the two can be compared step by step.
        </Empty>
      )}
    </Dialog>
  )
}
