import { expect, test } from 'vitest'
import { inLine } from '../../testing/flows.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

const set = (id, value) => ({ id, type: 'set', value })
const listed = (items, settings) =>
  new TestWorkspace({ f: inLine(set('xs', items), { id: 'l', type: 'list', ...settings }) }).run('f')

test('it filters, drops repeats, sorts, cuts and reshapes, in that order', async () => {
  const items = [
    [1, 5],
    [2, 150],
    [2, 900],
    [3, 1000],
    [4, 120],
  ].map(([id, total]) => ({ id, total }))
  const { data } = await listed(items, {
    where: 'item.total > 100',
    unique_by: 'item.id',
    sort_by: 'item.total',
    descending: true,
    limit: '{{ size(steps.xs.data) - 3 }}',
    select: { order: '{{ item.id }}', rank: 'No. {{ index + 1 }}' },
  })
  expect(data).toEqual([
    { order: 3, rank: 'No. 1' },
    { order: 2, rank: 'No. 2' },
  ])
})

test.each([
  ['numbers in text', ['10', '', '9', '-2.50', '9.25', 'n/a'], ['-2.50', '9', '9.25', '10', 'n/a', '']],
  ['codes', ['12', '007', '010'], ['007', '010', '12']],
  ['words', ['b', 'Émile', 'item 10', 'A', 'item 9', null], ['A', 'b', 'Émile', 'item 9', 'item 10', null]],
  [
    'several keys',
    [
      ['b', '1'],
      ['a', '10'],
      ['a', '9'],
    ],
    [
      ['a', '9'],
      ['a', '10'],
      ['b', '1'],
    ],
  ],
])('%s are sorted as a person would', async (_, items, sorted) => {
  expect((await listed(items, { sort_by: 'item' })).data).toEqual(sorted)
})

test('largest first keeps level items in order, and empty ones last', async () => {
  const items = [
    ['a', null],
    ['b', 1],
    ['c', 2],
    ['d', 1],
  ]
  const { data } = await listed(items, { sort_by: 'item[1]', descending: true, select: '{{ item[0] }}' })
  expect(data).toEqual(['c', 'b', 'd', 'a'])
})

test('a long list goes through an expression that loops', async () => {
  const items = Array.from({ length: 3000 }, (_, n) => ({ tags: [`t${n % 3}`] }))
  expect((await listed(items, { where: 'item.tags.exists(t, t.matches("1$"))' })).data).toHaveLength(1000)
})

test('in a repeated step, "from" reads the item, which is then the parent_item', async () => {
  const orders = [
    { id: 'a', lines: [2, 1] },
    { id: 'b', lines: [3] },
  ]
  const settings = {
    for_each: 'incoming.data',
    from: 'item.lines',
    sort_by: 'item',
    select: '{{ parent_item.id }}{{ item }}',
  }
  expect((await listed(orders, settings)).data).toEqual([['a1', 'a2'], ['b3']])
})

test.each([
  [
    [{ a: 1 }, {}],
    { where: 'item.a > 0' },
    '"where" failed at item 2. `item.a > 0` could not be worked out: item has no "a"',
  ],
  [[1], { where: 'item' }, '"where" needs true or false, but for item 1 `item` gave the number 1'],
  [[{ a: 1 }, { a: null }], { unique_by: 'item.a' }, '"unique_by" is null for item 2, {"a":null}'],
  [
    ['950.00', '1,200.50'],
    { sort_by: 'item' },
    'item 2. "1,200.50" would be sorted as text. Give its column the type number',
  ],
  [
    ['31/01/2027', '', '15/03/2027', 'unknown'],
    { sort_by: 'item' },
    'item 1. "31/01/2027" would be sorted as text. Give its column the type date',
  ],
  [['5 Mar 27', '1-Apr-27'], { sort_by: 'item' }, 'Give its column the type date'],
  [[{}], { sort_by: 'item' }, '"sort_by" failed at item 1. It gave a record'],
  [{ rows: [{}] }, {}, 'It needs a list, but got a record. Set "from" to incoming.data.rows.'],
  [[], { limit: '{{ -1 }}' }, '"limit" needs a whole number'],
])('bad input names the step and the item: %j %j', async (items, settings, message) => {
  const { status, error } = await listed(items, settings)
  expect([status, error]).toEqual(['failed', expect.stringContaining(message)])
  expect(error).toContain('"l"')
})

test('versions, and dates that begin with their year, sort as they are', async () => {
  expect((await listed(['1.10.11', '1.2.10'], { sort_by: 'item' })).data).toEqual(['1.2.10', '1.10.11'])
  expect((await listed(['2027/10/01', '2027/2/28'], { sort_by: 'item' })).data).toEqual(['2027/2/28', '2027/10/01'])
})

function merged(lists, settings = {}, link = {}) {
  const nodes = lists.map((list, index) => set(`s${index}`, list))
  const edges = nodes.map(({ id }, index) => ({ from: id, to: 'm', ...(index === 0 && link) }))
  return new TestWorkspace({
    f: { nodes: [...nodes.toReversed(), { id: 'm', type: 'merge', ...settings }], edges },
  }).run('f')
}
const warningsOf = ({ events }) => events.flatMap(({ type, message }) => (type === 'warning' ? message : []))

test('merge puts lists end to end in the order of the links, a reply’s body and a lone record too', async () => {
  const reply = { status: 200, headers: {}, body: [2, 3] }
  expect((await merged([[1], reply, { a: 4 }])).data).toEqual([1, 2, 3, { a: 4 }])
})

test('merge joins 7 with "7" but not with "007", and tells of what has no match or is replaced', async () => {
  const first = [
    { id: '7', x: 1 },
    { id: '007', x: 2 },
    { id: null, x: 3 },
  ]
  const receipt = await merged(
    [
      first,
      [
        { id: 7, x: 9, y: 'y' },
        { id: null, y: 'none' },
      ],
    ],
    { by: 'id' },
  )
  expect(receipt.data).toEqual([{ id: '7', x: 9, y: 'y' }, first[1], first[2]])
  expect(warningsOf(receipt)).toEqual([
    '"s1" has no match by "id" for 2 items, left unchanged: item 2 (007), item 3.',
    'The values from "s1" have replaced others of the same name: x.',
  ])
})

test('with no first list, the second does not take its place', async () => {
  const receipt = await merged([[{ id: 1 }], [{ id: 2 }]], { by: 'id' }, { when: 'input == "x"' })
  expect([receipt.data, warningsOf(receipt).length]).toEqual([[], 1])
})

test.each([
  [
    [
      { id: 1, y: 1 },
      { id: 1, y: 2 },
    ],
    'Items 1 and 2 from "s1" both have the id 1',
  ],
  [[{ ID: 1 }], 'The records from "s1" have no "id". Did you mean "ID"?'],
  [[5], 'Item 1 from "s1" is the number 5'],
  ['Hello', '"s1" brought the text "Hello"'],
])('merge refuses %j', async (second, message) => {
  expect((await merged([[{ id: 1 }], second], { by: 'id' })).error).toContain(message)
})

test('merge joins what the links bring to the group that it is first in', async () => {
  const group = [
    { id: 'g', type: 'group' },
    { id: 'm', type: 'merge', by: 'id', parent: 'g' },
  ]
  const nodes = [set('a', [{ id: 1, x: 1 }]), set('b', [{ id: 1, y: 2 }]), ...group]
  const edges = ['a', 'b'].map((from) => ({ from, to: 'g' }))
  expect((await new TestWorkspace({ f: { nodes, edges } }).run('f')).data).toEqual([{ id: 1, x: 1, y: 2 }])
})
