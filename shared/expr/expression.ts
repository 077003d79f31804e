import { type CelInput, isCelError, plan } from '@bufbuild/cel'
import { messageOf, Refusal } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import { isObject, type Json, type JsonObject, type KeyPath, own, type Value } from '../value.ts'
import { counted, described, excerpt, suggestion } from '../wording.ts'
import { fromCel, type LazyRecord, lazyToCel, toCel } from './cel-values.ts'
import { environment } from './environment.ts'
import { BINDING_MACROS, expandMacros } from './macros.ts'
import { plainRead, type Survey, spell, survey } from './reads.ts'
import { parseSyntax, type Syntax, Unparsed } from './syntax.ts'

/** What an expression can read. A name that does not apply is left out. */
export interface Scope {
  input: string
  inputs: JsonObject
  run: JsonObject
  trigger?: Json
  steps: LazyRecord
  /** A name that it lacks reads as null. */
  state?: JsonObject
  incoming?: Value
  output?: Value
  item?: Json
  index?: number
  parent_item?: Json
  round?: number
}

export interface Expression extends Survey {
  source: string
  syntax: Syntax
  /** Set when the expression is one plain path and nothing more. */
  path: KeyPath | undefined
  bindings: Binding[]
  program: ReturnType<typeof plan>
}

/**
 * What is bound for an expression: a variable, or one field of it. CEL takes `item.total` as one name where that is
 * bound, which spares the conversion of the rest of the record.
 */
type Binding = { variable: keyof Scope; field: string | undefined; name: string }

const READ_BY_FIELD: readonly unknown[] = ['item', 'incoming', 'output']
const CACHE_SIZE = 20_000
const compiled = new Map<string, Expression>()

/** Throws a Refusal that says where the text stops making sense. */
export function compile(source: string): Expression {
  let expression = compiled.get(source)
  if (!expression) {
    expression = compileAfresh(source)
    if (compiled.size >= CACHE_SIZE) compiled.clear()
    compiled.set(source, expression)
  }
  return expression
}

function compileAfresh(source: string): Expression {
  if (source.length > LIMITS.expressionLength) {
    throw new Refusal(`An expression can have ${counted(LIMITS.expressionLength, 'character')} at most.`)
  }
  if (source.trim() === '') throw new Refusal('The expression is empty.')
  try {
    const syntax = parseSyntax(source)
    const read = plainRead(syntax)
    const found = survey(syntax)
    const path = read?.tested ? undefined : read?.path
    return {
      source,
      syntax,
      path,
      program: plan(environment, path ? syntax : expandMacros(syntax)),
      ...found,
      bindings: bindingsOf(found, source),
    }
  } catch (error) {
    throw new Refusal(`\`${excerpt(source)}\` is not a valid expression: ${syntaxFault(source, error)}.`)
  }
}

function syntaxFault(source: string, error: unknown): string {
  if (error instanceof RangeError) return 'it is nested too deeply'
  if (!(error instanceof Unparsed)) return messageOf(error)
  const code = source.replace(/"[^"]*"|'[^']*'/g, '""')
  if (code.includes('{{')) return 'this setting takes a bare expression, with no {{ }} around it'
  if (/[“”‘’]/.test(code)) return 'it has curly quotes, where it needs straight ones'
  if (code.includes('\u00A0')) return 'it has a no-break space, where it needs an ordinary one'
  if (/[^=!<>]=[^=]/.test(code)) return 'compare with ==, since = alone means nothing'
  if (/\b(and|or|not)\b/.test(code)) return 'write && for "and", || for "or" and ! for "not"'
  if (/\?\.(?!\d)|\?\?/.test(code)) return 'for a value that may be missing, write `item.?note.orValue("none")`'
  const rest = excerpt(error.rest, 24)
  return rest ? `it stops making sense at \`${rest}\`` : 'it ends too soon'
}

function withNullForMissing(record: JsonObject): CelInput {
  const map = lazyToCel({ get: (name) => own(record, name), names: () => Object.keys(record) })
  const get = map.get.bind(map)
  map.get = (key) => get(key) ?? null
  return map
}

function bindingsOf({ reads, loops, functions }: Survey, source: string): Binding[] {
  // A macro may give a variable's name to one of its own, and only dots make one name of a path.
  const isDotted = !loops && !BINDING_MACROS.some((name) => functions.has(name)) && !/[[?`]/.test(source)
  return reads.map(({ path, tested }) => {
    const variable = path[0] as keyof Scope
    const isField = isDotted && !tested && path.length > 1 && READ_BY_FIELD.includes(variable)
    return isField
      ? { variable, field: `${path[1]}`, name: `${variable}.${path[1]}` }
      : { variable, field: undefined, name: variable }
  })
}

function wholeOf(variable: keyof Scope, scope: Scope): CelInput {
  if (variable === 'steps') return lazyToCel(scope.steps)
  if (variable === 'state') return withNullForMissing(scope.state ?? {})
  return variable === 'index' || variable === 'round' ? BigInt(scope[variable] ?? 0) : toCel(scope[variable] ?? null)
}

function bind({ bindings }: Expression, scope: Scope): Record<string, CelInput> {
  const bound: Record<string, CelInput> = Object.create(null)
  for (const { variable, field, name } of bindings) {
    const whole = Object.hasOwn(scope, variable) ? scope[variable] : undefined
    const part = field !== undefined && isObject(whole) ? own(whole, field) : undefined
    if (part !== undefined) bound[name] = toCel(part)
    else if (whole !== undefined) bound[variable] ??= wholeOf(variable, scope)
  }
  return bound
}

/** Runs for as long as it takes: the engine puts a clock on expressions that loop. */
export function evaluate(expression: Expression, scope: Scope): Json {
  try {
    const result = expression.program(bind(expression, scope))
    if (isCelError(result)) throw new Error(missingPart(expression, scope, result.message) ?? reworded(result.message))
    return fromCel(result)
  } catch (error) {
    const why = messageOf(error).replace(/(?<![.?])$/, '.')
    throw Object.assign(new Refusal(`\`${excerpt(expression.source)}\` could not be worked out: ${why}`), {
      cause: error,
    })
  }
}

/** CEL speaks of overloads, and spells an operator as `_+_`. */
function reworded(fault: string): string {
  const [, name, types] = /no matching overload for '(.+?)' applied to '(.+)'/.exec(fault) ?? []
  if (!name) return fault
  return `${name.replace(/^[_@]|_(?=\W|$)/g, '')} does not work on ${types}. Convert a value with string(), double() or int().`
}

/** Follows a path as far as it goes, and gives the last value on the way with the number of keys that led there. */
export function follow(path: KeyPath, scope: Scope): { value: Json | undefined; depth: number } {
  let depth = path[0] === 'steps' ? 2 : 1
  let value =
    path[0] === 'steps' ? scope.steps.get(String(path[1])) : (scope[path[0] as keyof Scope] as Json | undefined)
  for (const key of path.slice(depth)) {
    const next =
      Array.isArray(value) && typeof key === 'number' ? value[key] : isObject(value) ? own(value, `${key}`) : undefined
    if (next === undefined) break
    value = next
    depth += 1
  }
  return { value, depth }
}

/** CEL names only the key that it missed. This says where it looked, and what is there. */
function missingPart({ reads }: Expression, scope: Scope, fault: string): string | undefined {
  for (const { path, tested } of reads) {
    if (tested || path.length < 2) continue
    const { value, depth } = follow(path, scope)
    const key = String(path[value === undefined ? 1 : depth])
    // It reads as null, so CEL does not miss it.
    if (path[0] === 'state' && depth === 1) {
      if (!fault.includes('null') && path.length === 2) continue
      return `nothing is remembered as "${key}" yet, so it is null. Give it a value to start from, as in \`state.?${key}.orValue(0)\`.`
    }
    if (!fault.includes(key)) continue
    if (value === undefined)
      return `the step "${key}" has no result, since it was skipped, failed or has not run. Test for it with \`"${key}" in steps\`.`
    if (depth === path.length) continue
    const place = spell(path.slice(0, depth))
    if (Array.isArray(value)) return `${place} is a list of ${counted(value.length, 'item')}, so it has no [${key}].`
    if (isObject(value) && `${Object.keys(value)}` === 'error')
      return `${place} has no "${key}", since it stands for a failure. Leave those out first, with \`!has(${place}.error)\`.`
    if (isObject(value)) return `${place} has no "${key}".${suggestion(key, Object.keys(value))}`
    return `${place} is ${described(value)}, so it has no "${key}".`
  }
  return undefined
}
