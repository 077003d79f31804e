import type { Store } from '../../store/store.ts'
import { approveAgain, approveDigest, review } from './approval.ts'
import { workflowPath } from './dependencies.ts'

// What becomes of triggers when the app changes a workflow.

/** They stay on. Call this before the file is written. */
export function beforeWorkflowSave(store: Store, workspace: string, name: string, text: string): void {
  approveDigest(store, workspace, workflowPath(name), text)
}

/** Gives the keys of those that the deletion has switched off. */
export function deleteWithTriggers(store: Store, workspace: string, remove: () => void): number[] {
  const enabled = store.triggers.all(workspace).filter((row) => row.enabled)
  remove()
  return enabled.filter((row) => !review(store, row)).map(({ key }) => key)
}

/** Those that its deletion switched off are on again, unless something else has changed or a person has said off. */
export function afterWorkflowRestore(store: Store, workspace: string, switchedOff: number[]): void {
  for (const row of store.triggers.all(workspace))
    if (switchedOff.includes(row.key) && row.notice !== null) approveAgain(store, row)
}
