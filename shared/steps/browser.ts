import { required, templatedText } from '../schema/setting.ts'
import { defineStep } from './definition.ts'
import { AGENT_SETTINGS, AGENT_STEP } from './model-settings.ts'

export const browser = defineStep({
  label: 'Browse',
  description: 'An agent opens, reads and uses pages in a real browser.',
  keywords: 'website click',
  group: 'AI',
  icon: 'Compass',
  idPrefix: 'browse',
  settings: {
    instructions: required(
      templatedText({ label: 'Instructions', placeholder: 'Find this week’s prices on example.com.' }, 'prose'),
    ),
    ...AGENT_SETTINGS,
  },
  summary: ({ instructions }) => instructions,
  ...AGENT_STEP,
  agent: { inheritsTools: false, ownTools: ['browser'] },
})
