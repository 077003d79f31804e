import { present } from '../errors.ts'
import type { GraphStep } from '../flow/graph/graph.ts'
import type { LeftOut, RunEvent } from './events.ts'
import { membersOf, statusOf } from './queries.ts'
import type { Frame, Run, RunNode, StepRun } from './state.ts'

// What can be read off the groups of a run.

export const WHY_LEFT_OUT: Record<LeftOut, string> = {
  filtered: 'it has no result',
  quiet: 'nothing in it is new',
  rejected: 'it was rejected',
}

/** The item that says most about its list: the first that failed, or else waits, or else the first. */
export function tellingItem({ list }: StepRun): StepRun | undefined {
  const items = list?.items ?? []
  return items.find(({ phase }) => phase === 'failed') ?? items.find((item) => statusOf(item) === 'waiting') ?? items[0]
}

/**
 * A workflow's frame, and one for each group in it that has begun, so that each step is in one of them at most. Its
 * `steps` have their states, and the paths by which their inputs and outputs are asked for.
 *
 * @example
 * const chosen = new Map([['each', 11]])
 * const stepRuns = framesShown(run.root, chosen).flatMap(({ steps }) => steps)
 */
export function framesShown(frame: Frame, chosenItems?: ReadonlyMap<string, number>): Frame[] {
  const inner = frame.steps.flatMap((group) => {
    if (!group.node.members) return []
    const index = chosenItems?.get(group.node.step.id)
    const shown = group.list ? (index === undefined ? tellingItem(group) : group.list.items[index]) : group
    const members = shown && membersOf(shown)
    return members ? framesShown(members, chosenItems) : []
  })
  return [frame, ...inner]
}

/** The latest round of a step of this workflow, once for each item of the groups around it that has begun. */
export function runsOf(frame: Frame, node: GraphStep): StepRun[] {
  const groups = node.group && runsOf(frame, node.group).flatMap((group) => group.list?.items ?? group)
  return (groups?.flatMap((group) => membersOf(group) ?? []) ?? [frame]).map(({ steps }) => present(steps[node.index]))
}

/**
 * If the event has finished an item of a group, lets go of its members, which the scheduler never looks at again. It is
 * for a run that is being driven or followed: one that is read keeps them.
 */
export function forgetMembers({ nodes }: Run, event: RunEvent): void {
  const item = event.type === 'step.done' ? nodes.get(event.path) : undefined
  if (item?.kind !== 'step' || !item.node.members || item.index === undefined || item.frame.group) return
  const forget = (runNode: RunNode): void => {
    nodes.delete(runNode.path)
    if (runNode.kind === 'frame') for (const step of runNode.steps) forget(step)
    else {
      if (runNode.previous) forget(runNode.previous)
      for (const inner of runNode.list?.items ?? runNode.calls ?? []) forget(inner)
    }
  }
  for (const frame of item.calls ?? []) forget(frame)
  item.calls = undefined
}
