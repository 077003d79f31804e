import { textOf } from '../flow/canvas/model.ts'
import type { JsonObject } from '../value.ts'

// What decides whether a route is taken, as its row shows it and as its link spells it.

export const ROUTE_TESTS = [
  { value: 'condition', label: 'Condition' },
  { value: 'question', label: 'LLM eval' },
  { value: 'always', label: 'Always' },
] as const

export interface RouteTest {
  kind: (typeof ROUTE_TESTS)[number]['value']
  /** The expression or the question. */
  value: string
}

/** The condition of a route that is not filled in yet. A link with none would be no route. */
export const NEVER = 'false'

export function linkKeysOf({ kind, value }: RouteTest): JsonObject {
  return kind === 'question' ? { if: value } : { when: kind === 'always' ? 'true' : value }
}

export function testOf(link: JsonObject): RouteTest {
  if (link.if !== undefined && link.if !== null && !link.when) return { kind: 'question', value: textOf(link.if) }
  const value = textOf(link.when ?? 'true')
  return value.trim() === 'true' ? { kind: 'always', value: '' } : { kind: 'condition', value }
}
