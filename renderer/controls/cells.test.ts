import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { documentOf } from '#shared/flow/edit/document.ts'
import { applyEdits } from '#shared/flow/edit/edits.ts'
import { parseWorkflowFile } from '#shared/flow/file/parse.ts'
import { AS_CELL, AS_TEXT_CELL, convertCell, isKeptAsText, typeOfCell } from './cells.ts'

const AWKWARD = [
  '007',
  '7',
  '1.10',
  '1e3',
  '+31612345678',
  '0x1F',
  'true',
  'no',
  'null',
  '~',
  '',
  ' a ',
  '{{ item }}',
  '__proto__',
  '<<',
  'a: b',
  '#',
  '12345678901234567890',
]
const text = fc.oneof(fc.string(), fc.string({ unit: 'grapheme' }), fc.constantFrom(...AWKWARD))
const { record } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.integer().map((cents) => cents / 100),
    fc.boolean(),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('record'),
  ),
  record: fc.array(fc.tuple(text, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
}))

/** Each cell as its field shows it, typed in again. */
function retyped(value) {
  if (Array.isArray(value)) return value.map(retyped)
  if (typeof value === 'object')
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, retyped(item)]))
  const codec = isKeptAsText(value) ? AS_TEXT_CELL : AS_CELL
  return codec.parse(codec.format(value))
}

test('a record is read back from the file as its rows had it, with any text in names and values', async () => {
  const styles = fc.constantFrom('nodes:\n  - {id: a, type: set}\n', 'nodes:\n  - id: a\n    type: set\n')
  await fc.assert(
    fc.property(styles, fc.array(record, { minLength: 1, maxLength: 2 }), (file, records) => {
      let document = documentOf(file)
      for (const value of records) {
        document = applyEdits(document, [{ type: 'set', path: ['nodes', 0, 'value'], value: retyped(value) }])
        expect(parseWorkflowFile(document.text).data.nodes[0].value).toEqual(value)
      }
    }),
    { seed: 21, numRuns: 100 },
  )
})

test('what is typed is a number only if that loses no digit', () => {
  const texts = ['007', '+31', '1e5', '1,200', '-0', '7 ', '12345678901234567', '0.12345678901234567891']
  expect(texts.map(AS_CELL.parse)).toEqual(texts)
  expect(['7', '-1.50', '100', '2.0', 'true'].map(AS_CELL.parse)).toEqual([7, -1.5, 100, 2, true])
})

test.each([
  [1.1, '1.10', 'text', '1.10'],
  ['007', '007', 'number', 7],
  ['{{ item.qty }}', '', 'number', '{{ double(item.qty) }}'],
  ['{{ double(item.qty) }}', '', 'text', '{{ string(item.qty) }}'],
  ['{{ string(item.qty) }}', '', 'data', '{{ item.qty }}'],
  ['[1, "2"]', '', 'list', [1, '2']],
  ['a', 'a', 'list', ['a']],
  ['', '', 'record', {}],
  ['a', 'a', 'null', null],
])('%j, typed as %j, becomes %s', (value, typed, type, expected) => {
  expect(convertCell(value, typed, type)).toEqual(expected)
  expect(typeOfCell(expected)).toBe(type)
})
