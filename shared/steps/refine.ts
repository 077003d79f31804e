import { required, templatedText } from '../schema/setting.ts'
import { defineStep } from './definition.ts'
import { AGENT_SETTINGS, agentGives, checkAgentSettings } from './model-settings.ts'

export const refine = defineStep({
  label: 'Refine',
  description: 'A model improves its input, and gives the whole new version.',
  group: 'Agents',
  icon: 'refine',
  stem: 'refine',
  settings: {
    instructions: required(
      templatedText({ label: 'Instructions', placeholder: 'Tighten it, and keep every figure.' }, 'prose'),
    ),
    ...AGENT_SETTINGS,
  },
  summary: ({ instructions }) => instructions,
  gives: agentGives,
  check: checkAgentSettings,
})
