import { withFrontValue } from '#shared/agents/editing.ts'
import { triggerPath } from '#shared/triggers/file.ts'
import type { Store } from '../../store/store.ts'
import { loadTrigger, triggerNames, writeTrigger } from '../../workspace/trigger-files.ts'
import { approveAgain, approveDigest, review, reviewAll } from './approval.ts'
import { workflowPath } from './dependencies.ts'

// What becomes of triggers when the app changes a workflow.

/** They stay on. Call this before the file is written. */
export function beforeWorkflowSave(store: Store, workspace: string, name: string, text: string): void {
  approveDigest(store, workspace, workflowPath(name), text)
}

/** They take the new name. Call this in a transaction, which keeps other processes from judging a half-done change. */
export function renameWithTriggers(
  store: Store,
  workspace: string,
  from: string,
  to: string,
  rename: () => void,
): void {
  const rewrites = triggerNames(workspace).flatMap((name) => {
    const { workflow, text } = loadTrigger(workspace, name)
    return workflow === from && text !== null ? { name, text: withFrontValue(text, ['workflow'], to) } : []
  })
  for (const { name, text } of rewrites) approveDigest(store, workspace, triggerPath(name), text)
  rename()
  for (const { name, text } of rewrites) {
    try {
      writeTrigger(workspace, name, text)
    } catch {
      // The workflow has its new name all the same, and this trigger is switched off with a notice below.
    }
  }
  reviewAll(store, workspace)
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
