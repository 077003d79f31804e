import { ChevronDown, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { create } from 'zustand'
import { formatDuration } from '#shared/duration.ts'
import type { RunLog } from '#shared/run/log.ts'
import { progressKey } from '#shared/run/model-calls.ts'
import type { RunNode, StepRun } from '#shared/run/state.ts'
import { grouped } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { costText } from '../core/cost.ts'
import { failedItems, itemStatusOf, progressOf, reuseLabel } from '../core/run-marks.ts'
import { useSelectedRun } from '../core/selected-run.ts'
import { Segments } from '../ui/choices.tsx'
import { Message } from '../ui/Message.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { clockTime, useNow } from '../ui/time.ts'
import { VirtualList } from '../ui/VirtualList.tsx'
import { labelOf, stepRows } from './step-rows.ts'
import { TimeAxis, TimeBar } from './TimeBar.tsx'

const LOOKS = [
  { value: 'table', label: 'Table' },
  { value: 'timeline', label: 'Timeline' },
] as const

/** It stays as it was chosen from one run to the next. */
const useLook = create<{ look: (typeof LOOKS)[number]['value'] }>(() => ({ look: 'table' }))

const hasModels = ({ run }: RunLog): boolean => run.modelCalls.size > 0 || run.root.usage.cost_usd !== 0

function Headings({ runLog, isTimed }: { runLog: RunLog; isTimed: boolean }): ReactNode {
  const ofModels = isTimed ? ['Cost'] : ['Model', 'Tokens in', 'Out', 'Cost']
  const headings = [...(isTimed ? ['Took'] : ['Started', 'Took', 'Tries']), ...(hasModels(runLog) ? ofModels : [])]
  return (
    <>
      {isTimed && <TimeAxis runLog={runLog} />}
      {headings.map((heading) => (
        <span key={heading}>{heading}</span>
      ))}
    </>
  )
}

interface FiguresProps {
  runNode: RunNode
  isLive: boolean
  /** Set for the timeline. */
  timed: RunLog | undefined
  showsModels: boolean
}

function Figures({ runNode, isLive, timed, showsModels }: FiguresProps): ReactNode {
  const now = useNow(isLive)
  const { started, ended = isLive ? now : undefined, usage } = runNode
  const stepRun = runNode.kind === 'step' ? runNode : undefined
  const hasUsage = !stepRun || stepRun.models !== undefined
  const took = (
    <span>{started !== undefined && ended !== undefined && formatDuration(Math.max(0, ended - started))}</span>
  )
  const cost = showsModels && <span>{hasUsage && costText(runNode, 'unknown')}</span>
  if (timed) {
    return (
      <>
        <TimeBar runLog={timed} runNode={runNode} />
        {took}
        {cost}
      </>
    )
  }
  return (
    <>
      <span>{started !== undefined && clockTime(started)}</span>
      {took}
      <span>{stepRun?.attempts || ''}</span>
      {showsModels && (
        <>
          <span className="one-line" title={stepRun?.models?.join(', ')}>
            {stepRun?.models?.join(', ')}
          </span>
          <span>{hasUsage && grouped(usage.input)}</span>
          <span>{hasUsage && grouped(usage.output)}</span>
        </>
      )}
      {cost}
    </>
  )
}

function ItemWords({ run, item }: { run: string; item: StepRun }): ReactNode {
  const { data } = useCall('runs.items', { run, path: item.parent.path, index: item.order })
  return <span className="one-line item-words">{data?.[0]}</span>
}

function Progress({ path }: { path: string }): ReactNode {
  const text = useSelectedRun(({ streams }) => streams[progressKey(path)])
  return text && <span className="one-line muted figures">{text}</span>
}

export function StepsTab({ runLog, onPick }: { runLog: RunLog; onPick(path: string): void }): ReactNode {
  const { run } = runLog
  const { look } = useLook()
  const timed = look === 'timeline' ? runLog : undefined
  const showsModels = hasModels(runLog)
  const rowClass = ['step-row figures', timed && 'timed', !showsModels && 'no-models'].filter(Boolean).join(' ')
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set())
  const picked = useSelectedRun((shown) => shown.picked)
  const rows = stepRows(run.root, opened)

  function drawRow(index: number): ReactNode {
    const row = rows[index]
    if (!row) return null
    const { stepRun, key, depth, canOpen } = row
    const [label, status, isOpen] = [labelOf(row), itemStatusOf(stepRun), opened.has(key)]
    const progress = progressOf(stepRun).slice(0, row.isRound && stepRun.visit > 0 ? -1 : undefined)
    const note = [reuseLabel(stepRun), ...(status === 'failed' ? [stepRun.failure?.message] : progress)]
      .filter(Boolean)
      .join(' · ')
    return (
      <>
        <button
          type="button"
          className={`pick ${rowClass}`}
          aria-current={stepRun.path === picked}
          onClick={() => onPick(stepRun.path)}
        >
          <span className="row" style={{ paddingLeft: depth * 20 }}>
            <StatusGlyph status={status} />
            <span className="one-line step-name">{label}</span>
            {stepRun.index !== undefined && <ItemWords run={run.start.run} item={stepRun} />}
            <span className={failedItems(stepRun) > 0 ? 'one-line is-error' : 'one-line muted'}>
              <Message>{note}</Message>
            </span>
            {status === 'running' && <Progress path={stepRun.path} />}
          </span>
          <Figures timed={timed} showsModels={showsModels} runNode={stepRun} isLive={status === 'running'} />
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
      <div className={`step-headings eyebrow ${rowClass}`}>
        <span className="row">
          Step
          <Segments
            label="Show the steps as"
            value={look}
            choices={LOOKS}
            onChange={(chosen) => useLook.setState({ look: chosen })}
          />
        </span>
        <Headings runLog={runLog} isTimed={timed !== undefined} />
      </div>
      <VirtualList label="Steps of the run" count={rows.length} rowHeight={28}>
        {drawRow}
      </VirtualList>
      <div className={`step-totals ${rowClass}`}>
        <span className="row">
          Total
          <span className="one-line muted" title={run.start.modeReason}>
            Mode: {run.start.mode}
          </span>
        </span>
        <Figures timed={timed} showsModels={showsModels} runNode={run.root} isLive={run.status === 'running'} />
      </div>
      {run.start.mode !== (run.root.graph.workflow.mode ?? 'auto') && (
        <p className="field-help mode-reason">{run.start.modeReason}</p>
      )}
    </>
  )
}
