import { isObject, type Json } from '../value.ts'
import { DEFAULT_FORM } from './form.ts'
import { valueAt } from './pointer.ts'

export interface FormButton {
  action: string
  label: string
  /** The condition of a link that is taken when it was pressed. */
  when: string
}

/** The ways to answer a form as it is written, which may be half typed. An action that a template gives is left out. */
export function writtenButtons(form: Json | undefined): FormButton[] {
  const written = valueAt(form ?? DEFAULT_FORM, ['components'])
  const components = Array.isArray(written) ? written.filter(isObject) : []
  const labels = new Map<string, string>()
  for (const button of components) {
    const action = valueAt(button, ['action', 'event', 'name'])
    if (typeof action !== 'string' || action.includes('{{')) continue
    const text = components.find(({ id }) => id === button.child)?.text
    const isPlain = typeof text === 'string' && !text.includes('{{') && !labels.has(action)
    labels.set(action, isPlain ? text : action)
  }
  return Array.from(labels, ([action, label]) => ({
    action,
    label,
    when: `output.data.action == ${JSON.stringify(action)}`,
  }))
}
