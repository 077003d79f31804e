import { COMMENT_OR_STRING } from '../../expr/syntax.ts'
import type { Json } from '../../value.ts'
import { textOf } from '../canvas/model.ts'

// A step is switched off by its `skip_if`. A condition that it had stays there, to hold again when it is switched on.

const OFF = /^\s*true\s*(?:\|\| \((.*)\)\s*)?$/s

export function isSwitchedOff(skipIf: Json | undefined): boolean {
  return OFF.test(textOf(skipIf))
}

export function switchedOff(skipIf: Json | undefined): string {
  const condition = textOf(skipIf).trim()
  if (isSwitchedOff(condition)) return condition
  // A comment at its end would swallow the bracket.
  return condition ? `true || (${condition}${condition.includes('//') ? '\n' : ''})` : 'true'
}

/** Whether it is such as `a) || (b`, so that the brackets around it were not a pair. */
function needsBrackets(inner: string): boolean {
  let [depth, least] = [0, 0]
  for (const [bracket] of inner.replace(COMMENT_OR_STRING, '').matchAll(/[()]/g)) {
    depth += bracket === '(' ? 1 : -1
    least = Math.min(least, depth)
  }
  return least < 0 && depth === 0
}

export function switchedOn(skipIf: Json | undefined): Json | undefined {
  const found = OFF.exec(textOf(skipIf))
  if (!found) return skipIf
  const [, inner] = found
  return inner && needsBrackets(inner) ? `(${inner})` : inner?.trim()
}
