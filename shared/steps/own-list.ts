import { compile } from '../expr/expression.ts'
import { expression, type Setting, type Wording } from '../schema/setting.ts'

// The settings of a step that goes through a list by itself.

export const from = expression({ label: 'List', placeholder: 'The step’s input' })

export function perItem(wording: Wording, control?: 'condition'): Setting<string> {
  return { ...expression(wording, control), perItem: true }
}

/** The names that an expression reads. Undefined if there is none, or it does not parse, which the check has said. */
export function namesReadBy(source: string | undefined): string[] | undefined {
  try {
    return source === undefined ? undefined : compile(source).reads.map(({ path }) => `${path[0]}`)
  } catch {
    return undefined
  }
}
