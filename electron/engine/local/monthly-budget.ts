import { Refusal } from '#shared/errors.ts'
import { simpleForm } from '#shared/forms/form.ts'
import { timestamp } from '#shared/moment.ts'
import type { EventBody, Origin, RunStart, Task } from '#shared/run/events.ts'
import { addDollars } from '#shared/run/usage.ts'
import { formatCost } from '#shared/wording.ts'
import { spendOfMonth } from '../../store/spend.ts'
import type { Store } from '../../store/store.ts'
import { readSettings, workspaceBudget } from '../../workspace/settings.ts'
import { newId } from '../execution/ids.ts'

const IS_BY_HAND: Record<Origin, boolean> = {
  canvas: true,
  command: true,
  chat: true,
  worker: false,
  api: false,
  mcp: false,
}

/** The workspace's limit, if this month's spend has reached it. */
export function spentBudget({ database }: Store, workspace: string): number | undefined {
  const limit = workspaceBudget(readSettings(), workspace)
  if (limit === undefined) return undefined
  const spent = spendOfMonth(database, workspace, Date.now()).reduce((sum, { dollars }) => addDollars(sum, dollars), 0)
  return spent >= limit ? limit : undefined
}

/** A runner knows only a part of what its queue has spent, and cannot hold a run until there is money again. */
export function withBudget(store: Store, start: RunStart): RunStart {
  const isExempt = IS_BY_HAND[start.origin] || (start.cluster && start.origin === 'worker')
  const limit = isExempt ? undefined : spentBudget(store, start.workspace)
  if (limit !== undefined && start.cluster)
    throw new Refusal(`The month’s budget of ${formatCost(limit)} is spent, so nothing was sent to the cluster.`)
  return limit === undefined ? start : { ...start, overBudget: limit }
}

export function budgetTask(limit: number): Task {
  return {
    id: newId(),
    kind: 'budget',
    title: `The month’s budget of ${formatCost(limit)} is spent`,
    note: 'Runs that nobody started by hand wait before their first step. They go on by themselves if you raise the budget in Settings, or when the month ends.',
    details: [],
    form: simpleForm({ approve: 'Run all that wait', one: 'Run only this one', reject: 'Stop all that wait' }),
  }
}

/** A run that was held begins now, so it reads what the runs before it have left. Call this in a transaction. */
export function lateBeginning(
  { runs, states }: Store,
  start: RunStart,
): Extract<EventBody, { type: 'run.released' }>['begins'] {
  // It has to read what the steps that it reuses did.
  if (start.reuses) return undefined
  const state = states.valuesFor(start) ?? {}
  states.giveFiles({ ...start, state })
  const { workspace, file, forWorker } = start
  const workflow = runs.find(start.run)?.workflow ?? start.workflow
  const last =
    forWorker === undefined
      ? runs.lastSuccess(workspace, workflow, file)
      : runs.lastSuccessOfTrigger(workspace, workflow, forWorker)
  const facts = {
    ...start.facts,
    started: timestamp(Date.now()),
    last_success: last === undefined ? null : timestamp(last),
  }
  return { state, facts }
}
