import { formatDuration } from '#shared/duration.ts'
import { Refusal } from '#shared/errors.ts'
import { callMath, MATH_MODULE } from '#shared/functions/math.ts'
import { checkedArguments, unknownFunction } from '#shared/functions/signature.ts'
import { type Json, type JsonObject, own } from '#shared/value.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { inChild } from '../processes/pool.ts'
import type { Place } from './parameters.ts'
import { readExports } from './signatures.ts'
import { unbarred } from './source.ts'

const TIME_LIMIT_MS = 10_000
// The sandbox keeps its own time and can name the line, but not from inside a long built-in such as a sort.
const OVERTIME_MS = 5000

export type FunctionCall = {
  workspace: string
  module: string
  name: string
  arguments: JsonObject
  timeLimitMs?: number
  /** Rules whose files it may not load. */
  barred?: string[]
}

export async function callFunction(call: FunctionCall, signal: AbortSignal): Promise<Json> {
  const { workspace, module, name, timeLimitMs = TIME_LIMIT_MS, barred = [] } = call
  if (module === MATH_MODULE) return callMath(name, call.arguments)
  const target = unbarred(fileInWorkspace(workspace, module), barred)
  const exported = readExports(workspace, module)
  const found = exported.find(({ signature }) => signature.name === name)
  const names = exported.map(({ signature }) => signature.name)
  if (!found) throw new Refusal(unknownFunction(module, name, names))

  const given = checkedArguments(found.signature, call.arguments)
  const values = found.places.flatMap((place) => valuesFor(place, given))
  const tooLong = `${name} passed the limit of ${formatDuration(timeLimitMs)} for one function.`
  return inChild('function', { workspace, module: target, name, values, timeLimitMs, tooLong, barred }, signal, {
    ms: Math.min(timeLimitMs + OVERTIME_MS, 2 ** 31 - 1),
    message: `${target}: ${tooLong}`,
  })
}

function valuesFor({ takes, parameters }: Place, given: JsonObject): (Json | undefined)[] {
  const entries = parameters.map(({ name }) => [name, own(given, name)] as const)
  if (takes === 'record') {
    const present = entries.flatMap(([name, value]) => (value === undefined ? [] : [[name, value] as const]))
    return [Object.fromEntries(present)]
  }
  const value = entries[0]?.[1]
  if (takes === 'value') return [value]
  return Array.isArray(value) ? value : []
}
