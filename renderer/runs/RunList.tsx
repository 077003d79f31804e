import { type ReactNode, useRef, useState } from 'react'
import type { RunFilter } from '#shared/api/run-search.ts'
import type { RunSummary } from '#shared/api.ts'
import { formatDuration } from '#shared/duration.ts'
import { originText } from '#shared/run/receipt-text.ts'
import { formatSpent } from '#shared/run/usage.ts'
import { useCall } from '../core/api.ts'
import { useSelectedRun } from '../core/selected-run.ts'
import { Notice } from '../ui/Notice.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { dayAndTime } from '../ui/time.ts'
import { VirtualList } from '../ui/VirtualList.tsx'

const PAGE = 100
export const RUN_ROW_HEIGHT = 48

export interface RunPages {
  runs: RunSummary[] | undefined
  error: string | undefined
  /** Set while there may be older ones. */
  loadMore?(): void
}

/** The runs of one workflow, or else those that pass a filter. */
export function useRunPages(workspace: string, which: { name: string } | { filter: RunFilter }): RunPages {
  const [limit, setLimit] = useState(PAGE)
  const channel = 'name' in which ? 'runs.list' : 'runs.search'
  // A search may read every run, which is too much to do for each event of one that is under way.
  const isSearch = 'filter' in which && which.filter.text !== undefined
  const { data, error } = useCall(
    channel,
    { workspace, limit, ...which },
    'workflows',
    ...(isSearch ? [] : (['runs'] as const)),
  )
  // The list stays, and keeps its place, while the next page comes.
  const latest = useRef(data)
  latest.current = error ? undefined : (data ?? latest.current)
  return { runs: latest.current, error, ...(data?.length === limit && { loadMore: () => setLimit(limit * 2) }) }
}

interface RunListProps extends RunPages {
  namesWorkflows?: boolean
  onPick(run: string): void
}

export function RunList({ runs = [], error: fault, loadMore, namesWorkflows, onPick }: RunListProps): ReactNode {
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
        const { run, workflow, status, started, ended, usage, input, error, origin, quiet } = summary
        const subject = error || (quiet && ['Nothing new', input].filter(Boolean).join(' · ')) || input
        const when = dayAndTime(started)
        return (
          <button type="button" className="pick" aria-current={run === shown} onClick={() => onPick(run)}>
            <StatusGlyph status={status} />
            <span className="grow">
              <strong className="one-line">{namesWorkflows ? workflow : when}</strong>
              <small className="one-line">
                {namesWorkflows
                  ? [when, subject].filter(Boolean).join(' · ')
                  : subject || `From ${originText({ origin })}`}
              </small>
            </span>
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
