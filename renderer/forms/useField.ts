import { labelOf, type Part, textOf } from '#shared/forms/parts.ts'
import { keysOf, valueAt } from '#shared/forms/pointer.ts'
import type { Json } from '#shared/value.ts'
import { problemsAt, useFormContext } from './form-context.ts'

interface FieldState {
  label: string
  /** For a screen reader, where the form gives the field no label to show. */
  unseenLabel: string | undefined
  help: string
  problems: { message: string }[]
  /** As it was typed. */
  value: Json
  disabled: boolean
  set(value: Json): void
}

export function useField(field: Part): FieldState {
  const { typed, faults, disabled, setValue } = useFormContext()
  const { path, props } = field
  const label = textOf(props.label)
  return {
    label,
    unseenLabel: label ? undefined : labelOf(field),
    help: textOf(valueAt(props, ['accessibility', 'description'])),
    problems: problemsAt(faults, field),
    value: (path === undefined ? props.value : valueAt(typed, keysOf(path))) ?? null,
    disabled: disabled || path === undefined,
    set: (value) => path !== undefined && setValue(path, value),
  }
}
