import type { WorkerListing } from '#shared/api/workers.ts'
import { timestamp } from '#shared/moment.ts'
import type { Trigger } from '#shared/triggers/file.ts'
import type { Store } from '../../store/store.ts'
import type { WorkerId } from '../../store/workers.ts'
import { loadWorker } from '../../workspace/worker-files.ts'
import { review } from './approval.ts'
import { workerProblems } from './launching.ts'

const MOST_LISTED = 5

function inWords(trigger: Trigger): string {
  if (trigger.kind === 'webhook') return 'When its webhook is called'
  if (trigger.kind === 'watch') return `When a file lands in ${trigger.glob}`
  const { reading, zone } = trigger.schedule
  return zone ? `${reading} (${zone})` : reading
}

function inputOf({ runs }: Store, run: string): string | undefined {
  const row = runs.find(run)
  return row && runs.summary(row).input
}

export function workerListing(store: Store, worker: WorkerId): WorkerListing {
  const { workers } = store
  const enabled = review(store, worker) !== undefined
  const [row, file] = [workers.find(worker), loadWorker(worker.workspace, worker.name)]
  const { trigger, workflow = null } = file
  const runs = (row ? workers.runs(row.key, MOST_LISTED) : []).map((run) => ({
    ...run,
    started: timestamp(run.started),
    late: run.late === 1,
    ...(trigger?.kind === 'watch' && { file: inputOf(store, run.run) }),
  }))
  // After the clock is set back, the times that have had their runs do not come again.
  const from = Math.max(Date.now(), row?.since ?? 0)
  return {
    name: worker.name,
    workflow,
    enabled,
    next: enabled && trigger?.kind === 'schedule' ? timestamp(trigger.schedule.next(from)) : null,
    last: runs[0]?.started ?? null,
    trigger: trigger?.kind ?? null,
    when: trigger ? inWords(trigger) : '',
    runs,
    missed: (row ? workers.misses(row.key, MOST_LISTED) : []).map((miss) => ({ ...miss, time: timestamp(miss.time) })),
    notice: row?.notice ?? null,
    problems: workerProblems(worker.workspace, file),
  }
}
