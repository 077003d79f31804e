import { callMath, MATH_MODULE } from '#shared/functions/math.ts'
import { toValue } from '#shared/value.ts'
import type { Executor } from './executor.ts'

export const callFunction: Executor<'function'> = async (
  context,
  { module, function: name, arguments: given = {} },
) => {
  if (module === MATH_MODULE) return toValue(callMath(name, given))
  const { workspace, signal, timeout: timeLimitMs } = context
  // The sandbox cannot stop to ask, so an ask rule bars a file too.
  const { deny, ask } = context.rules()
  const barred = [...deny, ...ask]
  const sandbox = await import('../connectors/functions/call-function.ts')
  return toValue(await sandbox.callFunction({ workspace, module, name, arguments: given, timeLimitMs, barred }, signal))
}
