import { required, templatedText } from '../schema/setting.ts'
import { own } from '../value.ts'
import { defineStep } from './definition.ts'
import { AGENT_SETTINGS, AGENT_STEP, actionsOfAgent, checkAgentSettings } from './model-settings.ts'

export const agent = defineStep({
  label: 'Agent',
  description: 'A model works on the step’s input, as your instructions say.',
  composerHint:
    'Text: the answer. Data: with "output", a value of that type. Refine, Summarize and Browse give the same.',
  keywords: 'llm gpt chatgpt claude prompt write draft translate',
  group: 'AI',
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
  check(settings, context) {
    checkAgentSettings(settings, context)
    const { info, warn } = context
    for (const key of actionsOfAgent(settings, info)) {
      const fault = own(info.operations, key)?.fault
      // Only a warning, as for any fault in an agent's file.
      if (fault) warn([], `The agent "${settings.agent ?? info.activeAgent}" has the tool action:${key}. ${fault}`)
    }
  },
})
