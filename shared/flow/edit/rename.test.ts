import { expect, test } from 'vitest'
import { compile } from '../../expr/expression.ts'
import { STEP_TYPES, stepDefinitions } from '../../steps/registry.ts'
import { documentOf } from './document.ts'
import { applyEdits } from './edits.ts'
import { computesIds, renameStep } from './rename.ts'

function renamed(file, to, from = 'old') {
  const document = documentOf(
    JSON.stringify({ ...file, nodes: [{ id: from, type: 'accumulate' }, ...(file.nodes ?? [])] }),
  )
  return applyEdits(document, renameStep(document.data, 0, to)).data
}

const inExpression = (skip_if, to, from) =>
  renamed({ nodes: [{ id: 'b', type: 'accumulate', skip_if }] }, to, from).nodes[1].skip_if

const SPELLINGS = [
  'steps.old.text',
  'steps\n  . old',
  'steps["old"]',
  "steps[ 'old' ]",
  'steps[r"old"]',
  'steps["""old"""]',
  'steps["\\x6f\\u006c\\144"]',
  'steps[("old")]',
  '(steps).old',
  '"old" in steps',
  "('old') in (steps)",
  '!has( steps.old )',
  'has((steps).old)',
  'has(steps.old.data.old)',
  '[1].map(old, steps.old.data[old])',
  'r"\\" + steps.old.text',
  "// it's here\nsteps.old.text",
  '{"old": steps.old}.old',
]

test.each(['new', 'look-up', '7', 'in', 'true', 'if'])('every way to read a step follows it to the id %s', (to) => {
  for (const source of SPELLINGS) {
    const moved = compile(source).reads.map(({ path, tested }) => ({ path: path.with(1, to), tested }))
    expect(compile(inExpression(source, to)).reads, source).toEqual(moved)
  }
})

test.each([
  '"steps.old"',
  'input // steps.old',
  'steps.older.data.old',
  'item. steps.old',
  '"old" in steps.other.data',
  '"b" + "old" in steps',
  'incoming.data.map(steps, steps.old)',
  'steps.old()',
])('what only looks like it stays: %s', (source) => {
  expect(inExpression(source, 'new')).toBe(source)
})

test('an id that is a number, or has a hyphen, is followed too', () => {
  expect(inExpression('steps["1"].data[1]', 'one', 1)).toBe('steps["one"].data[1]')
  expect(inExpression("steps['a-b'].text + 'a-b'", 'ab', 'a-b')).toBe("steps['ab'].text + 'a-b'")
})

test.each([
  ['{{ steps.old.text }} of steps.old', 'new', '{{ steps.new.text }} of steps.old'],
  ['{{ "{{" }} steps.old }}{{steps.old}}', 'new', '{{ "{{" }} steps.old }}{{steps.new}}'],
  [
    '{{ has(steps.old) ? {"a": {"b": steps.old}} : 1 }}',
    'look-up',
    '{{ ("look-up" in steps) ? {"a": {"b": steps["look-up"]}} : 1 }}',
  ],
  ['{{ steps.old.text + }} {{ steps.old }} {{ steps.old', 'new', '{{ steps.new.text + }} {{ steps.new }} {{ steps.old'],
  [
    { $unfinished: '{"a": "{{ steps[\\"old\\"].text }}", "b": "{{ steps.old }}\\n", ' },
    'a-b',
    { $unfinished: '{"a": "{{ steps[\\"a-b\\"].text }}", "b": "{{ steps[\\"a-b\\"] }}\\n", ' },
  ],
])('in a template: %j', (value, to, expected) => {
  expect(renamed({ nodes: [{ id: 'b', type: 'set', value }] }, to).nodes[1].value).toEqual(expected)
})

test('every setting of every type follows if it is worked out, and only then', () => {
  const steps = (id) =>
    STEP_TYPES.map((type) => {
      const settings = Object.entries(stepDefinitions[type].settings)
      const values = settings.map(([key, { evaluation, control }]) => [
        key,
        control === 'typescript' ? `return steps.${id}.text` : `{{ steps.${evaluation ? id : 'old'}.text }}`,
      ])
      return { id: type, type: type.toUpperCase(), ...Object.fromEntries(values) }
    })
  expect(renamed({ nodes: steps('old') }, 'new').nodes.slice(1)).toEqual(steps('new'))
})

test('links, conditions, nested values and the result follow, but titles, notes and questions do not', () => {
  const file = (id) => ({
    result: { all: [`{{ steps.${id}.text }}`] },
    notes: [{ text: '{{ steps.old }}' }],
    nodes: [
      {
        id: 'b',
        type: 'api_call',
        title: '{{ steps.old }}',
        skip_if: `steps.${id}.text == ""`,
        for_each: `steps.${id}.data`,
        input: { '{{ steps.old }}': `{{ steps.${id} }}` },
        headers: { [`X-{{ steps.${id}.text }}`]: `{{ steps.${id}.text }}` },
        auth: { type: 'bearer', token: `{{ steps.${id}.text }}` },
      },
    ],
    edges: [
      { from: id, to: 'b', when: `steps.${id}.data > 1`, label: 'steps.old' },
      { from: 'b', to: id, loop: 2, if: 'steps.old is wrong' },
    ],
  })
  const expected = file('new')
  expect(renamed(file('old'), 'new')).toEqual({
    ...expected,
    nodes: [{ id: 'new', type: 'accumulate' }, ...expected.nodes],
  })
})

test('an id and a template that are shared through anchors follow everywhere', () => {
  const file = (id) => `nodes:
  - {id: &first ${id}, type: accumulate}
  - &base {id: b, type: set, value: &text "{{ steps.${id}.text }}"}
  - {<<: *base, id: c, input: *text}
edges: [{from: *first, to: b}]
`
  const document = documentOf(file('old'))
  expect(applyEdits(document, renameStep(document.data, 0, 'new')).data).toEqual(documentOf(file('new')).data)
})

test('a step that had no id does not take over the links that lack an end', () => {
  const edits = renameStep({ nodes: [{ type: 'stop' }], edges: [{ from: 'a' }] }, 0, 'end')
  expect(edits).toEqual([{ type: 'set', path: ['nodes', 0, 'id'], value: 'end' }])
})

test.each([
  [{ result: '{{ steps[input].text }}' }, true],
  [{ edges: [{ from: 'a', to: 'b', when: '["old"].all(id, id in steps)' }] }, true],
  [{ nodes: [{ id: 'b', type: 'set', value: ['{{ steps["ol" + "d"] }}'] }] }, true],
  [{ result: 'steps[input] {{ steps["old"].data[input] }} {{ "old" in steps }} {{ steps[ }}' }, false],
])('whether %j works an id out, which a rename cannot follow', (file, expected) => {
  expect(computesIds(file)).toBe(expected)
})
