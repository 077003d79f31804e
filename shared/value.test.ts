import { expect, test } from 'vitest'
import { jsonOf, parseJson } from './value.ts'

test.each([
  [' [1] ', [1]],
  ['```json\r\n{"a": 1}\r\n```', { a: 1 }],
  ['{"id": 9007199254740993, "n": 1e999}', { id: '9007199254740993', n: '1e999' }],
  ['42', null],
  ['Here: {"a": 1}', null],
  ['{"a": ', null],
])('the JSON of %j', (text, data) => {
  expect(jsonOf(text)).toEqual(data)
})

test('JSON can be nested 500 deep', () => {
  const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`
  expect(parseJson(nested(500))).toHaveLength(1)
  expect(() => parseJson(nested(501))).toThrow('500 levels')
})
