import { expect, test } from 'vitest'
import { environment } from '../expr/environment.ts'
import { compile } from '../expr/expression.ts'
import { MACROS } from '../expr/macros.ts'
import { EMPTY_WORKSPACE } from '../flow/check/workspace-info.ts'
import { documentOf } from '../flow/edit/document.ts'
import { spotAt } from '../flow/file/settings-of.ts'
import { completeInSetting, completeInYaml, explain } from './assistant.ts'
import { cursorIn } from './cursor.ts'
import { FUNCTIONS, LIST_METHODS, TEXT_METHODS } from './vocabulary.ts'

const FILE = `inputs: [{name: limit, type: number}, {name: first name}]
nodes:
  - {id: orders, type: read_file, path: orders.json}
  - {id: look-up, type: agent, instructions: Go, output: "{tags: {word: string}[]}"}
  - {id: here, type: set, value: 1, for_each: incoming.data.tags}
  - {id: later, type: accumulate, title: Last}
edges: [{from: orders, to: look-up}, {from: look-up, to: here}, {from: here, to: later}]
`
const SEEN = {
  'steps,orders,data': { kind: 'list', members: [{ key: 0, text: '{…}' }] },
  'steps,orders,data,0': { kind: 'record', members: ['total', 'due date'].map((key) => ({ key, text: '7' })) },
}
const surroundings = {
  file: documentOf(FILE).data,
  info: {
    ...EMPTY_WORKSPACE,
    agents: ['writer'],
    skills: { sales: ['totals'] },
    workflows: { other: { inputs: [{ name: 'day' }] } },
  },
  contents: async (_, path) => SEEN[path] ?? null,
}
const VALUE = ['nodes', 2, 'value']

/** `|` is the caret. */
function offered(text, path = VALUE, quote = undefined) {
  const [head, tail = ''] = text.split('|')
  return completeInSetting(spotAt(surroundings.file, path), { head, tail, quote }, surroundings, false)
}
const labels = (offers) => offers.map(({ label }) => label).join(' ')

test.each([
  ['{{ steps.', 'look-up orders'],
  ['{{ 1 }} and {{ size(steps.ORD', 'orders'],
  ['{{ steps["', 'look-up orders'],
  ['{{ steps["look-up"].', 'text data'],
  ['{{ steps["look-up"].data.tags[0].', 'word'],
  ['{{ steps.orders.data[0].', 'total due date'],
  ['{{ steps.orders.data.fi', 'filter() first()'],
  ['{{ steps.orders.data[0].?to', 'total'],
  ['{{ steps.orders.data[0].?total.or', 'orValue()'],
  ['{{ math.ro', 'math.round()'],
  ['{{ steps.orders.text.st', 'startsWith()'],
  ['{{ steps.orders.data.filter(o, o.total > ")").map(p, p.', 'total due date'],
  ['{{ steps.orders.data.all(order, ord', 'order'],
  ['{{ steps.orders.data.all(order, true) && ord', ''],
  ['{{ incoming.data.', 'tags'],
  ['{{ item.', 'word'],
  ['{{ inputs.', 'limit first name'],
  ['{{ run.da', 'date'],
  ['{{ in', 'index incoming input inputs int()'],
  ['{{ steps.later.', ''],
  ['{{ "steps.', ''],
  ['{{ 1.', ''],
  ['{{ run.date', ''],
  ['{{ input }} steps.', ''],
])('%s', async (text, expected) => {
  expect(labels(await offered(text))).toBe(expected)
})

test('what can be read depends on the place', async () => {
  expect(labels(await offered('i', ['nodes', 2, 'for_each']))).toBe('incoming input inputs isEmpty() int()')
  expect(labels(await offered('steps.', ['edges', 2, 'when']))).toBe('here look-up orders')
  expect(labels(await offered('output.data.', ['edges', 1, 'when']))).toBe('tags')
  expect(labels(await offered('{{ steps.', ['result']))).toBe('orders look-up here later')
  expect(await offered('{{ steps.', ['nodes', 2, 'title'])).toEqual([])
})

test.each([
  ['{{|', undefined, '{{ item| }}'],
  ['{{|}}', undefined, '{{ item| }}'],
  ['{{ steps.lo| and {{ 1 }}', undefined, '{{ steps["look-up"].| }} and {{ 1 }}'],
  ['{{ steps.lo| }}', '"', "{{ steps['look-up'].| }}"],
  ['{{ steps["lo|"] }}', undefined, '{{ steps["look-up|"] }}'],
  ['{{ steps["lo| }}', '"', '{{ steps["look-up\\"].| }}'],
  ['{{ steps.orders.data.| }}', undefined, '{{ steps.orders.data[0]| }}'],
  ['{{ dou', undefined, '{{ double(|) }}'],
  ['{{ input.tr', undefined, '{{ input.trim()| }}'],
])('taking the first offer at %s', async (text, quote, expected) => {
  const [{ back, insert, closing }] = await offered(text, VALUE, quote)
  const [head, tail = ''] = text.split('|')
  expect(`${head.slice(0, head.length - back)}${insert}|${closing}${tail}`).toBe(expected)
})

test('every function that is offered exists', () => {
  const known = [...Array.from(environment.funcs, ({ name }) => name), ...MACROS]
  for (const name of Object.keys({ ...FUNCTIONS, ...TEXT_METHODS, ...LIST_METHODS })) {
    const isParsedAway = () => !compile(name === 'has' ? 'has(a.b)' : `a.${name}(b, c)`).functions.has(name)
    expect(known.includes(name) || (!name.includes('.') && isParsedAway()), name).toBe(true)
  }
})

const cursorAt = (text) => cursorIn(text.replace('‸', ''), text.indexOf('‸'))

test.each([
  ['title: A\nmo‸\nnodes: []', /^description category subject mode /],
  ['mode: ‸', /^auto accept-edits /],
  ['nodes:\n  - ‸', /^id type title /],
  ['nodes:\n  - id: a\n    ‸\n    type: read_file\n  - id: b', /^path as .*fields title /],
  ['nodes:\r\n  - id: a\r\n    type: Read_File\r\n    pa‸\r\n', /^path /],
  ['nodes:\n  - {id: a, type: ‸}', /^agent extract /],
  ['nodes:\n  - {id: a, type: stop, ‸}', /^status message /],
  ['{"nodes": [{"type": "stop", "status": "‸"}]}', /^done failed rejected$/],
  ['nodes:\n  - type: agent\n    agent: ‸', /^writer$/],
  ['nodes:\n  - type: agent\n    skills:\n      - sa‸', /^sales$/],
  ['nodes: [{type: script, skill: sales, script: ‸}]', /^totals$/],
  ['nodes: [{type: workflow, workflow: other, inputs: {‸}}]', /^day$/],
  ['nodes: [{type: api_call, auth: {type: basic, ‸}}]', /^username password$/],
  ['nodes: [{type: save_file, append: ‸}]', /^true false$/],
  ['nodes:\n  - retry:\n      ‸', /^attempts delay$/],
  ['inputs:\n  - {name: a, type: ‸}', /^string number /],
  ['edges:\n  - from: orders\n    to: ‸', /^orders look-up here later$/],
  ['edges:\n  - from: orders\n    when: steps.‸', /^orders$/],
  ['nodes:\n  - id: here\n    type: set\n    value: |\n      One\n      {{ steps.‸\n', /^look-up orders$/],
  ['nodes:\n  - id: here\n    type: set\n    value: |\n      One\n      tw‸\n', /^$/],
])('in YAML: %j', async (text, expected) => {
  expect(labels(await completeInYaml(cursorAt(text), surroundings, true))).toMatch(expected)
})

test.each([
  ['nodes: [{type: read_file, pa‸th: a}]', 'File', /inside the workspace.*templates/],
  ['nodes: [{type: ST‸OP}]', 'Stop', /^Ends the run here/],
  ['result: "{{ steps.orders.data[0].to‸tal }}"', 'steps.orders.data[0].total', /^7$/],
  ['result: "{{ si‸ze(input) }}"', 'size()', /length/],
])('hover: %s', async (text, title, help) => {
  expect(await explain(cursorAt(text), surroundings)).toEqual({ title, help: expect.stringMatching(help) })
})
