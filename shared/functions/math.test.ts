import { expect, test } from 'vitest'
import type { JsonObject } from '../value.ts'
import { callMath } from './math.ts'

test.each<[string, JsonObject, number]>([
  ['add', { a: 1, b: 2 }, 3],
  ['subtract', { b: 1, a: 3 }, 2],
  ['multiply', { a: -1, b: 0 }, 0],
  ['divide', { a: 3, b: 2 }, 1.5],
  ['round', { value: 1.005, precision: 2 }, 1.01],
  ['round', { value: -2.5, precision: null }, -3],
  ['round', { value: 1250, precision: -2 }, 1300],
  ['sum', { values: [] }, 0],
])('%s of %j is %d', (name, given, result) => {
  expect(callMath(name, given)).toBe(result)
})

test.each<[string, JsonObject, string]>([
  ['divide', { a: 1, b: 0 }, 'Division by zero'],
  ['multiply', { a: 1e308, b: 10 }, 'not a finite number'],
  ['round', { value: 1, precision: 0.5 }, 'a whole number'],
  ['add', { a: 1 }, '"b" of add is missing'],
  ['add', { a: 1, b: '2' }, 'needs a number, but is the text "2"'],
  ['round', { value: 1, precison: 2 }, 'Did you mean "precision"?'],
  ['constructor', {}, 'exports no function'],
])('%s of %j is refused', (name, given, message) => {
  expect(() => callMath(name, given)).toThrow(message)
})
