import { required, templatedText } from '../schema/setting.ts'
import { defineStep } from './definition.ts'
import { AGENT_SETTINGS, agentGives, checkAgentSettings } from './model-settings.ts'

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
    ...AGENT_SETTINGS,
  },
  summary: ({ instructions }) => instructions,
  gives: agentGives,
  check: checkAgentSettings,
})
