import { templatedText } from '../schema/setting.ts'
import { defineStep } from './definition.ts'
import { AGENT_SETTINGS, agentGives, checkAgentSettings } from './model-settings.ts'

export const summarize = defineStep({
  label: 'Summarize',
  description: 'A model sums its input up.',
  group: 'Agents',
  icon: 'summarize',
  stem: 'summarize',
  settings: {
    instructions: templatedText({ label: 'Instructions', placeholder: 'Five bullet points at most.' }, 'prose'),
    ...AGENT_SETTINGS,
  },
  summary: ({ instructions }) => instructions,
  gives: agentGives,
  check: checkAgentSettings,
})
