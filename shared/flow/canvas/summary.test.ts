import { expect, test } from 'vitest'
import { modelOf } from './model.ts'

test.each([
  [{ type: 'save_file', path: 'reports/{{ run.date }}.md' }, 'reports/‹Today›.md'],
  [{ type: 'api_call', url: 'https://shop.example/{{ item.sku }}' }, 'GET shop.example/‹sku›'],
  [{ type: 'list', where: 'item.stock < 5', sort_by: 'item.name' }, 'stock < 5, by name'],
  [{ type: 'only_new', key: 'item.id' }, 'By id'],
  [{ type: 'set', value: { sku: '{{ item["sku"] }}', left: 3 } }, 'sku, left'],
  [{ type: 'agent', instructions: `${'Write. '.repeat(10)}{{ inputs.topic + inputs.tone }}` }, /^[^{]+‹topic.*…$/],
])('the card of %j reads %s', (step, words) => {
  expect(modelOf({ nodes: [{ id: 'a', ...step }] }).steps[0].summary).toMatch(words)
})

test('a card names another step by its title, and follows a new one', () => {
  const reader = { id: 'b', type: 'set', value: 'Of {{ steps.a.text }}' }
  const summaryWith = (title) => modelOf({ nodes: [{ id: 'a', type: 'set', title }, reader] }).steps[1].summary
  expect(['Notes', 'Orders', undefined].map(summaryWith)).toEqual(['Of ‹Notes›', 'Of ‹Orders›', 'Of ‹a›'])
})
