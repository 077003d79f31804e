import { expect, test } from 'vitest'
import { recordOf, STRING, UNKNOWN } from '../schema/shape.ts'
import { readsOfCode, renameInCode, stepsNamedIn } from './code.ts'
import { typeOf } from './declarations.ts'

test('code reads only what it names', () => {
  expect(readsOfCode('return [a.input, ...incoming?.data, steps["a-b"].text, steps[item], items]')).toEqual([
    ['incoming', 'data'],
    ['steps', 'a-b', 'text'],
    ['steps'],
    ['item'],
  ])
})

test.each([
  ['// steps.old\nreturn ["steps.text", steps.a, steps["b-c"], x.steps.d]', ['a', 'b-c']],
  ['const steps = []\nreturn steps.length', []],
  ['return incoming.data.map(({ steps }) => steps.length)', []],
])('the steps that %j is sure to read', (code, ids) => {
  expect(stepsNamedIn(code)).toEqual(ids)
})

test('a rename follows every spelling', () => {
  const code = '"a" in steps ? [steps.a.data, steps?.a, steps["a"], steps.ab, x.a] : "a"'
  expect(renameInCode(code, new Map([['a', 'b']]))).toBe(
    '"b" in steps ? [steps.b.data, steps?.b, steps["b"], steps.ab, x.a] : "a"',
  )
  expect(renameInCode('steps.s.data + steps?.s', new Map([['s', 'b-c']]))).toBe("steps['b-c'].data + steps?.['b-c']")
})

test('a field’s name stays text in its type', () => {
  expect(typeOf(recordOf({ 'a": 1 }': STRING, b: UNKNOWN }))).toBe('{ "a\\": 1 }": string; "b": any }')
})
