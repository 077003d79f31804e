import { createContext, use } from 'react'
import { present } from '#shared/errors.ts'
import type { AnswerFault } from '#shared/forms/form.ts'
import { nameOf, type Part, partsOf } from '#shared/forms/parts.ts'
import type { Json, JsonObject } from '#shared/value.ts'

/** What every part of a form that is being filled in needs. */
export interface FormState {
  /** The values as they were typed, which for a number may be half of one. */
  typed: JsonObject
  faults: AnswerFault[]
  disabled: boolean
  setValue(path: string, value: Json): void
  press(button: Part): void
  /** The key that presses a button, where keys do. */
  keyOf(button: Part): string | undefined
}

export interface PartProps {
  part: Part
}

export const FormContext = createContext<FormState | null>(null)

export function useFormContext(): FormState {
  return present(use(FormContext), 'The form')
}

export function isAt(fault: AnswerFault, part: Part): boolean {
  return fault.component === part.id && (fault.path ?? '/') === part.row
}

/** The faults of the fields in these parts, however deep. */
export function faultsIn(faults: AnswerFault[], parts: Part[]): AnswerFault[] {
  const fields = faults.length > 0 ? parts.flatMap(partsOf).filter(({ path }) => path !== undefined) : []
  return faults.filter((fault) => fields.some((field) => isAt(fault, field)))
}

/** A field's own faults, without its name, which stands just above them. */
export function problemsAt(faults: AnswerFault[], field: Part): { message: string }[] {
  return faults
    .filter((fault) => isAt(fault, field))
    .map(({ message }) => ({ message: message.replace(`${nameOf(field)}: `, '') }))
}
