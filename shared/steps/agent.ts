import { required, templatedText } from '../schema/setting.ts'
import { defineStep } from './definition.ts'
import { AGENT_SETTINGS, AGENT_STEP } from './model-settings.ts'

export const agent = defineStep({
  label: 'Agent',
  description: 'A model works on the step’s input, as your instructions say.',
  composerHint:
    'Text: the answer. Data: with "output", a value of that type. Refine, Summarize and Browse give the same.',
  group: 'Agents',
  icon: 'Sparkles',
  idPrefix: 'agent',
  settings: {
    instructions: required(
      templatedText({ label: 'Instructions', placeholder: 'Write a one-page brief, the key points first.' }, 'prose'),
    ),
    ...AGENT_SETTINGS,
  },
  summary: ({ instructions }) => instructions,
  ...AGENT_STEP,
  agent: { inheritsTools: true, ownTools: [] },
})
