import { Refusal } from '../errors.ts'
import type { Parameter } from '../schema/parameters.ts'
import { misfit, type Shape } from '../schema/shape.ts'
import { type JsonObject, own } from '../value.ts'
import { excerpt, suggestion } from '../wording.ts'

export type Signature = {
  name: string
  parameters: Parameter[]
  returns: Shape
  /** The return type as it is written. */
  returnsText: string
  description: string
}

/** `round(value: number, precision?: number): number`. */
export function formatSignature({ name, parameters, returnsText }: Signature): string {
  const list = parameters.map((parameter) => `${parameter.name}${parameter.optional ? '?' : ''}: ${parameter.typeText}`)
  return `${name}(${list.join(', ')}): ${returnsText}`
}

export function unknownFunction(module: string, name: string, known: readonly string[]): string {
  return `${module} exports no function "${excerpt(name)}".${suggestion(name, known)}`
}

export function unknownArgument({ name, parameters }: Signature, argument: string): string {
  const known = parameters.map((parameter) => parameter.name)
  return `${name} has no parameter "${excerpt(argument)}".${suggestion(argument, known)}`
}

/** Refuses arguments that do not fit. A null for an optional one counts as left out, unless its type names null. */
export function checkedArguments(signature: Signature, given: JsonObject): JsonObject {
  const stray = Object.keys(given).find((key) => !signature.parameters.some(({ name }) => name === key))
  if (stray !== undefined) throw new Refusal(unknownArgument(signature, stray))
  const entries = signature.parameters.flatMap(({ name, shape, optional }) => {
    const subject = `The argument "${name}" of ${signature.name}`
    const value = own(given, name)
    if (value === undefined) {
      if (optional) return []
      throw new Refusal(`${subject} is missing.`)
    }
    const fault = misfit(shape, value, subject)
    if (optional && value === null && (fault || shape.kind === 'unknown')) return []
    if (fault) throw new Refusal(fault)
    return [[name, value] as const]
  })
  return Object.fromEntries(entries)
}
