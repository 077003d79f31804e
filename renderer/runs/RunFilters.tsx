import type { ReactNode } from 'react'
import type { Origin } from '#shared/run/events.ts'
import { RUN_MARKS } from '#shared/run/marks.ts'
import { useLive } from '../core/live.ts'
import { useWorkspace } from '../core/location.ts'
import { Button } from '../ui/Button.tsx'
import { type Choice, Select } from '../ui/choices.tsx'
import { BETWEEN, type Filters, showRuns, useRunFilters } from './run-filters.ts'

export const ORIGINS: Record<Origin, string> = {
  canvas: 'Canvas',
  command: 'Command',
  chat: 'Chat',
  worker: 'Worker',
  api: 'API',
  mcp: 'MCP',
}
const PERIODS = [
  { value: '1', label: 'Today' },
  { value: '7', label: 'Last 7 days' },
  { value: '30', label: 'Last 30 days' },
  { value: BETWEEN, label: 'Between…' },
]

const choicesOf = (labels: Record<string, string>): Choice<string>[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }))

/** How many of the filters that fold away are set. */
export function countFilters({ workflow, mark, cause, origin, period }: Filters): number {
  return [workflow, mark, cause, origin, period].filter(Boolean).length
}

export function RunFilters(): ReactNode {
  const filters = useRunFilters()
  const workflows = useLive('runs.workflows', { workspace: useWorkspace() }, 'runs', 'workflows').data ?? []
  // A group of failures is one workflow's.
  const set = (key: keyof Filters, value: string): void =>
    useRunFilters.setState({ [key]: value, ...(key === 'workflow' && { cause: '' }) })
  const choose = (key: keyof Filters, label: string, choices: Choice<string>[]): ReactNode => (
    <Select
      aria-label={label}
      value={filters[key]}
      choices={[{ value: '', label: `Any ${label.toLowerCase()}` }, ...choices]}
      onChange={(value) => set(key, value)}
    />
  )
  const day = (key: keyof Filters, label: string): ReactNode => (
    <input
      className="input"
      type="date"
      aria-label={label}
      value={filters[key]}
      onChange={({ target }) => set(key, target.value)}
    />
  )
  return (
    <search className="row run-filters" aria-label="Filters">
      {choose(
        'workflow',
        'Workflow',
        workflows.map((value) => ({ value, label: value })),
      )}
      {choose('mark', 'Status', choicesOf(RUN_MARKS))}
      {choose('origin', 'Origin', choicesOf(ORIGINS))}
      {choose('period', 'Date', PERIODS)}
      {filters.period === BETWEEN && day('firstDay', 'First day')}
      {filters.period === BETWEEN && day('lastDay', 'Last day')}
      {filters.cause && <span className="run-tag">Needs attention</span>}
      {countFilters(filters) > 0 && (
        <Button look="quiet" onClick={() => showRuns({ text: filters.text })}>
          Clear
        </Button>
      )}
    </search>
  )
}
