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
    eventsOf(run) {
      const row = store.runs.find(run)
      return row && store.journals.read(row.key)
    },
  }
}
