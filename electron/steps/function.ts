import { callMath, MATH_MODULE } from '#shared/functions/math.ts'
import type { StepContext } from '#shared/run/context.ts'
import { toValue } from '#shared/value.ts'
import type { Executor } from './executor.ts'

/** Puts what was written to the console in the run's events. */
export function logTo(context: StepContext): (lines: string[]) => void {
  return (lines) => {
    for (const [place, line] of lines.entries()) context.note(`log:${place}`, 'log', line)
  }
}

export const callFunction: Executor<'function'> = async (
  context,
  { module, function: name, arguments: given = {} },
) => {
  if (module === MATH_MODULE) return toValue(callMath(name, given))
  const { workspace, signal, timeout: timeLimitMs } = context
  // The sandbox cannot stop to ask, so an ask rule bars a file too.
  const { deny, ask } = context.rules()
  const around = { workspace, timeLimitMs, barred: [...deny, ...ask], onLog: logTo(context) }
  const sandbox = await import('../connectors/functions/call-function.ts')
  return toValue(await sandbox.callFunction({ ...around, module, name, arguments: given }, signal))
}
