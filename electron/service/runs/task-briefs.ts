import type { TaskBrief } from '#shared/api/tasks.ts'
import { withFileNames } from '#shared/files/record.ts'
import { unusedName } from '#shared/flow/file/name.ts'
import { chosenOf } from '#shared/forms/field-values.ts'
import { type FieldPrompt, promptsOf } from '#shared/forms/fields.ts'
import { pairsIn, showsPairs, unrepeated } from '#shared/run/details.ts'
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

/** Each has a column, so none may hide another of the same label. */
function withOwnLabels(values: TaskBrief['values']): TaskBrief['values'] {
  const taken = new Set<string>()
  return values.map((value) => {
    const label = unusedName(value.label, taken, ' ')
    taken.add(label)
    return { label, text: excerpt(value.text, LONGEST_VALUE) }
  })
}

export function briefOf(task: OpenTask, draft: JsonObject): TaskBrief {
  const { texts, fields, actions } = promptsOf({ ...task.form, data: { ...task.form.data, ...draft } })
  const details = unrepeated(task).map(({ text }) => ({
    text,
    pairs: showsPairs(task) ? pairsIn(text) : undefined,
  }))
  const words = details.flatMap(({ text, pairs }) => (pairs ? [] : withFileNames(text.slice(0, 10 * LONGEST_ABOUT))))
  const asked = fields.flatMap((field) => (field.kind === 'secret' ? [] : { label: field.label, text: inWords(field) }))
  // A secret that was typed is in no draft, so the answer would go without it.
  const hasSecret = fields.some(({ kind }) => kind === 'secret')
  return {
    id: task.id,
    values: withOwnLabels([...asked, ...details.flatMap(({ pairs = [] }) => pairs)]),
    about: excerpt([...words, ...texts].join(' · '), LONGEST_ABOUT),
    actions: hasSecret ? [] : actions.filter(({ source }) => !source),
  }
}
