import { type ComponentApi, ExpressionParser, getKnownSchemaKeys, RELAXED_PATH_PATTERN } from '@a2ui/web_core/v0_9'
import { messageOf } from '../errors.ts'
import { hasTemplate } from '../expr/template.ts'
import { isObject, type Json, type JsonObject, type KeyPath } from '../value.ts'
import { described, oneOf, suggestion } from '../wording.ts'
import { catalog, matches } from './catalog.ts'
import { textOf } from './parts.ts'
import { keysOf, valueAt } from './pointer.ts'

/** `known` has the words of which the value was to be one. */
export type FormProblem = { path: KeyPath; message: string; known?: string[] }

// The library has its own, older zod.
type Schema = ComponentApi['schema']
type Issue = NonNullable<ReturnType<Schema['safeParse']>['error']>['issues'][number]

export const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys with values',
}

/** A template may become anything, so it is judged once it is filled. */
export function isUnfilled(value: Json | undefined): boolean {
  return typeof value === 'string' && hasTemplate(value)
}

export function under(prefix: KeyPath, problems: FormProblem[]): FormProblem[] {
  return problems.map((problem) => ({ ...problem, path: [...prefix, ...problem.path] }))
}

function explain(issue: Issue, whole: JsonObject, owner: string, ownKeys: string[]): FormProblem[] {
  const { path } = issue
  const value = valueAt(whole, path)
  const key = path.findLast((step) => typeof step === 'string')
  if (isUnfilled(value)) return []
  if (value === undefined) return [{ path: path.slice(0, -1), message: `${owner} needs "${path.join('.')}".` }]
  switch (issue.code) {
    case 'invalid_union': {
      const branches = issue.unionErrors.map(({ issues }) => issues)
      // A value of the right type has its faults further in.
      const near = branches.filter((issues) => issues.some((inner) => inner.path.length > path.length))
      const explained = (near.length > 0 ? near : branches).map((issues) =>
        issues.flatMap((inner) => explain(inner, whole, owner, ownKeys)),
      )
      return explained.reduce((best, next) => (next.length < best.length ? next : best))
    }
    case 'unrecognized_keys':
      return issue.keys.map((unknown) => ({
        path: [...path, unknown],
        message: key
          ? `"${key}" has no key "${unknown}".`
          : `${owner} has no key "${unknown}".${suggestion(unknown, ownKeys)}`,
      }))
    case 'invalid_enum_value':
      return [
        {
          path,
          message: `"${key}" cannot be "${textOf(value)}".${suggestion(textOf(value), issue.options.map(String))}`,
          known: issue.options.map(String),
        },
      ]
    case 'invalid_type':
      return [
        { path, message: `"${key}" needs ${TYPE_WORDS[issue.expected] ?? issue.expected}, not ${described(value)}.` },
      ]
    case 'too_small':
      return [{ path, message: `"${key}" needs at least ${issue.minimum}.` }]
    default:
      return [{ path, message: `"${key}" is not valid: ${issue.message}.` }]
  }
}

export function checkShape(schema: Schema, value: JsonObject, owner: string): FormProblem[] {
  const keys = [...(getKnownSchemaKeys(schema) ?? [])]
  const unknown = Object.keys(value).filter((key) => !keys.includes(key))
  // A function's schema lets unknown arguments by, but a call with one fails.
  const issues = (schema.safeParse(value).error?.issues ?? []).filter(({ path }) => path.length > 0)
  issues.unshift({ code: 'unrecognized_keys', keys: unknown, path: [], message: '' })
  return issues.flatMap((issue) => explain(issue, value, owner, keys))
}

function checkPattern(pattern: Json | undefined, path: KeyPath): FormProblem[] {
  try {
    if (typeof pattern === 'string' && !isUnfilled(pattern)) matches(pattern, '')
    return []
  } catch (error) {
    const reason = messageOf(error).replace('error parsing regexp: ', '')
    return [
      {
        path,
        message: `The pattern cannot be read: ${reason}. Use RE2 syntax, which has no lookaround or backreferences.`,
      },
    ]
  }
}

function checkFormat(format: Json | undefined): FormProblem[] {
  if (typeof format !== 'string' || isUnfilled(format)) return []
  const path = ['args', 'value']
  try {
    return checkDynamic(new ExpressionParser().parse(format) as Json).map(({ message }) => ({ path, message }))
  } catch (error) {
    return [{ path, message: `The text to format cannot be read: ${messageOf(error)}` }]
  }
}

function checkCall(name: string, args: Json): FormProblem[] {
  const schema = catalog.functions.get(name)?.schema
  if (!schema) {
    const known = [...catalog.functions.keys()]
    return [{ path: ['call'], message: `There is no function "${name}".${suggestion(name, known)}`, known }]
  }
  if (!isObject(args)) return []
  return [
    ...under(['args'], checkShape(schema, args, `The function ${name}`)),
    ...(name === 'regex' ? checkPattern(args.pattern, ['args', 'pattern']) : []),
    ...(name === 'formatString' ? checkFormat(args.value) : []),
  ]
}

function checkPath(pointer: string): FormProblem[] {
  const forbidden = ['__proto__', 'constructor', 'prototype']
  if (keysOf(pointer).some((key) => forbidden.includes(key))) {
    return [{ path: ['path'], message: `A path cannot go through ${oneOf(forbidden)}. Use another name.` }]
  }
  return RELAXED_PATH_PATTERN.test(pointer) ? [] : [{ path: ['path'], message: 'In a path, write ~ as ~0.' }]
}

/** Every binding and function call in a value. */
function checkDynamic(value: Json): FormProblem[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => under([index], checkDynamic(item)))
  if (!isObject(value)) return []
  const { call, args = {}, path } = value
  return [
    ...(typeof call === 'string' && !isUnfilled(call) ? checkCall(call, args) : []),
    ...(typeof path === 'string' && !isUnfilled(path) ? checkPath(path) : []),
    ...Object.entries(value).flatMap(([key, item]) => under([key], checkDynamic(item))),
  ]
}

/** What is wrong with one component in standard spelling, whatever stands around it. */
export function checkComponent({ id, component: kind, ...props }: JsonObject): FormProblem[] {
  if (typeof id !== 'string' || id === '') return [{ path: [], message: 'A component needs an "id" that is text.' }]
  if (kind === undefined) return [{ path: [], message: `"${id}" needs a "component", such as Text or Button.` }]
  if (isUnfilled(kind)) return []
  const api = catalog.components.get(textOf(kind))
  if (!api) {
    const known = [...catalog.components.keys()]
    const hint = suggestion(textOf(kind), known)
    return [{ path: ['component'], message: `There is no component "${textOf(kind)}".${hint}`, known }]
  }
  return [
    ...checkShape(api.schema, props, `The ${api.name} "${id}"`),
    ...checkDynamic(props),
    ...checkPattern(props.validationRegexp, ['validationRegexp']),
  ]
}
