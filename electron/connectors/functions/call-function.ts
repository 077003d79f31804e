import { Refusal, StepwellError, withoutEffect } from '#shared/errors.ts'
import { callMath, MATH_MODULE } from '#shared/functions/math.ts'
import { checkedArguments, unknownFunction } from '#shared/functions/signature.ts'
import { type Json, type JsonObject, own } from '#shared/value.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { inChild } from '../processes/pool.ts'
import { tooLarge, tooLong } from './limits.ts'
import type { Place } from './parameters.ts'
import type { Program } from './sandbox.ts'
import { readExports } from './signatures.ts'
import { unbarred } from './source.ts'

const TIME_LIMIT_MS = 10_000
// The sandbox keeps its own time and can name the line, but not from inside a long built-in such as a sort.
const OVERTIME_MS = 5000
// The same goes for its memory, which does not count what its helpers hold.
const PROCESS_BYTES = 1536 * 1024 * 1024

interface Surroundings {
  workspace: string
  timeLimitMs?: number
  /** Rules whose files it may not load. */
  barred?: string[]
  /** Gets what was written to the console, before the result or the failure. */
  onLog?(lines: string[]): void
}

export type FunctionCall = Surroundings & { module: string; name: string; arguments: JsonObject }

export async function runProgram(program: Program, around: Surroundings, signal: AbortSignal): Promise<Json> {
  const { workspace, timeLimitMs = TIME_LIMIT_MS, barred = [], onLog } = around
  const where = 'module' in program ? `${program.module}: ` : ''
  const outcome = await inChild('function', { workspace, program, timeLimitMs, barred }, signal, {
    ms: Math.min(timeLimitMs + OVERTIME_MS, 2 ** 31 - 1),
    message: `${where}${tooLong(program, timeLimitMs)}`,
    memory: { bytes: PROCESS_BYTES, message: `${where}${tooLarge(program)}` },
  })
  onLog?.(outcome.log)
  if ('value' in outcome) return outcome.value
  const { failure, isRefusal } = outcome
  throw isRefusal ? new Refusal(failure.message, failure) : withoutEffect(new StepwellError(failure.message, failure))
}

export async function callFunction(call: FunctionCall, signal: AbortSignal): Promise<Json> {
  const { workspace, module, name, barred = [] } = call
  if (module === MATH_MODULE) return callMath(name, call.arguments)
  const target = unbarred(fileInWorkspace(workspace, module), barred)
  const exported = readExports(workspace, module)
  const found = exported.find(({ signature }) => signature.name === name)
  const names = exported.map(({ signature }) => signature.name)
  if (!found) throw new Refusal(unknownFunction(module, name, names))

  const given = checkedArguments(found.signature, call.arguments)
  const values = found.places.flatMap((place) => valuesFor(place, given))
  return runProgram({ module: target, name, values }, call, signal)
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
