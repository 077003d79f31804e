import { placePins } from '#shared/debug/pins.ts'
import { present } from '#shared/errors.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { Store } from '../../store/store.ts'

/** A run from the canvas gets its workflow's pins, but for the step that it is to go up to. No other run gets any. */
export function withTrial({ pins: stored }: Store, start: RunStart, until?: string): RunStart {
  const { workspace, workflow, workflows, origin, file } = start
  if (origin !== 'canvas' || file !== undefined) return { ...start, until }
  const placed = placePins(stored.list(workspace, workflow), present(workflows[workflow]))
  const pins = Array.from(placed).flatMap(([{ key }, id]) => (id === until ? [] : [[id, stored.output(key)] as const]))
  return { ...start, until, ...(pins.length > 0 && { pins: Object.fromEntries(pins) }) }
}
