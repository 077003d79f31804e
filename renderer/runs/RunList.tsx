import { type ReactNode, useRef, useState } from 'react'
import type { RunSummary } from '#shared/api.ts'
import { formatDuration } from '#shared/duration.ts'
import { originText } from '#shared/run/receipt-text.ts'
import { formatSpent } from '#shared/run/usage.ts'
import { useCall } from '../core/api.ts'
import { useSelectedRun } from '../core/selected-run.ts'
import { MarkGlyph } from '../ui/MarkGlyph.tsx'
import { Notice } from '../ui/Notice.tsx'
import { dayAndTime } from '../ui/time.ts'
import { VirtualList } from '../ui/VirtualList.tsx'
import { RunTag, reasonText } from './Sequel.tsx'

const PAGE = 100
export const RUN_ROW_HEIGHT = 48

export interface RunPages {
  runs: RunSummary[] | undefined
  error: string | undefined
  /** Set while there may be older ones. */
  loadMore?(): void
}

export function useRunPages(workspace: string, name: string): RunPages {
  const [limit, setLimit] = useState(PAGE)
  const { data, error } = useCall('runs.list', { workspace, limit, name }, 'workflows', 'runs')
  // The list stays, and keeps its place, while the next page comes.
  const latest = useRef(data)
  latest.current = error ? undefined : (data ?? latest.current)
  return { runs: latest.current, error, ...(data?.length === limit && { loadMore: () => setLimit(limit * 2) }) }
}

interface RunListProps extends RunPages {
  onPick(run: string): void
}

export function RunList({ runs = [], error: fault, loadMore, onPick }: RunListProps): ReactNode {
  const shown = useSelectedRun(({ id }) => id)
  if (fault) return <Notice tone="error">{fault}</Notice>
  return (
    <VirtualList label="Runs" count={runs.length + (loadMore ? 1 : 0)} rowHeight={RUN_ROW_HEIGHT}>
      {(index) => {
        const summary = runs[index]
        if (!summary) {
          return (
            <button type="button" className="pick link-button" onClick={loadMore}>
              Show older runs
            </button>
          )
        }
        const { run, subject, status, mark, started, ended, usage, origin } = summary
        const about = [subject && dayAndTime(started), reasonText(summary) || `From ${originText({ origin })}`]
        return (
          <button type="button" className="pick" aria-current={run === shown} onClick={() => onPick(run)}>
            <MarkGlyph mark={mark} />
            <span className="grow">
              <strong className="one-line">{subject || dayAndTime(started)}</strong>
              <small className="one-line">{about.filter(Boolean).join(' · ')}</small>
            </span>
            <RunTag run={summary} />
            <span className="figures run-figures">
              <small>{ended === null ? status : formatDuration(ended - started)}</small>
              <small>{formatSpent(usage)}</small>
            </span>
          </button>
        )
      }}
    </VirtualList>
  )
}
