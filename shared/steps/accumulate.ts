import { defineStep, SELF_CONTAINED } from './definition.ts'

export const accumulate = defineStep({
  label: 'Gather',
  description: 'Joins its inputs, each under the title of the step that it came from.',
  keywords: 'combine collect',
  group: 'Logic',
  icon: 'Layers',
  idPrefix: 'gather',
  settings: {},
  summary: () => 'Joins its inputs',
  input: 'reads',
  output: 'joined',
  ...SELF_CONTAINED,
})
