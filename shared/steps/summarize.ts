import { templatedText } from '../schema/setting.ts'
import { defineStep } from './definition.ts'
import { AGENT_SETTINGS, AGENT_STEP } from './model-settings.ts'

export const summarize = defineStep({
  label: 'Summarize',
  description: 'A model sums its input up.',
  keywords: 'summary summarise shorten digest',
  group: 'AI',
  icon: 'ListCollapse',
  idPrefix: 'summarize',
  settings: {
    instructions: templatedText({ label: 'Instructions', placeholder: 'Five bullet points at most.' }, 'prose'),
    ...AGENT_SETTINGS,
  },
  summary: ({ instructions }) => instructions,
  ...AGENT_STEP,
  agent: { inheritsTools: false, ownTools: [] },
})
