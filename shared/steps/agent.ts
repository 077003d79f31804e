import { plainText, required, templatedText } from '../flow/setting.ts'
import { MODEL_HELP, splitModel } from '../settings.ts'
import { defineStep } from './definition.ts'

export const agent = defineStep({
  label: 'Agent',
  description: 'A model works on the step’s input, as your instructions say.',
  group: 'Agents',
  icon: 'agent',
  stem: 'agent',
  settings: {
    instructions: required(
      templatedText({ label: 'Instructions', placeholder: 'Write a one-page brief, the key points first.' }, 'prose'),
    ),
    model: plainText({ label: 'Model', placeholder: 'The one in Settings' }, 'model'),
  },
  summary: ({ instructions }) => instructions,
  check({ model }, { complain }) {
    if (model && !splitModel(model)) complain(['model'], `"model" ${MODEL_HELP}`)
  },
})
