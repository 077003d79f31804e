import type { ReactNode } from 'react'
import type { RunFilter } from '#shared/api/run-search.ts'
import type { Origin } from '#shared/run/events.ts'
import { useCall } from '../core/api.ts'
import { type Choice, Select } from '../ui/choices.tsx'
import { statusName } from '../ui/StatusGlyph.tsx'

/** As the controls hold them. Empty is any. */
export interface Filters {
  text: string
  workflow: string
  status: string
  origin: string
  period: string
  firstDay: string
  lastDay: string
}

export const NO_FILTERS: Filters = {
  text: '',
  workflow: '',
  status: '',
  origin: '',
  period: '',
  firstDay: '',
  lastDay: '',
}

const STATUSES = ['running', 'waiting', 'done', 'failed', 'stopped', 'rejected'] as const
const ORIGINS: Record<Origin, string> = {
  canvas: 'Canvas',
  command: 'Command',
  chat: 'Chat',
  worker: 'Worker',
  api: 'API',
  mcp: 'MCP',
}
const BETWEEN = 'between'
const PERIODS = [
  { value: '1', label: 'Today' },
  { value: '7', label: 'Last 7 days' },
  { value: '30', label: 'Last 30 days' },
  { value: BETWEEN, label: 'Between…' },
]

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

interface RunFiltersProps {
  workspace: string
  filters: Filters
  onChange(filters: Filters): void
}

export function RunFilters({ workspace, filters, onChange }: RunFiltersProps): ReactNode {
  const workflows = useCall('runs.workflows', { workspace }, 'runs', 'workflows').data ?? []
  const bound = (key: keyof Filters): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: filters[key],
    onChange: ({ target }) => onChange({ ...filters, [key]: target.value }),
  })
  const choose = (key: keyof Filters, label: string, choices: Choice<string>[]): ReactNode => (
    <Select
      aria-label={label}
      value={filters[key]}
      choices={[{ value: '', label: `Any ${label.toLowerCase()}` }, ...choices]}
      onChange={(value) => onChange({ ...filters, [key]: value })}
    />
  )
  return (
    <search className="run-filters">
      <input
        className="input"
        type="search"
        aria-label="Search the runs"
        placeholder="Search inputs, outputs and errors"
        {...bound('text')}
      />
      {choose(
        'workflow',
        'Workflow',
        workflows.map((value) => ({ value, label: value })),
      )}
      {choose(
        'status',
        'Status',
        STATUSES.map((value) => ({ value, label: statusName(value) })),
      )}
      {choose(
        'origin',
        'Origin',
        Object.entries(ORIGINS).map(([value, label]) => ({ value, label })),
      )}
      {choose('period', 'Date', PERIODS)}
      {filters.period === BETWEEN && (
        <>
          <input className="input" type="date" aria-label="First day" {...bound('firstDay')} />
          <input className="input" type="date" aria-label="Last day" {...bound('lastDay')} />
        </>
      )}
    </search>
  )
}
