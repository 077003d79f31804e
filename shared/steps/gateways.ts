import { defineStep, SELF_CONTAINED } from './definition.ts'

export const exclusive = defineStep({
  label: 'One way',
  description: 'Chooses a branch: takes the first link whose condition holds, or else its Otherwise link.',
  composerHint: 'Only one of its links can be without a condition.',
  keywords: 'if else switch case condition branch route decide gateway',
  group: 'Logic',
  icon: 'Split',
  idPrefix: 'choose',
  settings: {},
  summary: () => 'The first link that holds',
  input: 'reads',
  output: 'input',
  ...SELF_CONTAINED,
  gateway: 'first',
})

export const inclusive = defineStep({
  label: 'Some ways',
  description: 'Chooses branches: takes every link whose condition holds, or else its Otherwise link.',
  keywords: 'gateway',
  group: 'Logic',
  icon: 'GitFork',
  idPrefix: 'branch',
  settings: {},
  summary: () => 'Every link that holds',
  input: 'reads',
  output: 'input',
  ...SELF_CONTAINED,
  gateway: 'holding',
})

export const parallel = defineStep({
  label: 'All ways',
  description: 'Takes every link, and the branches run side by side.',
  keywords: 'fork split gateway',
  group: 'Logic',
  icon: 'Plus',
  idPrefix: 'split',
  settings: {},
  summary: () => 'Every link',
  input: 'reads',
  output: 'input',
  ...SELF_CONTAINED,
  gateway: 'all',
})
