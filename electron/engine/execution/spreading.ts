import { ELSEWHERE } from '#shared/debug/traces.ts'
import type { RunStart } from '#shared/run/events.ts'
import { limitsOf, stepOf, withAncestors } from '#shared/run/queries.ts'
import { type StepRun, workflowOf } from '#shared/run/state.ts'
import { isPartial } from '#shared/run/workflow-state.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import type { JsonObject } from '#shared/value.ts'
import { idFrom } from './ids.ts'
import type { Job } from './job.ts'
import type { Records } from './records.ts'

// On a cluster, each item of a long list of calls is a run of its own, which any runner may take.

const FEWEST_ITEMS = 20
const [FIRST_LOOK_MS, LAST_LOOK_MS] = [2000, 60_000]

/** Not where something around the call has to see into it, nor where sending it would take longer than doing it. */
export function spreads({ host }: Job, stepRun: StepRun, workflow: string): boolean {
  const { start } = host.run
  // A saved test has no storage to ask.
  if (!start.cluster || !host.storage.items || start.itemOf || start.redacted || isPartial(start)) return false
  if (stepRun.index === undefined || (stepOf(stepRun).list?.count ?? 0) < FEWEST_ITEMS) return false
  const isBound = withAncestors(stepRun).some(
    (above) =>
      limitsOf(above)?.cost !== undefined ||
      (above.kind === 'frame' ? above.graph.workflow.effects : above.node.step.retry),
  )
  return !isBound && workflowOf(start, workflow).nodes.some(({ type }) => stepDefinitions[type].touches !== 'nothing')
}

/** Where the run goes on from a failure, so does the item. */
function earlierItem({ host: { run, storage } }: Job, { path }: StepRun): RunStart['reuses'] {
  const { reuses, at } = run.start
  const earlier =
    reuses && reuses.from === undefined ? storage.earlierRun(reuses.run, at)?.traces.get(path)?.itemRun : undefined
  return earlier === undefined ? undefined : { run: earlier }
}

/** Leaves the outcome in the record `name`, as a call in this run would. */
export async function callElsewhere(
  job: Job,
  stepRun: StepRun,
  records: Records,
  name: string,
  call: { workflow: string; input: string; inputs: JsonObject },
): Promise<void> {
  const { run, storage } = job.host
  const { path } = stepRun
  const { workspace, workflows, offered, sources, origin, forWorker, modeReason, rules, facts, trigger, cluster } =
    run.start
  const id = idFrom(run.start.run, path, name)
  const start: RunStart = {
    ...{ run: id, at: Date.now(), ...call, mode: stepRun.frame.mode, itemOf: { run: run.start.run, path } },
    ...{ workspace, workflows, offered, sources, origin, forWorker, modeReason, rules, facts, trigger, cluster },
    reuses: earlierItem(job, stepRun),
  }
  const marked = records.inThisTry(ELSEWHERE)
  if (records.known(marked) === undefined)
    records.mark(marked, { kind: 'notice', message: `Sent to the runners as run ${id}` }, id)
  await job.committed()

  const result = await storage.items?.run(start, job.signal).finally(() => {
    if (job.isCancelled && !job.host.isReleasing) storage.items?.stop(id)
  })
  if (!result) {
    // It waits for a person or a time, so this item gives up its place meanwhile.
    let looks = 0
    while (records.known(records.inThisTry(`look:${looks}`)) !== undefined) looks += 1
    const wakeAt = Date.now() + Math.min(FIRST_LOOK_MS * 2 ** looks, LAST_LOOK_MS)
    return records.pause({ type: 'timer.set', path, name: records.inThisTry(`look:${looks}`), wakeAt })
  }
  const { outcome, usage, actions } = result
  for (const [index, { action, outcome: ending }] of actions.entries()) {
    const change = { path, name: `${name}:${index}` }
    job.emit({ type: 'change.begun', ...change, action, details: [] })
    if (ending === 'done') job.emit({ type: 'change.ended', ...change, hadEffect: true })
  }
  if (actions.length > 0)
    records.mark(
      records.inThisTry('effects'),
      undefined,
      actions.map(({ action }) => action),
    )
  job.emit({ type: 'recorded', path, name, value: outcome, usage })
}
