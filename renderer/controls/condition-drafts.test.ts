import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fieldAt } from '#shared/assist/data-fields.ts'
import { siteOf } from '#shared/assist/site.ts'
import { OPERATORS } from '#shared/conditions/operators.ts'
import { readCondition } from '#shared/conditions/read.ts'
import { compile, evaluate } from '#shared/expr/expression.ts'
import { resolve } from '#shared/flow/check/expressions.ts'
import { EMPTY_WORKSPACE } from '#shared/flow/check/workspace-info.ts'
import { spotAt } from '#shared/flow/file/settings-of.ts'
import { shapeOfSample } from '#shared/schema/sample.ts'
import { optionsOf } from '#shared/schema/shape.ts'
import { BLANK_ROW, changeRow, draftOf, lackOf, operatorsFor, writeDraft } from './condition-drafts.ts'

const FILE = {
  inputs: [
    { name: 'limit', type: 'number' },
    { name: 'size', options: ['S', 'M'] },
  ],
  nodes: [
    { id: 'rows', type: 'read_file', path: 'rows.json' },
    { id: 'keep', type: 'list' },
  ],
  edges: [{ from: 'rows', to: 'keep' }],
}

/** The place of `where`, after a file with these rows. `amount` is a CSV's column of numbers. */
function siteAfter(items) {
  const rows = shapeOfSample(items)
  const { fields } = rows.item
  optionsOf(fields.amount)[0].untyped = { step: 'rows', column: 'amount' }
  return siteOf(FILE, spotAt(FILE, ['nodes', 1, 'where']), { ...EMPTY_WORKSPACE, samples: { rows } })
}

const filled = (site, path, change) => changeRow(changeRow(BLANK_ROW, { field: { path } }, site), change, site)

const word = fc.string({ unit: fc.constantFrom('a', 'A', 'é', 'É', '7', '"', '\\', '?'), minLength: 1, maxLength: 2 })
const amount = fc.integer({ min: -4, max: 24 }).map((halves) => halves / 2)
const day = fc.integer({ min: 1, max: 4 }).map((date) => `2027-01-0${date}`)
const sign = (a, b) => (a < b ? -1 : Number(a > b))
const fold = (text, matchesCase) => (matchesCase ? text : text.toLowerCase())
const byOrder = (order, names) =>
  Object.fromEntries(Object.entries(names).map(([name, signs]) => [name, (a, b) => signs.includes(order(a, b))]))
const AMOUNTS = byOrder((a, b) => sign(Number(a), Number(b)), {
  equals: [0],
  differs: [-1, 1],
  greater: [1],
  atLeast: [0, 1],
  less: [-1],
  atMost: [-1, 0],
})

/** For each column: its cells, what is typed, and what each operator means for a cell that is not empty. */
const COLUMNS = {
  amount: { first: '1', cell: amount.map((n) => n.toFixed(2)), typed: amount.map(String), means: AMOUNTS },
  count: { first: 1, cell: amount, typed: amount.map(String), means: AMOUNTS },
  'the "name"': {
    first: 'a',
    cell: word,
    typed: word.filter((text) => !text.includes('"')),
    means: {
      equals: (a, b) => a === b,
      differs: (a, b) => a !== b,
      oneOf: (a, b) => a === b,
      noneOf: (a, b) => a !== b,
      contains: (a, b) => a.includes(b),
      lacks: (a, b) => !a.includes(b),
      starts: (a, b) => a.startsWith(b),
      ends: (a, b) => a.endsWith(b),
    },
  },
  due: {
    first: '2027-01-01',
    cell: fc.tuple(day, fc.constantFrom('', 'T23:30', ' 00:00:00')).map((parts) => parts.join('')),
    typed: day,
    means: byOrder((a, b) => sign(a.slice(0, 10), b), {
      on: [0],
      before: [-1],
      after: [1],
      until: [-1, 0],
      since: [0, 1],
    }),
  },
}

function holds({ column, operator, text, matchesCase }, item) {
  const cell = item[column] ?? ''
  if (operator === 'empty' || operator === 'filled') return (cell === '') === (operator === 'empty')
  if (cell === '') return ['differs', 'lacks', 'noneOf'].includes(operator)
  return COLUMNS[column].means[operator](fold(`${cell}`, matchesCase), fold(text, matchesCase))
}

test('the CEL means what the rows say, for numbers in text, empty cells, missing fields, capitals and dates', async () => {
  const columns = Object.entries(COLUMNS)
  const blank = fc.constantFrom(null, undefined)
  const item = fc
    .record(
      Object.fromEntries(
        columns.map(([name, { cell, first }]) => [
          name,
          fc.oneof(cell, cell, blank, first === 1 ? cell : fc.constant('')),
        ]),
      ),
    )
    .map((given) => JSON.parse(JSON.stringify(given)))
  const row = fc.constantFrom(...columns).chain(([column, { typed, means }]) =>
    fc.record({
      column: fc.constant(column),
      operator: fc.constantFrom(...Object.keys(means), 'empty', 'filled'),
      text: typed,
      matchesCase: fc.boolean(),
    }),
  )
  const first = Object.fromEntries(columns.map(([name, column]) => [name, column.first]))
  await fc.assert(
    fc.property(
      fc.array(item, { maxLength: 4 }),
      fc.array(row, { minLength: 1, maxLength: 3 }),
      fc.constantFrom('all', 'any'),
      (items, rows, match) => {
        const site = siteAfter([first, ...items])
        const drafts = rows.map(({ column, ...change }) => filled(site, ['item', column], change))
        const source = writeDraft({ match, rows: drafts })
        const reopened = writeDraft(draftOf(readCondition(source)))
        for (const item of [first, ...items]) {
          const expected = rows[match === 'all' ? 'every' : 'some']((row) => holds(row, item))
          for (const code of [source, reopened]) expect(evaluate(compile(code), { item }), code).toBe(expected)
        }
      },
    ),
    { seed: 21, numRuns: 400 },
  )
})

const SITE = siteAfter([
  { amount: '1', code: '007', due: '2027-01-31', paid: true, tags: ['a'], note: 'x' },
  { note: null, amount: '', code: '', due: '', paid: false, tags: [] },
])

test.each([
  [['inputs', 'limit'], { operator: 'greater', text: '100' }, 'inputs.limit > 100'],
  [['inputs', 'size'], { text: 'M' }, 'inputs.size == "M"'],
  [['input'], { operator: 'contains', text: 'urgent' }, 'input.lower().contains("urgent")'],
  [
    ['item', 'amount'],
    { operator: 'less', other: { path: ['inputs', 'limit'] } },
    '!isEmpty(item.amount) && item.amount < inputs.limit',
  ],
  [['item', 'amount'], { operator: 'oneOf', text: '1, 2.5' }, 'item.amount in [1, 2.5]'],
  [['item', 'code'], { text: '007' }, 'item.code == "007"'],
  [
    ['item', 'due'],
    { operator: 'before', other: { path: ['run', 'date'] } },
    '!isEmpty(item.due) && day(item.due) < run.date',
  ],
  [['item', 'paid'], {}, 'item.paid == true'],
  [['item', 'tags'], { operator: 'countIs', text: '0' }, 'size(item.tags) == 0'],
  [['item', 'note'], { operator: 'empty' }, 'isEmpty(item.?note)'],
])('%j with %j is written as %s', (path, change, source) => {
  expect(writeDraft({ match: 'all', rows: [filled(SITE, path, change)] })).toBe(source)
})

test('what is no number is not compared as a text, and the row says so', () => {
  const row = filled(SITE, ['item', 'amount'], { operator: 'greater', text: '1,200' })
  expect(writeDraft({ match: 'all', rows: [row] })).toBe('!isEmpty(item.amount) && item.amount > unfilled')
  expect(lackOf(row)).toContain('a number')
  expect(operatorsFor(fieldAt(SITE, ['item', 'amount']))).not.toContain('contains')
})

test.each(Object.keys(OPERATORS).filter((name) => OPERATORS[name].takes))(
  'a row with %s and no value fails the check, and opens as the same row',
  (operator) => {
    const rows = [filled(SITE, ['item', 'paid'], {}), filled(SITE, ['item', 'note'], { operator })]
    const source = writeDraft({ match: 'all', rows })
    expect(compile(source).reads.map((read) => resolve(read, SITE))).toContainEqual(
      expect.stringContaining('no value yet'),
    )
    const reopened = draftOf(readCondition(source)).rows
    expect(reopened).toMatchObject([{ operator: 'yes' }, { field: { path: ['item', 'note'] }, operator, text: '' }])
    expect(reopened.map(lackOf)).toEqual([undefined, 'Give it a value.'])
  },
)

test('a column that has gone stops the run, and does not pass for empty', () => {
  const source = writeDraft({
    match: 'all',
    rows: [filled(SITE, ['item', 'amount'], { operator: 'greater', text: '1' })],
  })
  expect(() => evaluate(compile(source), { item: { sum: '5' } })).toThrow('has no "amount"')
})
