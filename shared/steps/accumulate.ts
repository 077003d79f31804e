import { defineStep } from './definition.ts'

export const accumulate = defineStep({
  label: 'Gather',
  description: 'Joins its inputs, each under the title of the step that it came from.',
  group: 'Logic',
  icon: 'gather',
  stem: 'gather',
  settings: {},
  joinsTexts: true,
  summary: () => 'Joins its inputs',
})
