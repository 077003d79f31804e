import type { TriggerListing, TriggerRun } from '#shared/api/triggers.ts'
import { present } from '#shared/errors.ts'
import { timestamp } from '#shared/moment.ts'
import { startsWithFile } from '#shared/triggers/registry.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerId } from '../../store/triggers.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { clusterWorker } from '../cluster/switches.ts'
import { review } from './approval.ts'
import { triggerProblems } from './launching.ts'

const MOST_LISTED = 5

function standingOf(
  { runs }: Store,
  run: string,
  hasFile: boolean,
): Pick<TriggerRun, 'subject' | 'mark' | 'sequel' | 'file'> {
  const { subject, mark, sequel, input } = runs.summary(present(runs.find(run)))
  return { subject, mark, ...(sequel && { sequel }), ...(hasFile && { file: input }) }
}

export function triggerListing(store: Store, trigger: TriggerId): TriggerListing {
  const { triggers } = store
  const isOnHere = review(store, trigger) !== undefined
  const [row, file] = [triggers.find(trigger), loadTrigger(trigger.workspace, trigger.name)]
  const { source, workflow = null } = file
  const remote = file.isOnCluster ? clusterWorker(store.appState, trigger) : undefined
  const enabled = isOnHere || remote !== undefined
  const latest = file.isOnCluster
    ? store.clusterRuns.ofWorker(trigger.workspace, workflow ?? '', trigger.name, MOST_LISTED)
    : row && triggers.runs(row.key, MOST_LISTED)
  const runs = (latest ?? []).map((run) => ({
    ...run,
    started: timestamp(run.started),
    late: run.late === 1,
    ...standingOf(store, run.run, startsWithFile(source?.kind)),
  }))
  // After the clock is set back, the times that have had their runs do not come again.
  const from = Math.max(Date.now(), row?.since ?? 0)
  return {
    name: trigger.name,
    workflow,
    enabled,
    next: enabled && source?.schedule ? timestamp(source.schedule.next(from)) : null,
    last: runs[0]?.started ?? null,
    trigger: source?.kind ?? null,
    when: source?.when ?? '',
    runs,
    missed: (remote?.misses ?? (row ? triggers.misses(row.key, MOST_LISTED) : [])).map((miss) => ({
      ...miss,
      time: timestamp(miss.time),
    })),
    deliveries: store.deliveries.recent(trigger).map((delivery) => ({ ...delivery, time: timestamp(delivery.time) })),
    notice: remote ? null : (row?.notice ?? null),
    problems: [...triggerProblems(trigger.workspace, file), ...(remote?.notice ? [remote.notice] : [])],
  }
}
