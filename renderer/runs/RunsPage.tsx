import {
  ChartColumn,
  ChevronDown,
  ChevronLeft,
  ChevronUp,
  Download,
  ListFilter,
  ReceiptText,
  SearchX,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { ANY_CAUSE } from '#shared/api/run-search.ts'
import { call } from '../core/api.ts'
import { useLive } from '../core/live.ts'
import { useWorkspace } from '../core/location.ts'
import { showRun, useSelectedRun } from '../core/selected-run.ts'
import { showInStudio } from '../core/studio-section.ts'
import { useAfterPause } from '../ui/after-pause.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { SearchField } from '../ui/SearchField.tsx'
import { toast } from '../ui/toasts.tsx'
import { FailureGroups } from './FailureGroups.tsx'
import { countFilters, RunFilters } from './RunFilters.tsx'
import { type RunLine, RunTable } from './RunTable.tsx'
import { filterOf, showRuns, useRunFilters } from './run-filters.ts'
import { SequelNotice } from './Sequel.tsx'
import { SpendChart } from './SpendChart.tsx'
import './run-table.css'

const PAGE = 100
/** A search may read every run, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 80

function useSearched(text: string): string {
  const settled = useAfterPause(text, TYPING_PAUSE_MS)
  return text === '' ? text : settled
}

function WayBack({ run, lines }: { run: string; lines: RunLine[] }): ReactNode {
  const ids = lines.flatMap((line) => ('run' in line ? line.run : []))
  const place = ids.indexOf(run)
  const [newer, older] = place < 0 ? [] : [ids[place - 1], ids[place + 1]]
  return (
    <div className="way-back-to-runs">
      <div className="row">
        <Button look="quiet" icon={ChevronLeft} onClick={() => showRun(undefined)}>
          All runs
        </Button>
        <h1 className="unseen">Receipt</h1>
        <span className="grow" />
        <IconButton icon={ChevronUp} label="Newer run" disabled={!newer} onClick={() => showRun(newer)} />
        <IconButton icon={ChevronDown} label="Older run" disabled={!older} onClick={() => showRun(older)} />
      </div>
      <SequelNotice run={run} />
    </div>
  )
}

function NoRuns({ isFiltered }: { isFiltered: boolean }): ReactNode {
  return isFiltered ? (
    <Empty icon={SearchX} title="No run matches" action={<Button onClick={() => showRuns()}>Show all runs</Button>}>
      Try fewer words or filters.
    </Empty>
  ) : (
    <Empty
      icon={ReceiptText}
      title="No runs in this workspace yet"
      action={<Button onClick={() => showInStudio('workflows')}>Choose a workflow to run</Button>}
    >
      Every run leaves a receipt here: what each step did, how long it took and what it cost.
    </Empty>
  )
}

/** The table of runs, which gives all its room to a run's receipt once one is chosen. */
export function RunsPage({ receipt }: { receipt(run: string): ReactNode }): ReactNode {
  const [workspace, filters, shown] = [useWorkspace(), useRunFilters(), useSelectedRun(({ id }) => id)]
  const filter = filterOf({ ...filters, text: useSearched(filters.text) })
  const [limit, setLimit] = useState(PAGE)
  const [unfolded, setUnfolded] = useState<number[]>([])
  const [isFiltering, setFiltering] = useState(countFilters(filters) > 0)
  const [showsSpend, setShowsSpend] = useState(false)
  const [cameFrom, setCameFrom] = useState(shown)
  if (shown && shown !== cameFrom) setCameFrom(shown)
  const { data, error, isStale } = useLive('runs.lines', { workspace, filter, limit, unfolded }, 'runs', 'workflows')
  const lines = (data?.lines ?? []).flatMap((line): RunLine[] => ('fold' in line ? [line, ...line.runs] : [line]))

  if (shown) {
    return (
      <>
        <WayBack run={shown} lines={lines} />
        {receipt(shown)}
      </>
    )
  }

  async function save(): Promise<void> {
    const file = await call('desktop.exportRuns', { workspace, filter })
    if (file) toast({ message: `Saved as ${file}` })
  }
  const toggle = (fold: number): void =>
    setUnfolded(unfolded.includes(fold) ? unfolded.filter((other) => other !== fold) : [...unfolded, fold])
  const set = countFilters(filters)
  const wentWrong = filter.mark === 'failed' || filter.mark === 'flawed' ? filter.mark : undefined
  return (
    <>
      <header className="bar">
        <h1 className="grow">Runs</h1>
        <SearchField
          label="Search the runs"
          value={filters.text}
          onChange={(text) => useRunFilters.setState({ text })}
        />
        <Button icon={ListFilter} aria-pressed={isFiltering} onClick={() => setFiltering(!isFiltering)}>
          Filters{set > 0 && ` · ${set}`}
        </Button>
        <Button icon={ChartColumn} aria-pressed={showsSpend} onClick={() => setShowsSpend(!showsSpend)}>
          Spend
        </Button>
        <Button icon={Download} disabled={lines.length === 0} onClick={save}>
          Export
        </Button>
      </header>
      {isFiltering && <RunFilters />}
      {showsSpend && <SpendChart />}
      {(filter.cause || wentWrong) && (
        <FailureGroups
          workflow={filter.workflow}
          cause={filter.cause === ANY_CAUSE ? undefined : filter.cause}
          mark={wentWrong}
          isBrief
        />
      )}
      {error && <Notice tone="error">{error}</Notice>}
      <div className="run-lines" aria-busy={isStale}>
        {data && lines.length === 0 && <NoRuns isFiltered={set > 0 || filter.text !== undefined} />}
        {lines.length > 0 && (
          <RunTable
            lines={lines}
            cameFrom={cameFrom}
            onToggle={toggle}
            onMore={data?.hasMore ? () => setLimit(limit * 2) : undefined}
          />
        )}
      </div>
    </>
  )
}
