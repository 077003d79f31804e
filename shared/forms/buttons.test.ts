import { expect, test } from 'vitest'
import { writtenButtons } from './buttons.ts'
import { simpleForm } from './form.ts'

test('each button of a form gives a link’s condition, and a form that is half typed gives none', () => {
  expect(writtenButtons(undefined).map(({ label }) => label)).toEqual(['Approve', 'Reject'])
  expect(writtenButtons(simpleForm({ 'say "no"': 'Decline', pay: 'Pay {{ input }}', '{{ input }}': 'Any' }))).toEqual([
    { action: 'say "no"', label: 'Decline', when: 'output.data.action == "say \\"no\\""' },
    { action: 'pay', label: 'pay', when: 'output.data.action == "pay"' },
  ])
  for (const form of ['text', { $unfinished: '{' }, { components: [null, 1, {}] }])
    expect(writtenButtons(form)).toEqual([])
})
