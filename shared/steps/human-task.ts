import { nearestValue } from '../flow/check/fixes.ts'
import { answerShape } from '../forms/answer-shape.ts'
import { DEFAULT_FORM, type Form } from '../forms/form.ts'
import { group, keysAndValues, listOf } from '../schema/schemas.ts'
import { type Setting, templatedText } from '../schema/setting.ts'
import type { JsonObject } from '../value.ts'
import { defineStep, none } from './definition.ts'

const form: Setting<Form> = {
  label: 'Form',
  control: 'form',
  schema: group({ components: listOf(keysAndValues), data: keysAndValues.optional() }),
  evaluation: 'typed',
}
const data: Setting<JsonObject> = { label: 'Form values', control: 'none', schema: keysAndValues, evaluation: 'typed' }

/** The values that a form opens with may stand inside it or beside it. */
export function formOf({ form = DEFAULT_FORM, data }: { form?: Form; data?: JsonObject }): Form {
  return { components: form.components, data: { ...form.data, ...data } }
}

export const humanTask = defineStep({
  label: 'Ask a person',
  description: 'Waits until someone fills in its form, and gives their answer.',
  composerHint:
    'Data: the form’s values and "action", the pressed button. With no form: note, and approve or reject. A reject ends the workflow as rejected, unless a later link or step reads "action" or a link from here has when: "true".',
  keywords: 'approve approval review reject human confirm task',
  group: 'People and time',
  icon: 'UserRound',
  idPrefix: 'ask',
  settings: {
    instructions: templatedText(
      { label: 'Question', help: 'Shown above the step’s input and the form.', placeholder: 'Is this ready to send?' },
      'prose',
    ),
    form,
    data,
  },
  summary: ({ instructions, form }) => instructions ?? (form ? 'A form' : 'Approve or reject'),
  input: 'reads',
  output: 'answer',
  touches: 'world',
  effects: none,
  changes: none,
  sourceFiles: none,
  dataShape: (settings) => answerShape(formOf(settings)),
  async check(settings, { complain }) {
    if (!settings.form) return
    const { checkForm } = await import('../forms/check-form.ts')
    for (const { path, message, known } of checkForm(formOf(settings)))
      complain(['form', ...path], message, known && nearestValue(known))
  },
})
