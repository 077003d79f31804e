import { setImmediate as nextTurn } from 'node:timers/promises'
import type { RunFilter } from '#shared/api/run-search.ts'
import type { RunSummary } from '#shared/api.ts'
import { timestamp } from '#shared/moment.ts'
import { RUN_MARKS, tagOf } from '#shared/run/marks.ts'
import type { Json } from '#shared/value.ts'
import type { Service } from '../service.ts'

const PAGE = 500

const COLUMNS: Record<string, (run: RunSummary) => Json | undefined> = {
  Run: ({ run }) => run,
  Status: ({ mark }) => RUN_MARKS[mark],
  Workflow: ({ workflow }) => workflow,
  Subject: ({ subject }) => subject,
  Step: ({ trouble }) => trouble?.title,
  Reason: ({ trouble, error }) => trouble?.reason ?? error,
  'Failed items': ({ failed_items = 0 }) => failed_items,
  Warnings: ({ warnings = 0 }) => warnings,
  Origin: ({ origin }) => origin,
  Worker: ({ worker }) => worker,
  Note: (run) => tagOf(run)?.label,
  Started: ({ started }) => timestamp(started),
  Seconds: ({ started, ended }) => ended && (ended - started) / 1000,
  'Cost ($)': ({ usage }) => usage.cost_usd,
  'Went on in': ({ sequel }) => sequel,
}

/** All the runs that pass a filter, newest first, as pieces of a CSV. No cell can be taken for a formula. */
export async function* runsAsCsv(
  { overview, runs }: Service,
  workspace: string,
  filter: RunFilter,
): AsyncGenerator<string> {
  const { writeRows } = await import('../../connectors/documents/csv-write.ts')
  yield writeRows([Object.keys(COLUMNS)], 'runs.csv')
  for (let until: number | undefined; ; await nextTurn()) {
    const page = overview.search(workspace, { ...filter, until }, PAGE)
    const last = page.at(-1)
    if (!last) return
    until = runs.row(last.run).key
    yield writeRows(
      page.map((run) => Object.values(COLUMNS).map((cell) => cell(run))),
      'runs.csv',
    )
  }
}
