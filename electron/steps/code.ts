import type { Scope } from '#shared/expr/expression.ts'
import { readsOfCode } from '#shared/functions/code.ts'
import { isObject, type Json, type JsonObject, type KeyPath, own, toValue } from '#shared/value.ts'
import type { Executor } from './executor.ts'
import { logTo } from './function.ts'

/** With a `part`, only that half of a step's result, since a list's text is as large as the list. */
function partOf(value: Json, part: KeyPath[number] | undefined, before: Json | undefined): Json {
  if (part === undefined || !isObject(value)) return value
  return { ...(isObject(before) && before), [part]: own(value, `${part}`) ?? null }
}

/** Only what the code names is copied into the sandbox. */
function globalsFor(code: string, { steps, ...scope }: Scope): JsonObject {
  const results: JsonObject = Object.create(null)
  const globals: JsonObject = { steps: results }
  for (const [name, key, part] of readsOfCode(code)) {
    const value = own(scope as JsonObject, `${name}`)
    if (value !== undefined) globals[`${name}`] = partOf(value, key, globals[`${name}`])
    for (const id of name !== 'steps' ? [] : key === undefined ? steps.names() : [`${key}`]) {
      const result = steps.get(id)
      if (result !== undefined) results[id] = partOf(result, part, results[id])
    }
  }
  return globals
}

export const runCode: Executor<'code'> = async (context, { code }) => {
  const { workspace, signal, timeout: timeLimitMs } = context
  const program = { code, globals: globalsFor(code, context.scope()) }
  const { runProgram } = await import('../connectors/functions/call-function.ts')
  return toValue(await runProgram(program, { workspace, timeLimitMs, onLog: logTo(context) }, signal))
}
