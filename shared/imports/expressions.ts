import { spell } from '../expr/reads.ts'
import { isObject, type Json, type KeyPath } from '../value.ts'
import { excerpt } from '../wording.ts'
import type { Entry } from './source.ts'

// Writing CEL and templates.

export function celString(text: string): string {
  return JSON.stringify(text.toWellFormed())
}

export function celLiteral(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(celLiteral).join(', ')}]`
  if (isObject(value)) return celMap(Object.entries(value).map(([key, item]) => [key, celLiteral(item)]))
  if (typeof value === 'string') return celString(value)
  // CEL's whole numbers end at 2^63.
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value)
}

export function celMap(pairs: [key: string, expression: string][]): string {
  return `{${pairs.map(([key, expression]) => `${celString(key)}: ${expression}`).join(', ')}}`
}

export function filledIn(expression: string): string {
  return `{{ ${expression} }}`
}

/** Text in which nothing is taken for a template or a secret. */
export function literalText(text: string): string {
  // A line break after a template that stands alone would not count.
  return text.replace(/\{{2,}\n*|\{(?=secrets:)/g, (braces) => filledIn(celString(braces)))
}

export function stepNamed(id: string): string {
  return spell(['steps', id])
}

export function hasRun(id: string): string {
  return `${celString(id)} in steps`
}

/** The keys of a path such as `notes[0].id` or `notes.0.id`. */
export function keysIn(path: string, at: Entry): KeyPath {
  const parts = path.replace(/\[(\d+)\]/g, '.$1').split('.')
  if (parts.length > 32 || !parts.every((part) => /^[\p{L}\p{M}\p{N}_$@-]+(?: [\p{L}\p{M}\p{N}_]+)*$/u.test(part)))
    at.fail(`"${excerpt(path)}" is not a path. One has names with dots between them, and indexes such as [0].`)
  return parts.map((part, place) => (place > 0 && /^(0|[1-9]\d{0,8})$/.test(part) ? Number(part) : part))
}

/** What must hold for each of these keys to be there. */
export function presenceOf(base: string, keys: KeyPath): string[] {
  return keys.map((key, depth) => {
    const [holder, item] = [spell([base, ...keys.slice(0, depth)]), spell([base, ...keys.slice(0, depth + 1)])]
    const isKey = `type(${holder}) == map && ${celString(String(key))} in ${holder}`
    if (typeof key === 'number') return `(type(${holder}) == list && size(${holder}) > ${key} || ${isKey})`
    return item.endsWith(']') ? isKey : `has(${item})`
  })
}
