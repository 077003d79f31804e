import type { TriggerListing } from '#shared/api/triggers.ts'
import { timestamp } from '#shared/moment.ts'
import type { TriggerSource } from '#shared/triggers/file.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerId } from '../../store/triggers.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { review } from './approval.ts'
import { triggerProblems } from './launching.ts'

const MOST_LISTED = 5

function inWords(source: TriggerSource): string {
  if (source.kind === 'webhook') return 'When its webhook is called'
  if (source.kind === 'watch') return `When a file lands in ${source.glob}`
  const { reading, zone } = source.schedule
  return zone ? `${reading} (${zone})` : reading
}

function inputOf({ runs }: Store, run: string): string | undefined {
  const row = runs.find(run)
  return row && runs.summary(row).input
}

export function triggerListing(store: Store, trigger: TriggerId): TriggerListing {
  const { triggers } = store
  const enabled = review(store, trigger) !== undefined
  const [row, file] = [triggers.find(trigger), loadTrigger(trigger.workspace, trigger.name)]
  const { source, workflow = null } = file
  const runs = (row ? triggers.runs(row.key, MOST_LISTED) : []).map((run) => ({
    ...run,
    started: timestamp(run.started),
    late: run.late === 1,
    ...(source?.kind === 'watch' && { file: inputOf(store, run.run) }),
  }))
  // After the clock is set back, the times that have had their runs do not come again.
  const from = Math.max(Date.now(), row?.since ?? 0)
  return {
    name: trigger.name,
    workflow,
    enabled,
    next: enabled && source?.kind === 'schedule' ? timestamp(source.schedule.next(from)) : null,
    last: runs[0]?.started ?? null,
    trigger: source?.kind ?? null,
    when: source ? inWords(source) : '',
    runs,
    missed: (row ? triggers.misses(row.key, MOST_LISTED) : []).map((miss) => ({ ...miss, time: timestamp(miss.time) })),
    notice: row?.notice ?? null,
    problems: triggerProblems(trigger.workspace, file),
  }
}
