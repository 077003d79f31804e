import type { FailureLog, LoggedFailure } from '#shared/triggers/records.ts'
import type { FailureRow } from '../../store/failures.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerId } from '../../store/triggers.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'

const WHILE_WATCHING_MS = 60_000

/** Undefined once its run is deleted. */
function described({ runs }: Store, failure: FailureRow): LoggedFailure | undefined {
  const { key, workspace, run, worker, notice } = failure
  if (run === null) {
    const { workflow = null } = loadTrigger(workspace, worker ?? '')
    const isUnstarted = failure.unstarted !== null
    const cause = JSON.stringify([workspace, worker, { isUnstarted }])
    return { key, cause, run, worker, workflow, step: null, error: notice ?? '', input: '', subject: '', isUnstarted }
  }
  const row = runs.find(run)
  if (!row) return undefined
  const { workflow, trouble, error, input, subject, origin, failed_items } = runs.head(row)
  return {
    key,
    cause: JSON.stringify([workspace, workflow, row.cause]),
    run,
    worker,
    workflow,
    step: trouble?.step ?? null,
    error: error ?? trouble?.reason ?? '',
    ...(row.status === 'done' && { failed_items }),
    input,
    subject,
    wasWatched: origin === 'canvas' && (row.ended ?? 0) - row.started < WHILE_WATCHING_MS,
  }
}

/** A worker hears of those in its workspace, but for its own and any that its own have led to. */
export function failureLog(store: Store, reader?: TriggerId): FailureLog {
  const { failures } = store
  const isHeard = ({ key, workspace }: FailureRow): boolean =>
    !reader || (workspace === reader.workspace && !failures.workersBehind(key).includes(reader.name))
  const isOthers = ({ run, workflow }: LoggedFailure): boolean =>
    !reader || run === null || workflow !== loadTrigger(reader.workspace, reader.name).workflow
  return {
    latest: () => failures.latest(),
    after(key, limit) {
      const rows = failures.after(key, limit)
      const heard = rows.filter(isHeard).flatMap((row) => described(store, row) ?? [])
      return { failures: heard.filter(isOthers), last: rows.at(-1)?.key ?? key }
    },
    find(key) {
      const row = failures.find(key)
      return row && described(store, row)
    },
    isSeenTo: (key) => failures.isSeenTo(key),
  }
}
