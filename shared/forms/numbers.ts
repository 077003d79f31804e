import { isInexact } from '../value.ts'

/** A number, or the text of one. Commas are refused: 1,234 is about a thousand here and about one there. */
export function readNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined
  const text = typeof value === 'string' ? value.trim() : ''
  if (!/^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text)) return undefined
  return isInexact(Number(text), text) ? undefined : Number(text)
}
