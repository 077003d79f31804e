import { type CelInput, isCelError, plan } from '@bufbuild/cel'
import { messageOf, Refusal } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import { isObject, type Json, type JsonObject, type KeyPath, own, type Value } from '../value.ts'
import { counted, described, excerpt, suggestion } from '../wording.ts'
import { fromCel, type LazyRecord, lazyToCel, toCel } from './cel-values.ts'
import { environment } from './environment.ts'
import { expandMacros } from './macros.ts'
import { plainRead, type Read, type Survey, spell, survey } from './reads.ts'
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
  /** Set when it reads nothing but fields of `item`: each one's name with a dot, and its key. */
  itemFields: [name: string, field: string][] | undefined
  program: ReturnType<typeof plan>
}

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
      itemFields: itemFieldsOf(found, source),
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

function itemFieldsOf({ reads, loops }: Survey, source: string): Expression['itemFields'] {
  const isField = ({ path, tested }: Read): boolean => path[0] === 'item' && path.length === 2 && !tested
  if (loops || /[[?`]/.test(source) || !reads.every(isField)) return undefined
  return reads.map(({ path }) => [path.join('.'), `${path[1]}`])
}

/** CEL takes `item.total` as one name where that is bound, which spares the conversion of each record of a long list. */
function fieldBindings({ itemFields }: Expression, { item }: Scope): Record<string, CelInput> | undefined {
  if (!itemFields || !isObject(item)) return undefined
  const bound: Record<string, CelInput> = {}
  for (const [name, field] of itemFields) {
    const value = own(item, field)
    if (value === undefined) return undefined
    bound[name] = toCel(value)
  }
  return bound
}

function bindings({ reads }: Expression, scope: Scope): Record<string, CelInput> {
  const bound: Record<string, CelInput> = Object.create(null)
  for (const { path } of reads) {
    const name = path[0] as keyof Scope
    if (name in bound || !Object.hasOwn(scope, name) || scope[name] === undefined) continue
    if (name === 'steps') bound[name] = lazyToCel(scope.steps)
    else if (name === 'state') bound[name] = withNullForMissing(scope.state ?? {})
    else if (name === 'index' || name === 'round') bound[name] = BigInt(scope[name] ?? 0)
    else bound[name] = toCel(scope[name] ?? null)
  }
  return bound
}

/** Runs for as long as it takes: the engine puts a clock on expressions that loop. */
export function evaluate(expression: Expression, scope: Scope): Json {
  try {
    const result = expression.program(fieldBindings(expression, scope) ?? bindings(expression, scope))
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
