import { templatedValue } from '../schema/setting.ts'
import { defineStep, SELF_CONTAINED } from './definition.ts'

export const group = defineStep({
  label: 'Group',
  description: 'Runs the steps inside it as a small workflow: once, or once for each item of a list.',
  keywords: 'for each repeat loop iterate rows items frame container',
  group: 'Logic',
  icon: 'Group',
  idPrefix: 'group',
  settings: {
    result: templatedValue({
      label: 'Result',
      help: 'What the group gives, for each item. It can read the steps inside.',
      placeholder: 'What the last steps inside give',
    }),
  },
  summary: () => undefined,
  input: 'reads',
  output: 'new',
  // Its members answer for themselves.
  ...SELF_CONTAINED,
  hasMembers: true,
})
