import { expect, test } from 'vitest'
import type { Json, JsonObject } from '../value.ts'
import { checkAnswer } from './answer.ts'
import { checkDrawing, checkForm } from './check-form.ts'
import { type Form, formMessages } from './form.ts'
import { field, formWith, ORDER } from './testing/forms.ts'

const value = { path: '/x' }
const checked = (call: string, args: JsonObject, more: JsonObject = {}) =>
  field('TextField', { checks: [{ call, args, message: 'Failed' }], ...more })
const text = field('TextField')
const number = field('TextField', { variant: 'number' })
const slider = field('Slider', { min: 1, max: 5 })
const one = field('ChoicePicker', { options: ['red', 'blue'] })
const single = { ...one, variant: 'singleSelection' }
const many = { ...one, variant: 'multipleSelection' }
const date = field('DateTimeInput', { enableDate: true, min: '2027-01-01', max: '2027-12-31' })
const time = field('DateTimeInput', { enableTime: true, min: '09:00' })
const moment = field('DateTimeInput', { enableDate: true, enableTime: true, max: '2027-12-31' })
const optionalNumber = checked(
  'or',
  {
    values: [
      { call: 'not', args: { value: { call: 'required', args: { value } } } },
      { call: 'numeric', args: { value, min: 1 } },
    ],
  },
  { variant: 'number' },
)

function refusal(form: Form, data: JsonObject, action = 'ok'): string {
  const result = checkAnswer(form, { action, data })
  return 'faults' in result ? result.faults.map(({ message }) => message).join('\n') : ''
}

test.each<[JsonObject, Json | undefined, Json]>([
  [text, undefined, ''],
  [text, '50', '50'],
  [number, ' 50 ', 50],
  [number, '', null],
  [number, undefined, null],
  [optionalNumber, '', null],
  [slider, undefined, 1],
  [field('CheckBox'), undefined, false],
  [checked('required', { value }, { component: 'CheckBox' }), true, true],
  [one, undefined, []],
  [one, 'red', ['red']],
  [single, undefined, null],
  [single, 'red', 'red'],
  [single, ['blue'], 'blue'],
  [{ ...single, options: [7, 19] }, ['19'], 19],
  [many, ['red', 'blue', 'red'], ['red', 'blue']],
  [date, '2027-12-31', '2027-12-31'],
  [time, '09:00', '09:00'],
  [moment, '2027-12-31T18:00', '2027-12-31T18:00'],
  [checked('numeric', { value, max: 60 }), '50', '50'],
  [checked('regex', { value, pattern: '^\\d{2}$' }, { variant: 'number' }), '50', 50],
])('%j reads %j as %j', (component, given, x) => {
  const data: JsonObject = given === undefined ? {} : { x: given }
  expect(checkAnswer(formWith([component]), { action: 'ok', data })).toEqual({ values: { x, action: 'ok' } })
})

test.each<[JsonObject, Json, string]>([
  [text, { a: 1 }, 'Needs text, not a record.'],
  [number, 'abc', 'Needs a number, not the text "abc".'],
  [number, '0x10', 'Needs a number'],
  [number, '1,234', 'no commas'],
  [number, '12345678901234567890', 'more digits'],
  [slider, 6, 'from 1 to 5'],
  [field('CheckBox'), 'yes', 'true or false'],
  [one, ['bleu'], 'Did you mean "blue"?'],
  [one, ['red', 'blue'], 'one choice'],
  [date, '2027-02-30', 'a date such as'],
  [date, '2026-12-31', 'before 2027-01-01'],
  [time, '25:00', 'a time such as'],
  [time, '08:59', 'before 09:00'],
  [moment, '2028-01-01T00:00', 'after 2027-12-31 23:59'],
  [optionalNumber, 0, 'Failed'],
  [checked('required', { value }), '  ', 'Failed'],
  [checked('required', { value }, { component: 'CheckBox' }), false, 'Failed'],
  [checked('email', { value }), 'nobody', 'Failed'],
  [checked('length', { value, max: 2 }), 'abc', 'Failed'],
  [field('TextField', { validationRegexp: '^(a+)+$' }), `${'a'.repeat(50)}!`, 'pattern'],
])('%j refuses %j, whatever the button', (component, x, words) => {
  expect(checkAnswer(formWith([component]), { action: 'no', data: { x } })).toEqual({
    faults: [{ component: 'x', message: expect.stringContaining(words) }],
  })
})

test('what a form opens with keeps its type, and only fields change it', () => {
  const form = formWith([text], { x: 120, order: { id: 7 } })
  expect(checkAnswer(form, { action: 'ok', data: { x: '130', order: { id: 7 } } })).toEqual({
    values: { x: 130, order: { id: 7 }, action: 'ok' },
  })
  expect(refusal(form, { order: { id: 8 } })).toContain('"order" cannot be changed')
  expect(refusal(form, { xx: 1 })).toBe('The form has no field "xx". Did you mean "x"?')
  expect(refusal(form, JSON.parse('{"__proto__": {"x": 1}}'))).toContain('no field "__proto__"')
  expect(refusal(form, {}, 'maybe')).toBe('The form has no action "maybe". Use "ok" or "no".')
})

test('each row of a list is checked, and none comes or goes', () => {
  expect(checkAnswer(ORDER, { action: 'ok', data: { lines: [{}, { count: '10' }] } })).toEqual({
    faults: [{ component: 'x', path: '/lines/1', message: 'Count (row 2): At most 9' }],
  })
  expect(refusal(ORDER, { lines: [{}] })).toContain('cannot add or remove rows')
  expect(refusal(ORDER, { lines: [{ sku: 'z' }, {}] })).toContain('"lines/0/sku" cannot be changed')
})

test('a button in a list sends its own row', () => {
  const source = { component: 'pick', path: '/lines/1' }
  expect(checkAnswer(ORDER, { action: 'pick', data: {}, source })).toMatchObject({ values: { path: 'b' } })
  expect(checkAnswer(ORDER, { action: 'ok', data: {}, source })).toHaveProperty('faults')
  expect(refusal(ORDER, {}, 'pick')).toContain('Several buttons')
})

test('fields in tabs and modals are checked, and a trigger is no answer', () => {
  const form = formWith([
    { id: 'tabs', component: 'Tabs', tabs: [{ title: 'More', child: 'modal' }] },
    { id: 'modal', component: 'Modal', trigger: 'open', content: 'x' },
    { id: 'open', component: 'Button', child: 'ok-label', action: { event: { name: 'open' } } },
    checked('required', { value }),
  ])
  expect(refusal(form, {})).toBe('Field: Failed')
  expect(refusal(form, { x: 'a' }, 'open')).toContain('no action "open"')
})

test('a stored task can be drawn and answered, though the check would now refuse its form', () => {
  const form = formWith([checked('numeric', { value })])
  expect([checkForm(form).length, checkDrawing(form), refusal(form, { x: '5' })]).toEqual([1, [], ''])
})

test('a button sends a single choice as one value, and other clients get A2UI’s own spelling', () => {
  const { components } = formWith([single])
  const action = { event: { name: 'ok', context: { sent: value } } }
  const form = {
    components: components.map((part) => (part.id === 'ok' ? { ...part, action } : part)),
    data: { x: 'red' },
  }
  expect(checkForm(form)).toEqual([])
  expect(checkAnswer(form, { action: 'ok', data: {} })).toEqual({ values: { x: 'red', sent: 'red', action: 'ok' } })
  const [, { updateComponents }, { updateDataModel }] = formMessages('s', form)
  expect([updateComponents.components[1].variant, updateDataModel.value]).toEqual(['mutuallyExclusive', { x: ['red'] }])
})
