import { textOf } from '../flow/canvas/model.ts'
import type { JsonObject } from '../value.ts'

// A route's condition, as a row shows it and as a link spells it.

export const CONDITIONS = [
  { value: 'contains', label: 'Contains' },
  { value: 'lacks', label: 'Does not contain' },
  { value: 'equals', label: 'Equals' },
  { value: 'differs', label: 'Does not equal' },
  { value: 'matches', label: 'Matches regex' },
  { value: 'question', label: 'LLM eval' },
  { value: 'always', label: 'Always' },
  { value: 'expression', label: 'Expression' },
] as const

export interface Condition {
  kind: (typeof CONDITIONS)[number]['value']
  /** The text, the pattern, the question or the expression. */
  value: string
}

/** What stands before and after the quoted value. */
const SPELLINGS = {
  contains: ['output.text.contains(', ')'],
  lacks: ['!output.text.contains(', ')'],
  equals: ['output.text == ', ''],
  differs: ['output.text != ', ''],
  matches: ['output.text.matches(', ')'],
} as const

export function linkCondition({ kind, value }: Condition): JsonObject {
  if (kind === 'question') return { if: value }
  if (kind === 'always' || kind === 'expression') return { when: kind === 'always' ? 'true' : value }
  const [before, after] = SPELLINGS[kind]
  return { when: `${before}${JSON.stringify(value.toWellFormed())}${after}` }
}

/** The text of a CEL string in one of its common spellings. */
function unquoted(code: string): string | undefined {
  const [, plain] = /^r'([^'\n]*)'$/.exec(code) ?? /^r"([^"\n]*)"$/.exec(code) ?? /^'([^'\\\n]*)'$/.exec(code) ?? []
  if (plain !== undefined || !code.startsWith('"')) return plain
  try {
    return JSON.parse(code)
  } catch {
    return undefined
  }
}

/** CEL that no other kind of row would write is an expression. */
export function conditionOf(link: JsonObject): Condition {
  if (link.if !== undefined && link.if !== null && !link.when) return { kind: 'question', value: textOf(link.if) }
  const value = textOf(link.when ?? 'true')
  const code = value.trim()
  if (code === 'true') return { kind: 'always', value: '' }
  for (const [kind, [before, after]] of Object.entries(SPELLINGS)) {
    const fits = code.startsWith(before) && code.endsWith(after)
    const text = fits ? unquoted(code.slice(before.length, code.length - after.length)) : undefined
    if (text !== undefined) return { kind: kind as Condition['kind'], value: text }
  }
  return { kind: 'expression', value }
}

/** `Contains "ERROR:"`, for a link's pill. Undefined for CEL that is no route's. */
export function routeText(link: JsonObject): string | undefined {
  const { kind, value } = conditionOf(link)
  if (!link.when || kind === 'expression') return undefined
  const label = CONDITIONS.find((known) => known.value === kind)?.label
  return kind === 'always' ? label : `${label} “${value}”`
}
