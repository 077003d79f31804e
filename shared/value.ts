import { LIMITS } from './limits.ts'

export type Json = null | boolean | number | string | Json[] | JsonObject
export type JsonObject = { [key: string]: Json }

/** What every step takes and gives. */
export type Value = { text: string; data: Json }

/** The way to a value inside another, such as `['nodes', 2, 'path']`. */
export type KeyPath = readonly (string | number)[]

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** A key's value, without what every object inherits, such as `constructor`. */
export function own<T>(object: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined
}

export function mapValues<T, U>(
  object: Readonly<Record<string, T>>,
  change: (item: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(object).map(([key, item]) => [key, change(item, key)]))
}

export function isSame(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, i) => isSame(item, b[i]))
  if (!isObject(a) || !isObject(b)) return false
  const keys = Object.keys(a)
  return keys.length === Object.keys(b).length && keys.every((key) => isSame(a[key], own(b, key)))
}

export function toText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}

export function toValue(value: Json): Value {
  return { text: toText(value), data: typeof value === 'string' ? null : value }
}

/** Whether a number lost digits on being read, so that its source text should stand in its place. */
export function isInexact(value: number, source: string): boolean {
  return !Number.isFinite(value) || (!Number.isSafeInteger(value) && /^[-+]?\d+$/.test(source))
}

/** All that stores, shows or reads a value goes into it by recursion. */
function refuseDeep(value: Json, room: number): void {
  if (typeof value !== 'object' || value === null) return
  if (room === 0) throw new Error(`it passes the limit of ${LIMITS.jsonNesting} levels of nesting`)
  for (const item of Array.isArray(value) ? value : Object.values(value)) refuseDeep(item, room - 1)
}

/** `JSON.parse`, except that a number too large to hold keeps its digits, as a string. */
export function parseJson(text: string): Json {
  const plain: Json = JSON.parse(text)
  refuseDeep(plain, LIMITS.jsonNesting)
  // A reviver makes parsing several times slower, and few texts need one.
  if (!/\d{16}|[eE]\+?\d{3}/.test(text)) return plain
  return JSON.parse(text, (_key, value: Json, context?: { source?: string }) =>
    typeof value === 'number' && context?.source && isInexact(value, context.source) ? context.source : value,
  )
}

/** The object or list that a text holds, alone or in one code fence. Otherwise null. */
export function jsonOf(text: string): Json {
  const trimmed = text.trim()
  const bare = trimmed.endsWith('```') ? trimmed.slice(0, -3).replace(/^```[\w-]*\s*/, '') : trimmed
  if (!/^[[{]/.test(bare)) return null
  try {
    return parseJson(bare)
  } catch {
    return null
  }
}

/** The lines that are not blank, trimmed. */
export function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || [])
}

/** Several texts as one, each under its heading. */
export function underHeadings(parts: readonly { heading: string; text: string }[]): string {
  return parts.map(({ heading, text }) => `## ${heading}\n\n${text}`).join('\n\n')
}

/** Nothing, or only spaces, as in an empty cell. */
export function isBlank(value: Json | undefined): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '')
}
