import { create } from 'zustand'
import type { RunFilter } from '#shared/api/run-search.ts'
import type { RunMark } from '#shared/run/marks.ts'
import { useLocation } from '../core/location.ts'
import { showView } from '../core/navigation.ts'
import { showRun } from '../core/selected-run.ts'

/** As the controls hold them. Empty is any. */
export interface Filters {
  text: string
  workflow: string
  mark: RunMark | ''
  /** That of a group of failures, in `workflow`. */
  cause: string
  origin: string
  period: string
  firstDay: string
  lastDay: string
}

const NO_FILTERS: Filters = {
  text: '',
  workflow: '',
  mark: '',
  cause: '',
  origin: '',
  period: '',
  firstDay: '',
  lastDay: '',
}

export const BETWEEN = 'between'

export const useRunFilters = create<Filters>(() => NO_FILTERS)

// Filters that were forgotten would hide runs at the next visit.
useLocation.subscribe(
  ({ view }, before) => before.view === 'runs' && view !== 'runs' && useRunFilters.setState(NO_FILTERS),
)

/** The table, with just these filters. */
export function showRuns(filters: Partial<Filters> = {}): void {
  showView('runs')
  showRun(undefined)
  useRunFilters.setState({ ...NO_FILTERS, ...filters })
}

export function showReceipt(run: string): void {
  showView('runs')
  showRun(run)
}

function midnight(day: Date, daysLater: number): number | undefined {
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() + daysLater).getTime() || undefined
}

export function filterOf({ period, firstDay, lastDay, ...texts }: Filters): RunFilter {
  const given = Object.fromEntries(Object.entries(texts).filter(([, value]) => value.trim() !== ''))
  if (period === BETWEEN)
    return {
      ...given,
      since: midnight(new Date(`${firstDay}T12:00`), 0),
      before: midnight(new Date(`${lastDay}T12:00`), 1),
    }
  return period ? { ...given, since: midnight(new Date(), 1 - Number(period)) } : given
}
