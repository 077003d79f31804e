import { traceRenamed } from '#shared/debug/renamed-run.ts'
import type { Store } from '../../store/store.ts'
import type { RunStorage } from '../execution/storage.ts'

export function storageIn(store: Store): RunStorage {
  return {
    saveLog: store.saves,
    state: store.states,
    filesOf: (run) => store.files.of(`run ${run}`),
    isApproved: (workspace, approval) => store.approvals.has(workspace, approval),
    approvalsOf: (workspace) => store.approvals.list(workspace),
    approve: (workspace, approval) => store.approvals.add(workspace, approval),
    noteWatchEffect: (start, effect) => store.watched.noteEffect(start, effect),
    earlierRun(run, asOf) {
      const row = store.runs.find(run)
      if (!row) return undefined
      const renames = store.renames.since({ workspace: row.workspace, at: row.started }, asOf)
      return traceRenamed(store.journals.read(row.key), renames)
    },
  }
}
