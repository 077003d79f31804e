import { expect, test } from 'vitest'
import { openingEntry, valueOfEntry } from './input-entries.ts'

test.each([
  ['number', ' 12.5 ', 12.5],
  ['number', '12,5', 12.5],
  ['number', '0,125', 0.125],
  ['number', '', undefined],
  ['string', '007', '007'],
  ['list', 'a\n\n b \n', ['a', 'b']],
  ['1 | 2', '2', 2],
  ['{a: number}', '{"a": 1}', { a: 1 }],
  ['unknown', 'plain words', 'plain words'],
])('a %s typed as %j is %j', (type, typed, value) => {
  expect(valueOfEntry({ name: 'x', type }, typed)).toEqual({ value })
})

test.each([
  ['number', '1,234', /two numbers/],
  ['number', '0x10', /needs a number/],
  ['unknown', '{"a": ', /needs JSON/],
])('a %s typed as %j is refused', (type, typed, fault) => {
  expect(valueOfEntry({ name: 'x', type }, typed).fault).toMatch(fault)
})

test.each([
  { type: 'number', default: 1.5 },
  { type: 'boolean', default: true },
  { type: 'list', default: ['a', 'b'] },
  { type: 'list', options: ['a', 'b'], default: ['b'] },
  { type: 'unknown', default: '12' },
])('a default comes back unchanged: %j', (field) => {
  expect(valueOfEntry({ name: 'x', ...field }, openingEntry({ name: 'x', ...field })).value).toEqual(field.default)
})
