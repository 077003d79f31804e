import { Refusal } from '#shared/errors.ts'
import { replay } from '#shared/run/advance.ts'
import { changedWorkflow } from '../../engine/local/changes.ts'
import { spentBudget } from '../../engine/local/monthly-budget.ts'
import type { HeldRun } from '../../store/held-runs.ts'
import type { Store } from '../../store/store.ts'

// Runs that wait since the month's budget is spent are answered together, and let go when there is money again.

export function changedSinceHeld(store: Store, { key, workflow }: HeldRun): string | undefined {
  return changedWorkflow(store, replay(store.journals.read(key)), workflow)
}

/** Call this in a transaction. The supervisor takes them up. */
export function answerHeld({ tasks, journals }: Store, held: HeldRun[], action: string, asStarted: boolean): void {
  for (const { key, task } of held.filter(({ task }) => tasks.close(task))) {
    const values = { action }
    journals.signal(
      key,
      action === 'reject' ? { type: 'stop' } : { type: 'answer', task, values, asStarted, inTurn: true },
    )
  }
}

/** One of each workflow at a time, so that they stop again if the new budget runs out. */
export function releaseAffordable(store: Store): void {
  for (const [workspace, held] of Map.groupBy(store.held.first(), ({ workspace }) => workspace)) {
    if (!hasBudgetLeft(store, workspace)) continue
    // Those of a workflow that has changed stay under the one question, in place of each asking its own.
    const unchanged = held.filter((run) => changedSinceHeld(store, run) === undefined)
    if (unchanged.length > 0) store.database.write(() => answerHeld(store, unchanged, 'approve', false))
  }
}

function hasBudgetLeft(store: Store, workspace: string): boolean {
  try {
    return spentBudget(store, workspace) === undefined
  } catch (error) {
    // Settings with a mistake in them say nothing of the budget.
    if (error instanceof Refusal) return false
    throw error
  }
}
