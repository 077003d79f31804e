import { type FileRecord, filesOfValue } from '../files/record.ts'
import type { PinnedOutput } from '../run/events.ts'
import { runsOf } from '../run/groups.ts'
import { itemOf, withGroupRuns, workflowFrameOf } from '../run/queries.ts'
import type { StepRun } from '../run/state.ts'
import { own, type Value } from '../value.ts'

// A pin on a member of a repeated group holds an output for each item, which finds its own wherever it stands in the list.

/** Undefined for a step that is in no repeated group. */
function itemKey(stepRun: StepRun): string | undefined {
  const items = withGroupRuns(stepRun).filter((each) => each !== stepRun && each.index !== undefined)
  return items.length > 0 ? JSON.stringify(items.map(itemOf)) : undefined
}

export function pinnedOutput({ text, data, items = {} }: PinnedOutput, stepRun: StepRun): Value | undefined {
  const key = itemKey(stepRun)
  if (key !== undefined) return own(items, key)
  // What one item gave is not the output of a step that has left its group.
  return Object.keys(items).length > 0 ? undefined : { text, data }
}

export function filesOfPin(pin: PinnedOutput): FileRecord[] {
  return [pin, ...Object.values(pin.items ?? {})].flatMap(filesOfValue)
}

/** A step's output as a pin, with what it gave for the other items too. */
export function pinOf(stepRun: StepRun, output: Value): PinnedOutput {
  if (itemKey(stepRun) === undefined) return output
  const items = runsOf(workflowFrameOf(stepRun.frame), stepRun.node).flatMap((each) =>
    each.output ? [[itemKey(each), each.output]] : [],
  )
  return { ...output, items: Object.fromEntries(items) }
}
