import { setTimeout as sleep } from 'node:timers/promises'
import type { GraphStep } from '#shared/flow/graph/graph.ts'
import type { EventBody } from '#shared/run/events.ts'
import type { Run, StepRun } from '#shared/run/state.ts'
import type { Job } from './job.ts'

const CLOCK_CHECK_MS = 1000

/** In short naps, since a timer stands still while a laptop sleeps. */
export async function sleepUntil(moment: number, job: Job): Promise<void> {
  while (Date.now() < moment)
    await sleep(Math.min(moment - Date.now(), CLOCK_CHECK_MS), undefined, { signal: job.signal })
}

/** Whether the event starts an item, or another try of one, of a step with a `rate`. */
export function isPaced({ order: { runNode } }: Job, { type }: EventBody): boolean {
  if (runNode.kind === 'frame' || runNode.index === undefined || !runNode.node.step.rate) return false
  return type === 'step.started' || type === 'try.started'
}

/** The turns that this process has given, which the journal may not have yet. */
const turns = new WeakMap<Run, Map<GraphStep, number>>()

/** A rate holds for its step in the whole run, so for all the items of a group around it together. */
export async function waitForTurn(job: Job): Promise<void> {
  const { run } = job.host
  const { node } = job.order.runNode as StepRun
  const given = turns.get(run) ?? new Map<GraphStep, number>()
  turns.set(run, given)
  const due = (): number => (given.get(node) ?? run.lastStarts.get(node) ?? -Infinity) + (node.step.rate ?? 0)
  while (Date.now() < due()) await sleepUntil(due(), job)
  given.set(node, Date.now())
}
