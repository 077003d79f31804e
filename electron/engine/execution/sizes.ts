import { Refusal } from '#shared/errors.ts'
import { LIMITS, TOO_LARGE } from '#shared/limits.ts'
import type { Json, Value } from '#shared/value.ts'

export function withinLimit(value: Value): Value {
  const { text } = value
  // A character is three bytes at most, so most texts need no counting.
  if (text.length * 3 > LIMITS.outputBytes && Buffer.byteLength(text) > LIMITS.outputBytes) throw new Refusal(TOO_LARGE)
  return value
}

/** Looks before any text is made, since a small expression can repeat a large value until no string could hold it. */
export function refuseOversized(value: Json): void {
  let room: number = LIMITS.outputBytes
  function measure(part: Json | undefined): void {
    room -= typeof part === 'string' ? part.length : 1
    if (room < 0) throw new Refusal(TOO_LARGE)
    if (Array.isArray(part)) for (const item of part) measure(item)
    else if (typeof part === 'object') for (const key in part) measure(part[key])
  }
  measure(value)
}
