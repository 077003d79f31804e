import * as fc from 'fast-check'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { type Json, toValue, type Value } from '#shared/value.ts'
import { readCsv } from './csv-read.ts'
import { writeRows } from './csv-write.ts'
import { formatDocument } from './format.ts'

const TABLE = '| n |\n| --- |\n| 1 |'
const fromSql: Value = { text: TABLE, data: [{ n: 1 }] }
const reply = (body: Json, text = toValue(body).text): Value => ({
  text,
  data: { status: 200, headers: { 'set-cookie': 'session=1' }, body },
})

test.each<[string, Value, string]>([
  ['a.json', fromSql, '[\n  {\n    "n": 1\n  }\n]\n'],
  ['a.json', { text: '{ "id": 9007199254740993 }', data: { id: '9007199254740993' } }, '{ "id": 9007199254740993 }'],
  ['a.json', toValue('```json\n[1]\n```'), '[\n  1\n]\n'],
  ['a.json', reply({ a: 1 }), '{"a":1}'],
  ['a.jsonl', fromSql, '{"n":1}\n'],
  ['a.jsonl', toValue({ a: 'x\ny' }), '{"a":"x\\ny"}\n'],
  ['a.jsonl', toValue([[{ a: 1 }], [], [{ a: 2 }]]), '{"a":1}\n{"a":2}\n'],
  ['a.jsonl', toValue('{"a": 1}\r\n{"a": 2}'), '{"a": 1}\n{"a": 2}\n'],
  ['a.jsonl', toValue('[{"a": 1}, {"a": 2}]'), '{"a":1}\n{"a":2}\n'],
  ['a.jsonl', reply([{ a: 1 }, { a: 2 }]), '{"a":1}\n{"a":2}\n'],
  ['a.yaml', { text: TABLE, data: [{ zip: '01234', ok: 'no' }] }, '- zip: "01234"\n  ok: "no"\n'],
  ['a.yaml', { text: '# Mine\na: 1\n', data: { a: 1 } }, '# Mine\na: 1\n'],
  ['a.md', fromSql, TABLE],
  ['a.csv', fromSql, 'n\n1\n'],
  ['a.tsv', toValue({ a: 1, b: true }), 'a\tb\n1\ttrue\n'],
  ['a.csv', reply([{ a: 1 }]), 'a\n1\n'],
  ['a.csv', reply('a;b\r\n1,5;2\r\n'), 'a;b\r\n1,5;2\r\n'],
  ['a.csv', toValue([reply([{ a: 1 }]).data, reply([{ a: 2 }]).data]), 'a\n1\n2\n'],
  [
    'a.csv',
    toValue([
      ['a', 'b'],
      [1, '=x'],
    ]),
    "a,b\n1,'=x\n",
  ],
  ['a.csv', toValue('[{"a": 1}]'), 'a\n1\n'],
  ['a.csv', toValue('```csv\na,b\n1,2\n```'), 'a,b\n1,2\n'],
  ['a.csv', toValue('a;b\n=1+1;-2\n'), "a;b\n'=1+1;-2\n"],
  ['a.csv', { text: 'x.txt\ny.txt', data: ['x.txt', 'y.txt'] }, 'x.txt\ny.txt'],
  ['a.csv', toValue({ '=a': '@me', b: '-12.50', c: '+31 6 1234', d: [1] }), "'=a,b,c,d\n'@me,-12.50,'+31 6 1234,[1]\n"],
])('%s from %j', (name, value, text) => {
  expect(formatDocument({ name, value })).toBe(text)
})

test.each<[string, Value, string, boolean?]>([
  ['a.json', toValue('Hello'), 'takes JSON, but the step got the text "Hello"'],
  ['a.json', toValue({ a: 1 }), 'Add to a .jsonl file', true],
  ['a.jsonl', toValue('Hello'), 'takes a record or a list'],
  ['a.yaml', toValue({ a: 1 }), 'cannot be added', true],
  ['a.csv', toValue('## a\n\n[{"n":1}]\n\n## b\n\n[{"n":2}]'), 'Where several links meet'],
  ['a.csv', toValue(TABLE), 'takes records, or text that is CSV'],
  ['a.csv', { text: '## 1\n\nyes\n\n## 2\n\nno', data: ['yes', 'no'] }, 'takes records'],
  ['a.csv', toValue('a,b\n1,2\n3,4\n5,6,7'), 'there are 3 cells'],
  ['a.csv', reply({ orders: [{ a: 1 }], more: false }), '{{ incoming.data.body.orders }}'],
  ['a.ODS', fromSql, 'would not open'],
  ['a.png', toValue('words'), 'would not open'],
])('%s from %j is refused', (name, value, message, append) => {
  expect(() => formatDocument({ name, value, append })).toThrow(message)
})

test('any text survives being saved and read, and no cell is a formula', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'=+-@\'1.,; "a\n') })
  await fc.assert(
    fc.property(fc.array(fc.record({ id: fc.constant('x'), a: cell, b: cell }), { minLength: 1 }), (rows) => {
      const text = formatDocument({ name: 'a.csv', value: toValue(rows) })
      expect(readCsv(text, 'a.csv', [])).toEqual(rows)
      expect(text).not.toMatch(/^x,"?[=+@]/m)
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('cells are quoted as Papa Parse quotes them, and where they have any delimiter', () => {
  const marks = fc.constantFrom('a', ' ', '"', ',', ';', '|', ':', '\n', '\ufeff', 'b\t', 'b\r')
  const rows = fc.array(fc.array(fc.string({ unit: marks, maxLength: 3 })), { minLength: 1 })
  const quotes = (cell: string) => /[;\t|]/.test(cell)
  const property = fc.property(rows, fc.constantFrom(',', ';', '\t', ':'), (cells, delimiter) => {
    const expected = `${Papa.unparse(cells, { delimiter, newline: '\n', quotes })}\n`
    expect(writeRows(cells, 'a.csv', { delimiter })).toBe(expected)
  })
  fc.assert(property, { seed: 1 })
})
