import { hasTemplate, textsIn } from '../expr/template.ts'
import type { Json } from '../value.ts'
import type { Shape } from './shape.ts'

/** One named argument of what a step calls, as the inspector asks for it. */
export interface Parameter {
  name: string
  shape: Shape
  optional: boolean
  typeText: string
  label?: string
  description?: string
}

export function holdsTemplate(value: Json): boolean {
  return textsIn(value).some(([, text]) => hasTemplate(text))
}
