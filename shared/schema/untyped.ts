import { addTo, inStep, type Mend } from '../flow/check/fixes.ts'
import { optionsOf, type Shape } from './shape.ts'

// A column of numbers or dates that is read as text.

export type Untyped = NonNullable<Shape['untyped']>

export function untypedIn(shape: Shape): Untyped | undefined {
  return optionsOf(shape).find(({ untyped }) => untyped)?.untyped
}

export function untypedDateIn(shape: Shape): Untyped | undefined {
  return optionsOf(shape).find(({ untypedDate }) => untypedDate)?.untypedDate
}

/** The warning whose cure the window offers. */
export function askToType(
  { step, column }: Untyped,
  why: string,
  type: 'number' | 'date' = 'number',
): { message: string; mend: Mend } {
  return {
    message: `The column "${column}" is text, so ${why}. Give it the type ${type} in the "fields" of "${step}".`,
    mend: inStep(step, (file, path) =>
      addTo([...path, 'fields'], [{ name: column, type }], `Read “${column}” as a ${type}`)(file, path),
    ),
  }
}
