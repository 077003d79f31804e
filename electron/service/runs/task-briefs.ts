import type { TaskBrief } from '#shared/api/tasks.ts'
import { withFileNames } from '#shared/files/record.ts'
import { chosenOf } from '#shared/forms/field-values.ts'
import { type FieldPrompt, promptsOf } from '#shared/forms/fields.ts'
import { unrepeated } from '#shared/run/details.ts'
import type { OpenTask } from '#shared/run/receipt.ts'
import { type JsonObject, toText } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'

const LONGEST_VALUE = 80
const LONGEST_ABOUT = 200

function inWords({ kind, options, value }: FieldPrompt): string {
  if (kind === 'boolean') return value === true ? 'Yes' : 'No'
  if (options.length === 0) return toText(value ?? '')
  return chosenOf(value)
    .map((chosen) => options.find((option) => option.value === chosen)?.label ?? chosen)
    .join(', ')
}

export function briefOf(task: OpenTask, draft: JsonObject): TaskBrief {
  const { texts, fields, actions } = promptsOf({ ...task.form, data: { ...task.form.data, ...draft } })
  const shown = [...unrepeated(task).map(({ text }) => withFileNames(text.slice(0, 10 * LONGEST_ABOUT))), ...texts]
  // A secret that was typed is in no draft, so the answer would go without it.
  const hasSecret = fields.some(({ kind }) => kind === 'secret')
  return {
    id: task.id,
    values: fields
      .filter(({ kind }) => kind !== 'secret')
      .map((field) => ({ label: field.label, text: excerpt(inWords(field), LONGEST_VALUE) })),
    about: excerpt(shown.join(' · '), LONGEST_ABOUT),
    actions: hasSecret ? [] : actions.filter(({ source }) => !source),
  }
}
