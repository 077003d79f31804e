import { defineStep } from './definition.ts'

export const exclusive = defineStep({
  label: 'One way',
  description: 'An exclusive gateway: takes the first link whose condition holds, or else its Otherwise link.',
  keywords: 'if else switch case condition branch route decide',
  group: 'Logic',
  icon: 'one-way',
  stem: 'choose',
  settings: {},
  summary: () => 'The first link that holds',
  gateway: 'first',
})

export const inclusive = defineStep({
  label: 'Some ways',
  description: 'An inclusive gateway: takes every link whose condition holds, or else its Otherwise link.',
  group: 'Logic',
  icon: 'many-ways',
  stem: 'branch',
  settings: {},
  summary: () => 'Every link that holds',
  gateway: 'holding',
})

export const parallel = defineStep({
  label: 'All ways',
  description: 'A parallel gateway: takes every link, and the branches run side by side.',
  group: 'Logic',
  icon: 'all-ways',
  stem: 'split',
  settings: {},
  summary: () => 'Every link',
  gateway: 'all',
})
