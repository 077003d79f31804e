import { useVirtualizer } from '@tanstack/react-virtual'
import { ChevronDown, ChevronRight } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react'
import type { QuietRuns } from '#shared/api/run-search.ts'
import type { RunSummary } from '#shared/api.ts'
import { runName } from '#shared/chat.ts'
import { formatDuration } from '#shared/duration.ts'
import { counted, listed } from '#shared/wording.ts'
import { costText } from '../core/cost.ts'
import { showRun } from '../core/selected-run.ts'
import { MarkGlyph } from '../ui/MarkGlyph.tsx'
import { Message } from '../ui/Message.tsx'
import { shortMoment } from '../ui/time.ts'
import { ORIGINS } from './RunFilters.tsx'
import { RunTag, reasonText } from './Sequel.tsx'

const ROW_HEIGHT = 36
const COLUMNS = ['Status', 'Workflow', 'Subject', 'Reason', 'Origin', 'Start', 'Time', 'Cost']
const STEP_BY_KEY: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 }

export type RunLine = RunSummary | QuietRuns

function RunRow({ summary, takesFocus }: { summary: RunSummary; takesFocus: boolean }): ReactNode {
  const { run, workflow, subject, mark, sequel, origin, worker, started, ended, trouble, usage } = summary
  const [reason, opener] = [reasonText(summary), useRef<HTMLButtonElement>(null)]
  useEffect(
    () => void (takesFocus && document.activeElement === document.body && opener.current?.focus()),
    [takesFocus],
  )
  return (
    <tr data-mark={mark}>
      <td>
        <MarkGlyph mark={mark} />
      </td>
      <td title={workflow}>{runName(workflow).replace(/^\//, '')}</td>
      <td>
        <div className="row">
          <button
            ref={opener}
            type="button"
            className="opener one-line"
            title={[subject, reason].filter(Boolean).join('\n')}
            onClick={() => showRun(run)}
          >
            {subject || <span className="muted">No input</span>}
          </button>
          <RunTag run={summary} />
        </div>
      </td>
      <td>
        <div className="row">
          {sequel && (
            <button
              type="button"
              className="run-tag"
              title="Show the run that went on from it"
              onClick={() => showRun(sequel)}
            >
              {mark === 'mended' ? 'Mended' : 'Gone on from'}
              <ChevronRight />
            </button>
          )}
          <span className="one-line reason">
            {mark === 'failed' && trouble?.title && <span className="when-wide">{trouble.title}: </span>}
            <Message>{reason}</Message>
          </span>
        </div>
      </td>
      <td className="when-wide" title={worker}>
        {ORIGINS[origin]}
      </td>
      <td className="figures">{shortMoment(started)}</td>
      <td className="figures when-wide">{ended !== null && formatDuration(ended - started)}</td>
      <td className="figures">{usage.cost_usd !== 0 && costText(summary, 'unknown')}</td>
    </tr>
  )
}

function FoldRow({ quiet, onToggle }: { quiet: QuietRuns; onToggle(): void }): ReactNode {
  const { count, workflows, first, last, runs } = quiet
  const Arrow = runs.length > 0 ? ChevronDown : ChevronRight
  return (
    <tr className="muted">
      <td>
        <Arrow />
      </td>
      <td colSpan={COLUMNS.length - 1}>
        <button type="button" className="opener one-line" aria-expanded={runs.length > 0} onClick={onToggle}>
          {counted(count, 'run')} found nothing new · {shortMoment(first)} to {shortMoment(last)} · {listed(workflows)}
          {runs.length > 0 && runs.length < count && ` · the latest ${runs.length} follow`}
        </button>
      </td>
    </tr>
  )
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = STEP_BY_KEY[event.key]
  const openers = [...event.currentTarget.querySelectorAll<HTMLElement>('.opener')]
  const now = openers.findIndex((opener) => opener.closest('tr')?.contains(document.activeElement))
  if (!step || now < 0) return
  event.preventDefault()
  openers[now + step]?.focus()
}

interface RunTableProps {
  lines: RunLine[]
  /** The run whose receipt has just been closed. The table opens on it. */
  cameFrom: string | undefined
  onToggle(fold: number): void
  /** Set while there are older ones. */
  onMore?(): void
}

/** Draws only the rows that are in view. */
export function RunTable({ lines, cameFrom, onToggle, onMore }: RunTableProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const place = useRef(lines.findIndex((line) => 'run' in line && line.run === cameFrom))
  const rows = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: Math.max(0, place.current - 5) * ROW_HEIGHT,
    overscan: 6,
  })
  const shown = rows.getVirtualItems()
  const padding = { paddingTop: shown[0]?.start, paddingBottom: rows.getTotalSize() - (shown.at(-1)?.end ?? 0) }
  return (
    <div ref={scroller} className="run-table">
      <table aria-label="Runs" onKeyDown={moveFocus}>
        <thead>
          <tr>
            {COLUMNS.map((name) => (
              <th key={name} className={name === 'Origin' || name === 'Time' ? 'when-wide' : undefined}>
                {name === 'Status' ? <span className="unseen">{name}</span> : name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody style={padding}>
          {shown
            .flatMap(({ index }) => lines[index] ?? [])
            .map((line) =>
              'run' in line ? (
                <RunRow key={line.run} summary={line} takesFocus={line.run === cameFrom} />
              ) : (
                <FoldRow key={line.fold} quiet={line} onToggle={() => onToggle(line.fold)} />
              ),
            )}
        </tbody>
      </table>
      {onMore && (
        <button type="button" className="link-button older" onClick={onMore}>
          Show older runs
        </button>
      )}
    </div>
  )
}
