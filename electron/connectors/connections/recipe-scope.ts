import { type CelFunc, type CelInput, CelScalar, celEnv, celFunc, isCelError, plan } from '@bufbuild/cel'
import { present, Refusal } from '#shared/errors.ts'
import { fromCel, toCel } from '#shared/expr/cel-values.ts'
import { environment } from '#shared/expr/environment.ts'
import type { Expression } from '#shared/expr/expression.ts'
import { expandMacros } from '#shared/expr/macros.ts'
import { template } from '#shared/expr/template.ts'
import { MOMENT_HELP, parseMoment, timestamp } from '#shared/moment.ts'
import { type Json, type JsonObject, own, toText } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { gridRecords, gridRows, gridUpdates } from './grid.ts'

// The templates of a recipe have these functions, besides those of any expression.

function refuse(message: string): never {
  throw new Refusal(message)
}

function instant(text: string): string {
  return timestamp(parseMoment(text) ?? refuse(`"${excerpt(text, 40)}" ${MOMENT_HELP}`))
}

const FUNCTIONS: Record<string, (...values: never[]) => Json> = {
  refuse,
  instant,
  toText: (value: Json) => toText(value ?? ''),
  toRecord: (pairs: [string, Json][]) => Object.fromEntries(pairs),
  merge: (record: JsonObject, changes: JsonObject) => ({ ...record, ...changes }),
  gridRecords,
  gridRows,
  gridUpdates,
}

const funcs = Object.entries(FUNCTIONS).map(
  ([name, work]): CelFunc =>
    celFunc(name, Array(work.length).fill(CelScalar.DYN), CelScalar.DYN, (...values) =>
      toCel(work(...(values.map(fromCel) as never[]))),
    ),
)
const recipeEnvironment = celEnv({ funcs: [...environment.funcs, ...funcs] })
const programs = new WeakMap<Expression, Expression['program']>()

/** The names that a recipe's templates read. */
export class RecipeScope {
  readonly #known: Map<string, Json>
  readonly #templates: JsonObject

  constructor(known: JsonObject, templates: JsonObject = {}) {
    this.#known = new Map(Object.entries(known))
    this.#templates = templates
  }

  set(name: string, value: Json): void {
    this.#known.set(name, value)
  }

  #get(name: string): Json {
    if (!this.#known.has(name)) this.set(name, this.fill(present(own(this.#templates, name), name)))
    return this.#known.get(name) ?? null
  }

  #evaluate(expression: Expression): Json {
    const program = programs.get(expression) ?? plan(recipeEnvironment, expandMacros(expression.syntax))
    programs.set(expression, program)
    const names = expression.reads.map(({ path }) => `${path[0]}`)
    const result = program(Object.fromEntries(names.map((name): [string, CelInput] => [name, toCel(this.#get(name))])))
    return isCelError(result) ? refuse(result.message) : fromCel(result)
  }

  fill(written: Json, kind: 'typed' | 'address' = 'typed'): Json {
    const { expressions, fill } = template(written, kind)
    return fill(expressions.map((expression) => this.#evaluate(expression)))
  }
}
