import { expect, test } from 'vitest'
import { AS_ANY, AS_JSON, AS_TEXT, commaSeparated } from './value-text.ts'

test('items with commas and quotes come back from their spelling as they were', () => {
  const { format, parse } = commaSeparated(AS_TEXT)
  const items = ['Smith, J', 'Lee', '12" pipe', '"A", "B"']
  expect(parse(format(items))).toEqual(items)
  expect(commaSeparated(AS_ANY).parse('1, two ,, "3", "open')).toEqual([1, 'two', '3', '"open'])
})

test('a number that becomes text is pointed out', () => {
  expect(AS_JSON.caution('{"id": 12345678901234567890}')).toContain('kept as text')
  expect(AS_JSON.caution('{"id": "12345678901234567890", "n": [12, 0.12345678901234567890]}')).toBeUndefined()
})
