import { required, templatedText } from '../schema/setting.ts'
import { defineStep } from './definition.ts'
import { AGENT_SETTINGS, AGENT_STEP } from './model-settings.ts'

export const refine = defineStep({
  label: 'Refine',
  description: 'A model improves its input, and gives the whole new version.',
  keywords: 'rewrite edit proofread',
  group: 'AI',
  icon: 'WandSparkles',
  idPrefix: 'refine',
  settings: {
    instructions: required(
      templatedText({ label: 'Instructions', placeholder: 'Tighten it, and keep every figure.' }, 'prose'),
    ),
    ...AGENT_SETTINGS,
  },
  summary: ({ instructions }) => instructions,
  ...AGENT_STEP,
  agent: { inheritsTools: false, ownTools: [] },
})
