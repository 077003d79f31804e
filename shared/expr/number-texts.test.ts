import { expect, test } from 'vitest'
import { compile, evaluate } from './expression.ts'

const item = { qty: '9', max: '10', price: '-12.50', code: '007', big: '1,200.50', none: '' }
const worked = (source) =>
  evaluate(compile(source), { input: '', inputs: {}, run: {}, steps: { get: () => undefined, names: () => [] }, item })

test.each([
  [
    '[item.qty < 10, 10.5 > item.max, item.qty < item.max, item.qty == 9, item.price == -12.5, item.qty in [9]]',
    Array(6).fill(true),
  ],
  [
    '[item.qty != 9, item.code == 7, item.code in [7], item.none == 0, "1.10" == "1.1", "b" < "a"]',
    Array(6).fill(false),
  ],
  ['[item.qty + 1, item.qty * item.max, item.qty / 2, -item.price, item.max - item.qty]', [10, 90, 4.5, 12.5, 1]],
  ['item.qty < 10 && item.code.startsWith("0") && (item).max == 10', true],
  [
    '[string(item.qty) + item.max, "" + item.qty + item.max, item.code + item.qty, item.code + "x", item.none + item.qty]',
    ['910', '910', '0079', '007x', '9'],
  ],
  ['[double(item.qty) + item.max, [item.qty, item.max].max() + [item.qty, item.max].min()]', [19, 19]],
  ['[[item.qty, item.max].sum(), [item.qty, item.max].max(), [item.max, 9.5].min()]', [19, 10, 9.5]],
  [
    '[[item.max, item.qty].sort(), [item.max, item.code, item.qty].sort()]',
    [
      ['9', '10'],
      ['007', '10', '9'],
    ],
  ],
])('%s', (source, value) => {
  expect(worked(source)).toEqual(value)
})

test.each(['item.big > 100', 'item.code + 1', 'item.none < 1', '"No. " + 1'])(
  '%s is an error that names the cure',
  (source) => {
    expect(() => worked(source)).toThrow('is not a plain number. Give its column the type number')
  },
)

test.each([
  'item.qty + item.max',
  'item["qty"] + item.max > 100',
  'item.none + item.qty + item.max',
  'item.?qty.orValue("0") + item.max.trim()',
  '[item].map(row, row.qty + row.max)',
])('%s is neither joined nor added on a guess', (source) => {
  expect(() => worked(source)).toThrow('"9" and "10" are texts, which + could add or join')
})

test('what + cannot work on is named', () => {
  expect(() => worked('item + item.qty')).toThrow(/\+ does not work on \(map.*, string\)/)
})
