import type { Json } from '../value.ts'
import { textOf } from './model.ts'

// A step is switched off by its `skip_if`. A condition that it had stays there, to hold again when it is switched on.

const OFF = /^\s*true\s*(?:\|\| \((.*)\n?\))?$/s

export function isSwitchedOff(skipIf: Json | undefined): boolean {
  return OFF.test(textOf(skipIf))
}

export function switchedOff(skipIf: Json | undefined): string {
  const condition = textOf(skipIf).trim()
  if (isSwitchedOff(condition)) return condition
  // A comment at its end would swallow the bracket.
  return condition ? `true || (${condition}${condition.includes('//') ? '\n' : ''})` : 'true'
}

export function switchedOn(skipIf: Json | undefined): Json | undefined {
  const found = OFF.exec(textOf(skipIf))
  return found ? found[1]?.trim() : skipIf
}
