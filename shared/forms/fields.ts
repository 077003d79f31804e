import type { Json } from '../value.ts'
import { excerpt } from '../wording.ts'
import { fillForm } from './field-values.ts'
import type { Answer, Form } from './form.ts'
import { actionOf, buttonsOf, contextOf, fieldsOf, nameOf, optionsOf, type Part, textOf } from './parts.ts'

export { withValue } from './pointer.ts'

export interface FieldPrompt {
  path: string
  label: string
  kind: 'text' | 'secret' | 'number' | 'boolean' | 'choice' | 'choices' | 'date'
  options: { label: string; value: string }[]
  value: Json
}

export interface Prompts {
  texts: string[]
  fields: FieldPrompt[]
  /** `source` is there where several buttons have one name, and goes into the answer. */
  actions: { name: string; label: string; source?: Answer['source'] }[]
}

function promptKindOf({ kind, props: { variant } }: Part): FieldPrompt['kind'] {
  if (kind === 'CheckBox') return 'boolean'
  if (kind === 'DateTimeInput') return 'date'
  if (kind === 'ChoicePicker') return variant === 'multipleSelection' ? 'choices' : 'choice'
  if (kind === 'Slider' || variant === 'number') return 'number'
  return variant === 'obscured' ? 'secret' : 'text'
}

function textsOf({ kind, props, children }: Part): string[] {
  if (kind === 'Text') return [textOf(props.text)].filter(Boolean)
  return kind === 'Button' ? [] : children.flatMap(textsOf)
}

/** A form as a terminal asks it: things to read, then each field, then a button. */
export function promptsOf(form: Form): Prompts {
  const { root } = fillForm(form)
  const buttons = buttonsOf(root)
  const byAction = Map.groupBy(buttons, actionOf)
  const fields = fieldsOf(root).map((field) => ({
    path: field.path,
    label: nameOf(field),
    kind: promptKindOf(field),
    options: optionsOf(field),
    value: field.props.value ?? null,
  }))
  return {
    texts: textsOf(root),
    fields: [...new Map(fields.map((field) => [field.path, field])).values()],
    actions: buttons.map((button) => {
      const name = actionOf(button) ?? ''
      if (byAction.get(name)?.length === 1) return { name, label: nameOf(button) }
      const sent = excerpt(Object.values(contextOf(button)).map(textOf).join(', '))
      const label = sent ? `${nameOf(button)}: ${sent}` : nameOf(button)
      return { name, label, source: { component: button.id, path: button.row } }
    }),
  }
}
