import { expect, test } from 'vitest'
import { groupsOf } from './workflow-groups.ts'

const workflows = [
  { workflow: 'loose', title: null, description: null, category: null },
  { workflow: 'refund', title: 'Café refunds', description: 'Over 100', category: 'Shop' },
  { workflow: 'survey', title: null, description: 'Wind and rust', category: 'Bridges' },
  { workflow: 'slips', title: null, description: null, category: 'shop ' },
]
const found = (typed) =>
  groupsOf(workflows, typed).map(({ heading, listed }) => [heading, ...listed.map((one) => one.workflow)])

test('categories that differ only in spelling are one group, and workflows with none come last', () => {
  expect(found('')).toEqual([
    ['Bridges', 'survey'],
    ['Shop', 'refund', 'slips'],
    ['', 'loose'],
  ])
})

test('every typed word has to be in the name, the title, the description or the category', () => {
  expect(found(' CAFE 100 ')).toEqual([['Shop', 'refund']])
  expect(found('bridges /surv')).toEqual([['Bridges', 'survey']])
  expect(found('null')).toEqual([])
})
