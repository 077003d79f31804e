import { expect, test } from 'vitest'
import { parametersOf } from './tool-schema.ts'

test('a tool’s schema gives a parameter for each property', () => {
  const properties = {
    count: { type: 'integer', description: 'How many' },
    kind: { type: 'string', enum: ['a', 'b'] },
    note: { anyOf: [{ type: 'string' }, { type: 'null' }] },
    whatever: true,
  }
  expect(parametersOf({ type: 'object', properties, required: ['count'] })).toMatchObject([
    { name: 'count', shape: { kind: 'number' }, optional: false, typeText: 'integer', description: 'How many' },
    { name: 'kind', shape: { kind: 'union', options: [{ value: 'a' }, { value: 'b' }] }, optional: true },
    { name: 'note', shape: { kind: 'string' }, typeText: 'string' },
    { name: 'whatever', shape: { kind: 'unknown' }, typeText: 'any' },
  ])
  expect(parametersOf({ type: 'object' })).toEqual([])
})
