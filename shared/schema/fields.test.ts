import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Refusal } from '../errors.ts'
import { fieldList, readInputs } from './fields.ts'
import { misfit } from './shape.ts'
import { parseTypeText } from './type-text.ts'

const TYPES = [
  ['Number', 1.5, '1.5', 'it needs a number, but is the text "1.5".'],
  ['boolean', false, 0, 'it needs true or false, but is the number 0.'],
  ['date', '2028-02-29', '2027-02-29', 'it needs a date such as 2027-01-31, but is the text "2027-02-29".'],
  ['list', ['a'], ['a', 1], 'it[1] needs text, but is the number 1.'],
  ['"low" | -1', -1, 'high', 'it needs "low" or -1, but is the text "high".'],
  ['{title: string; note?: string}', { title: 'a' }, { note: 'a' }, 'it.title is missing.'],
  ['Array<{n: number}> | null', null, [{ n: true }], 'it[0].n needs a number, but is true.'],
  ['Record<string, (number)[]>', { a: [1] }, { a: {} }, 'it.a needs a list, but is a record.'],
]

test.each(TYPES)('the type %s', (type, fitting, unfitting, message) => {
  expect(misfit(parseTypeText(type), fitting, 'it')).toBeUndefined()
  expect(misfit(parseTypeText(type), unfitting, 'it')).toBe(message)
})

test.each([
  ['strng', 'Did you mean "string"?'],
  ['{a: ', 'is not a type'],
  ['string; run()', 'is not a type'],
  ['() => string', 'cannot have the type'],
  [`string, ${'<T>(a = '.repeat(11)}`, '12 pairs of'],
  [`string, ${'a<{[b<'.repeat(40)}`, '12 pairs of'],
])('%s is no type', (type, words) => {
  expect(() => parseTypeText(type)).toThrow(words)
})

test('any type text gives a shape or a refusal', async () => {
  const unit = fc.constantFrom(...'{}[]()<>|:;?,"a1 ', 'string', 'Array', 'Record', 'null')
  const settles = (text) => {
    try {
      expect(parseTypeText(text)).toHaveProperty('kind')
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal)
    }
  }
  await fc.assert(fc.property(fc.string({ unit }), settles), { seed: 1, numRuns: 1000 })
})

const FIELDS = [
  { name: 'order' },
  { name: 'size', options: ['S', 'L'], default: 'S' },
  { name: 'total', type: 'number', optional: true },
]

test('inputs get their defaults, and a number is read as text where text is meant', () => {
  expect(readInputs(FIELDS, { order: 7 })).toEqual({
    values: { order: '7', size: 'S', total: null },
    faults: new Map(),
  })
})

test('each wrong input has its own fault', () => {
  expect(Object.fromEntries(readInputs(FIELDS, { size: 'M', totl: 1 }).faults)).toEqual({
    order: 'The input "order" is missing.',
    size: 'The input "size" needs "S" or "L", but is the text "M".',
    totl: 'There is no input "totl". Did you mean "total"?',
  })
})

test('any input either fits its type or is named in a fault', async () => {
  const settles = (type, given) => {
    const { values, faults } = readInputs([{ name: 'x', type }], { x: given })
    if (faults.size > 0) expect(faults.get('x')).toMatch(/^The input "x".*\.$/s)
    else expect(misfit(parseTypeText(type), values.x, 'x')).toBeUndefined()
  }
  const type = fc.constantFrom('string', ...TYPES.map(([text]) => text))
  await fc.assert(fc.property(type, fc.jsonValue(), settles), { seed: 1, numRuns: 500 })
})

test('a file inside another type is refused, since no run would be given it', () => {
  const types = ['file', 'file[]', '{file: string}', '{scan: file}', 'file[][]', 'file | null']
  expect(types.filter((type) => fieldList.safeParse([{ name: 'a', type }]).success)).toEqual(types.slice(0, 3))
})
