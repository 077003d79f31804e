import type { StepRun } from '#shared/run/state.ts'
import type { Json } from '#shared/value.ts'

// What a step's records say about another try. For `recordOnce` they hold, in this order: `x:begun:1`, and then either
// the result `x`, or `x:undone:1` if it surely had no effect, or nothing if nobody can tell.

/** The value of an intent whose receiver will know it again, by its idempotency key. */
export const KEYED = 'keyed'

const INTENT = /^(.*):begun:(\d+)$/
const TOOL_CALL = /^(\d+:tool:\d+:\d+)(:call$|\/|$)/

function recordsOfTry({ records, attempts }: StepRun): Map<string, Json> {
  return new Map(records?.entries().filter(([name]) => name.startsWith(`${attempts}:`)))
}

/** Whether the try has begun something that must not be done twice, and nobody knows what came of it. */
export function isInDoubt(stepRun: StepRun): boolean {
  // A workflow that an agent runs as a tool has effects of its own.
  if (stepRun.phase === 'calling' && TOOL_CALL.test(stepRun.wait?.name ?? '')) return true
  const records = recordsOfTry(stepRun)
  const intent = [...records.keys()].findLast((name) => INTENT.test(name)) ?? ''
  const [, name, time] = INTENT.exec(intent) ?? []
  if (name === undefined || records.get(intent) === KEYED) return false
  // A tool's failure is a result too: the model has been told of it.
  return ![name, `${name}:undone:${time}`, TOOL_CALL.exec(name)?.[1] ?? name].some((end) => records.has(end))
}

/** The last record that the next try takes over, so that it goes on after what must not be done twice. */
export function lastToKeep(stepRun: StepRun): string | undefined {
  const records = recordsOfTry(stepRun)
  return [...records.keys()].findLast((name) => records.has(`${name}:begun:1`) || TOOL_CALL.test(name))
}
