import { expect, test } from 'vitest'
import type { JsonObject, KeyPath } from '../value.ts'
import { checkDrawing, checkForm } from './check-form.ts'
import { formMessages } from './form.ts'
import { READY_FORMS } from './ready-forms.ts'
import { EXAMPLES } from './testing/examples.ts'
import { field, formWith, ORDER } from './testing/forms.ts'

const text = { id: 'x', component: 'Text', text: 'Hello' }
const checked = (check: JsonObject) => field('TextField', { checks: [{ message: 'No', ...check }] })

test.each(EXAMPLES)('the example $name loads, unless it has components of its own', ({ name, form }) => {
  const others = checkDrawing(form).filter(({ message }) => !message.includes('no component "Custom'))
  expect([others, checkDrawing(form).length > 0]).toEqual([[], name.includes('native-grid')])
})

test.each([...READY_FORMS, { label: 'A list', form: ORDER }])('$label has no problems', ({ form }) => {
  expect(checkForm(form)).toEqual([])
})

test.each<[JsonObject, KeyPath, string]>([
  [field('TextFeild'), ['component'], 'Did you mean "TextField"?'],
  [field('TextField', { varient: 'number' }), ['varient'], 'Did you mean "variant"?'],
  [field('TextField', { variant: 'numbr' }), ['variant'], 'Did you mean "number"?'],
  [field('TextField', { value: 'hello' }), ['value'], '"value": {"path": "/x"}'],
  [field('TextField', { value: { path: '/__proto__/a' } }), ['value', 'path'], 'another name'],
  [field('TextField', { value: { path: '/action' } }), ['value', 'path'], 'another path'],
  [field('TextField', { validationRegexp: '(' }), ['validationRegexp'], 'missing closing )'],
  [field('Slider'), [], 'The Slider "x" needs "max".'],
  [field('Slider', { max: 'ten' }), ['max'], 'needs a number, not the text "ten"'],
  [field('Slider', { min: 5, max: 1 }), ['max'], 'less than "min"'],
  [field('DateTimeInput', { enableDate: true, min: 'today' }), ['min'], '2027-01-31'],
  [checked({ call: 'requird', args: { value: 1 } }), ['checks', 0, 'call'], 'Did you mean "required"?'],
  [
    checked({ condition: { call: 'numeric', args: { value: 1, mx: 2 } } }),
    ['checks', 0, 'condition', 'args', 'mx'],
    '"max"',
  ],
  [checked({ call: 'regex', args: { value: '', pattern: '(?=a)' } }), ['checks', 0, 'args', 'pattern'], 'lookaround'],
  [{ ...text, text: { call: 'formatString', args: { value: `\${shout()}` } } }, ['text', 'args', 'value'], '"shout"'],
  [checked({ call: 'length', args: { value: '' } }), ['checks', 0, 'args'], 'needs "min" or "max"'],
  [checked({ call: 'length', args: { value: '', max: -2 } }), ['checks', 0, 'args', 'max'], 'at least 0'],
  [checked({ call: 'formatString', args: { value: 'Hi' } }), ['checks', 0, 'call'], 'formatString gives text'],
  [{ id: 'x', component: 'Card', child: 'butons' }, ['child'], 'Did you mean "buttons"?'],
  [{ id: 'x', component: 'Card', child: 'root' }, ['child'], 'inside itself'],
])('a problem has a place and says what to do: %j', (component, path, words) => {
  expect(checkForm(formWith([component]))).toMatchObject([
    { path: ['components', 1, ...path], message: expect.stringContaining(words) },
  ])
})

test.each([
  [{ components: [text] }, 'the id "root"'],
  [{ components: [{ ...text, id: 'root' }] }, 'Nothing sends the form'],
  [formWith([text, text]), 'Two components'],
  [formWith([text, { ...text, id: 'y' }]), '"y" is never shown'],
  [{ ...ORDER, data: { lines: Array(5000).fill({}) } }, '20,000 parts'],
])('the form as a whole is checked: %#', (form, words) => {
  expect(checkForm(form)).toMatchObject([{ message: expect.stringContaining(words) }])
})

test.each<JsonObject>([
  field('Slider', { min: 500, max: '{{ input.most }}' }),
  field('ChoicePicker', { options: '{{ input.options }}', variant: '{{ input.variant }}' }),
  field('ChoicePicker', { options: ['{{ input.first }}', 'b', 3] }),
  field('TextField', { validationRegexp: '{{ input.pattern }}(', checks: '{{ input.checks }}' }),
  field('TextField', { validationRegexp: '^(\\w+\\s?)+$' }),
  checked({ call: 'numeric', args: { value: { path: '/x' }, max: '{{ input.most }}' } }),
  { id: 'x', component: 'Column', children: '{{ input.children }}' },
  { ...text, text: 120 },
])('templates, and what they give, are no problem: %j', (component) => {
  expect(checkForm(formWith([component], { file: { path: '~/notes' } }))).toEqual([])
})

test('buttons in a list are missed only once the list is known to be empty', () => {
  const components = [{ ...ORDER.components[1], id: 'root' }, ...ORDER.components.slice(7)]
  expect(checkForm({ components, data: { lines: '{{ input }}' } })).toEqual([])
  expect(checkForm({ components, data: { lines: [] } })).toHaveLength(1)
})

test('other clients get checks in the standard spelling', () => {
  const [, message] = formMessages('s', { components: [checked({ call: 'required', args: { value: 1 } })] })
  const checks = [{ condition: { call: 'required', args: { value: 1 } }, message: 'No' }]
  expect(message).toMatchObject({ updateComponents: { components: [{ checks }] } })
})
