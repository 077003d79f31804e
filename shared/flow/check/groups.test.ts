import { expect, test } from 'vitest'
import { parseWorkflowFile } from '../file/parse.ts'
import { checkWorkflow } from './check.ts'
import { EMPTY_WORKSPACE } from './workspace-info.ts'

const set = (id, value = 1, parent?, rest = {}) => ({ id, type: 'set', value, parent, ...rest })
const group = (id, rest = {}) => ({ id, type: 'group', for_each: '[1]', ...rest })

async function problemsOf(nodes, links = [], top = {}) {
  const edges = links.map((link) =>
    typeof link === 'string' ? { from: link.split('>')[0], to: link.split('>')[1] } : link,
  )
  const parsed = parseWorkflowFile(JSON.stringify({ ...top, nodes, edges }))
  const { problems } = await checkWorkflow('main', parsed, EMPTY_WORKSPACE)
  return problems.map(({ step, message }) => `${step}: ${message}`)
}
const one = (pattern: RegExp) => [expect.stringMatching(pattern)]

test.each([
  ['a>in', /^a: .* crosses the border of the group "g". Link "a" to "g"/],
  ['in>a', /^in: .* crosses the border of the group "g". Link "g" to "a"/],
  ['g>in', /^g: .* crosses the border of the group "g". Remove it/],
  ['in>g', /^in: .* crosses the border of the group "g". Remove it/],
  ['in>other', /^in: .* Link "g" to "h"/],
])('the link %s crosses a border', async (link, message) => {
  const nodes = [set('a'), group('g'), set('in', 1, 'g'), group('h'), set('other', 1, 'h')]
  expect(await problemsOf(nodes, [link])).toEqual(one(message))
})

test('a parent that cannot be is named, and causes no second problem', async () => {
  const rest = [group('each'), set('a', 1, 'each')]
  expect(await problemsOf([...rest, set('b', '{{ steps.a.text }}', 'eech')], ['a>b'])).toEqual(
    one(/^b: There is no group "eech".*"each"/),
  )
  expect(await problemsOf([...rest, set('b', 1, 'a')])).toEqual(one(/^b: "a" is not a group/))
  expect(await problemsOf([group('g', { parent: 'g' }), set('a', 1, 'g')])).toEqual(
    one(/^g: A group cannot be inside itself/),
  )
  expect(await problemsOf([group('g', { parent: 'h' }), group('h', { parent: 'g' }), set('a', 1, 'g')])).toEqual(
    one(/^h: "g" is inside "h"/),
  )
  expect(await problemsOf([group('g')])).toEqual(one(/^g: This group has no steps yet/))
})

test('groups nest 16 deep at most', async () => {
  const nested = (depth) => [
    ...Array.from({ length: depth }, (_, at) => group(`g${at}`, at ? { parent: `g${at - 1}` } : {})),
    set('a', 1, `g${depth - 1}`),
  ]
  expect(await problemsOf(nested(16))).toEqual([])
  expect(await problemsOf(nested(17))).toContain('a: Groups can be nested 16 deep at most.')
})

test('only a group’s own result reads its members from outside', async () => {
  const read = '{{ steps["in"].text }}'
  const hidden = (step) => one(new RegExp(`^${step}: "in" is inside the group "g"`))
  const inner = set('in', 1, 'g')
  expect(await problemsOf([group('g', { result: `${read} {{ item }}` }), inner])).toEqual([])
  expect(await problemsOf([group('g', { input: read }), inner])).toEqual(hidden('g'))
  expect(await problemsOf([group('g'), inner, set('a', read)], ['g>a'])).toEqual(hidden('a'))
  expect(await problemsOf([group('g'), inner], [], { result: read })).toEqual(hidden('null'))
  expect(await problemsOf([group('h', { result: read }), group('g', { parent: 'h' }), inner])).toEqual(hidden('h'))
})

test('a member reads what leads to it or to its groups', async () => {
  const reading = (id) =>
    problemsOf([set('before'), set('beside'), group('g'), set('in', `{{ steps.${id}.text }}`, 'g')], ['before>g'])
  expect(await reading('before')).toEqual([])
  expect(await reading('beside')).toEqual(one(/"beside" does not lead to "in"/))
  expect(await reading('g')).toEqual(one(/"g" has no result until its steps have run/))
})

test('item, parent_item and round are there where a list or loop is around', async () => {
  const outer = (value, rest?) => [group('g'), set('in', value, 'g', rest)]
  expect(await problemsOf(outer('{{ item + index }}', { skip_if: 'item == 1' }))).toEqual([])
  expect(await problemsOf(outer('{{ parent_item }}'))).toEqual(one(/"parent_item" can be read only/))
  expect(await problemsOf(outer('{{ parent_item + item }}', { for_each: '[item]' }))).toEqual([])
  expect(await problemsOf([{ id: 'g', type: 'group' }, set('in', '{{ item }}', 'g')])).toEqual(
    one(/"item" can be read only/),
  )
  expect(await problemsOf(outer('{{ round }}'))).toEqual(one(/"round" can be read only/))
  expect(await problemsOf(outer('{{ round }}'), [{ from: 'g', to: 'g', loop: 2 }])).toEqual([])
})

test('a rate needs a list', async () => {
  expect(await problemsOf([set('a', 1, undefined, { rate: '5/s' })])).toEqual(
    one(/"rate" does nothing without "for_each"/),
  )
})
