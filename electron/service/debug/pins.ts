import { placePins } from '#shared/debug/pins.ts'
import { present, Refusal } from '#shared/errors.ts'
import { graphOf, withGroups } from '#shared/flow/graph/graph.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { Store } from '../../store/store.ts'

/** A run from the canvas gets its workflow's pins, but for the step that it is to go up to and the groups around that. No other run gets any. */
export function withPins({ pins: stored }: Store, given: RunStart, until?: string, oneItem = false): RunStart {
  if (oneItem && until === undefined) throw new Refusal('Name the group or step that is to be tried with one item.')
  const start: RunStart = { ...given, until, ...(oneItem && { oneItem }) }
  const { workspace, workflow: name, workflows, origin, file } = start
  if (origin !== 'canvas' || file !== undefined) return start
  const workflow = present(workflows[name])
  const last = graphOf(workflow).byId.get(until ?? '')
  const toRun = last ? withGroups(last).map(({ step }) => step.id) : []
  const pins = Array.from(placePins(stored.list(workspace, name), workflow)).flatMap(([{ key }, id]) =>
    toRun.includes(id) ? [] : [[id, stored.output(key)] as const],
  )
  return { ...start, ...(pins.length > 0 && { pins: Object.fromEntries(pins) }) }
}
