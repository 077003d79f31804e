import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { compile, evaluate } from '../expr/expression.ts'
import { writeCondition } from './condition.ts'
import { OPERATORS } from './operators.ts'
import { readCondition } from './read.ts'
import { conditionWords } from './words.ts'

const SEEDED = { seed: 21, numRuns: 400 }

const AWKWARD = ['', 'in', 'if', 'null', 'a") || b("c', '// x', '{{ a }}', '\\d+\n', '.?', '[?', '_1', '$&', 'İ', '007']
const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.constantFrom(...AWKWARD))
const number = fc.oneof(
  fc.integer(),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((given) => given + 0),
)
const literal = fc.oneof(text, number)

/** `root` keeps the fields apart, since "is not empty" before a row on the same field is that row's own test. */
function fieldOf(root, testsEmpty) {
  return fc
    .tuple(fc.array(fc.oneof(text, fc.nat(9)), { minLength: 1, maxLength: 3 }), fc.nat(4))
    .map(([keys, way]) => ({
      path: [root, ...keys],
      ...(way > 0 && !testsEmpty && { mayBeEmpty: true }),
      ...(way > 1 && { missingFrom: Math.min(way - 1, keys.length) }),
    }))
}

function rowOf(place) {
  return fc.constantFrom(...Object.entries(OPERATORS)).chain(([operator, { takes, testsEmpty, canIgnoreCase }]) => {
    const typed = { value: literal, number, text, pattern: text, day: fc.constant('2027-01-31') }[takes]
    const value = takes === 'values' ? fc.array(literal) : typed && fc.oneof(typed, fieldOf(`other${place}`))
    return fc.record(
      {
        field: fieldOf(`field${place}`, testsEmpty),
        operator: fc.constant(operator),
        ...(value && { value }),
        ...(canIgnoreCase && { ignoresCase: fc.constant(true) }),
      },
      { requiredKeys: ['field', 'operator', ...(value ? ['value'] : [])], noNullPrototype: true },
    )
  })
}

test('rows read back as they were written, with any text in keys and values', async () => {
  const rows = fc
    .integer({ min: 1, max: 4 })
    .chain((length) => fc.tuple(...Array.from({ length }, (_, at) => rowOf(at))))
  await fc.assert(
    fc.property(rows, fc.constantFrom('all', 'any'), (rows, match) => {
      const condition = { match: rows.length > 1 ? match : 'all', rows }
      expect(readCondition(writeCondition(condition))).toEqual(condition)
    }),
    SEEDED,
  )
})

test.each([
  ['output.data.body.stock < 5', 'stock < 5'],
  ["output.data.action=='approve'", 'action is “approve”'],
  ['output.data.total == null || output.data.total > 500', 'total has no value or total > 500'],
  ['!isEmpty(item.?total) && item.total >= -1.5 && item.paid', 'total ≥ -1.5 and paid is true'],
  ['output.text.contains(r"ERROR:")', 'Contains “ERROR:”'],
  ['day(item["due date"]) < run.date', 'due date before today'],
  ['steps["look-up"].text.lower() in ["a", "B".lower()]', 'look-up is “a” or “B”'],
  ['incoming.data.rows.size() > 0', 'rows count > 0'],
  ['true', 'Always'],
])('%s is said as %s', (source, words) => {
  expect(conditionWords(source)).toBe(words)
})

test.each([
  'item.a > 1 && (item.b > 1 || item.c > 1)',
  'item.a + 1 > 2',
  'item.a > 1 // the limit',
  'item.a.lower() == "Paris"',
  'item.a.lower() == item.b',
  'item.a == 9007199254740993',
  'item.a > "m"',
  'has(item.a)',
  'item.a >',
])('%s stays an expression', (source) => {
  expect(readCondition(source)).toBeUndefined()
})

const holds = (source, item) => evaluate(compile(source), { item })

test('isEmpty knows what is missing, null, blank or without items, and 0 and false are values', () => {
  const items = [{}, ...[null, ' ', [], {}, 0, false, 'a', [null]].map((a) => ({ a }))]
  expect(items.map((item) => holds('isEmpty(item.?a)', item))).toEqual([
    ...Array(5).fill(true),
    ...Array(4).fill(false),
  ])
})

test('day gives the day of a date or a time, and refuses other text', () => {
  for (const a of ['2027-01-31', '2027-01-31T23:59', '2027-01-31 00:00:00', new Date(2027, 0, 31, 23).toISOString()])
    expect(holds('day(item.a)', { a })).toBe('2027-01-31')
  expect(() => holds('day(item.a)', { a: '01/02/2027' })).toThrow('is not a date')
})
