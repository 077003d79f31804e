import { expect, test } from 'vitest'
import { documentOf } from '../edit/document.ts'
import { applyEdits } from '../edit/edits.ts'
import { linkThrough } from '../edit/insertion.ts'
import { isSwitchedOff, switchedOff, switchedOn } from '../edit/switching.ts'
import { clipOf, clipText, pasteEdits, readClip } from './clipboard.ts'
import { placeTheRest } from './layout.ts'
import { modelOf } from './model.ts'

const FILE = `nodes:
  - {id: a, type: set, value: 1, position: {x: 0, y: 0}} # first
  - {id: b, type: agent, instructions: "Use {{ steps.a.text }},\\nnot steps.a: no", position: {x: 280, y: 0}}
edges:
  - {from: a, to: b, when: steps.a.data > 0}
  - {from: b, to: a, if: Again, loop: 2}
notes:
  - {text: Mind, position: {x: 0, y: -200}}
`

function pasted(text) {
  const document = documentOf(FILE)
  const placing = { layOut: placeTheRest, corner: () => ({ x: 0, y: 400 }) }
  return applyEdits(document, pasteEdits(document.data, readClip(text), placing))
}

test('a copy keeps its shape, and its links and expressions follow its new ids', () => {
  const model = modelOf(documentOf(FILE).data)
  const places = new Map([...model.steps, ...model.notes].map(({ key, position }) => [key, position]))
  const { data, text } = pasted(clipText(clipOf(model, places)))
  expect(data.nodes.slice(2)).toEqual([
    { id: 'a_2', type: 'set', value: 1, position: { x: 0, y: 600 } },
    {
      id: 'b_2',
      type: 'agent',
      instructions: 'Use {{ steps.a_2.text }},\nnot steps.a: no',
      position: { x: 280, y: 600 },
    },
  ])
  expect(data.edges.slice(2)).toEqual([
    { from: 'a_2', to: 'b_2', when: 'steps.a_2.data > 0' },
    { from: 'b_2', to: 'a_2', if: 'Again', loop: 2 },
  ])
  expect(data.notes[1]).toEqual({ text: 'Mind', position: { x: 0, y: 400 } })
  expect(text.split('\n')).toEqual(expect.arrayContaining(FILE.split('\n')))
})

test('a link to a step that was not copied stays behind', () => {
  const clip = clipOf(modelOf(documentOf(FILE).data), new Map([['a', { x: 4, y: 8 }]]))
  expect(clip).toEqual({ nodes: [{ id: 'a', type: 'set', value: 1, position: { x: 4, y: 8 } }] })
})

test.each([
  ['a whole file', 'title: Other\nnodes:\n- {id: 007, type: set, value: x}\n'],
  ['lines from the YAML view', '  - id: 007\n    type: set\n    value: x'],
  ['one step', 'id: 007\ntype: set\nvalue: x\n'],
  ['a file from Windows', '\uFEFFnodes:\r\n- id: 007\r\n  type: set\r\n  value: x\r\n'],
  ['lines from Windows', '- id: 007\r\n  type: set\r\n  value: x\r\n'],
  ['a block from a chat', '```yaml\n- {id: 007, type: set, value: x}\n```\n'],
  ['a block from a chat on Windows', '```yaml\r\n- {id: 007, type: set, value: x}\r\n```\r\n'],
  ['JSON', '{"id": "007", "type": "set", "value": "x"}'],
])('%s can be pasted', (_, text) => {
  const { data } = pasted(text)
  expect(data.nodes.slice(2)).toEqual([{ id: '007', type: 'set', value: 'x', position: { x: 0, y: 400 } }])
  expect(data.title).toBeUndefined()
})

test('steps with no id, or the same one, each get their own', () => {
  const { data } = pasted('- {type: stop}\n- {id: c, type: stop}\n- {id: c, type: stop}')
  expect(data.nodes.map(({ id }) => id)).toEqual(['a', 'b', 'stop', 'c', 'c_2'])
})

test('the links of a repeated id stay with the first step that has it', () => {
  const { data } = pasted(
    'nodes: [{id: a, type: stop}, {id: a, type: stop}, {id: c, type: stop}]\nedges: [{from: c, to: a}]',
  )
  expect(data.nodes.slice(2).map(({ id }) => id)).toEqual(['a_2', 'a_3', 'c'])
  expect(data.edges.at(-1)).toEqual({ from: 'c', to: 'a_2' })
})

test('a copy of a numbered step is numbered too', () => {
  const file = { nodes: [{ id: 'question_1', type: 'stop' }] }
  expect(pasteEdits(file, file, { corner: (bounds) => bounds })[0].entry.id).toBe('question_2')
})

test.each(['', 'Just words', '- milk\n- eggs', 'Note: this: that', '- {name: x}'])('%j holds no steps', (text) => {
  expect(() => readClip(text)).toThrow('The clipboard holds no steps.')
})

test('steps that do not parse are refused at their line', () => {
  expect(() => readClip('nodes:\n\t- {type: set}')).toThrow('Line 2: This line is indented with a tab.')
})

test('a step put into a loop link takes the condition, and the way back stays the loop', () => {
  const document = documentOf(FILE)
  const { data } = applyEdits(document, linkThrough(modelOf(document.data).links[1], 'mend'))
  expect(data.edges.slice(1)).toEqual([
    { from: 'b', to: 'mend', if: 'Again' },
    { from: 'mend', to: 'a', loop: 2 },
  ])
})

test.each([undefined, 'a ? b : c', 'true && x', 'x // why'])(
  'skip_if %j comes back after switching off',
  (condition) => {
    const off = switchedOff(condition)
    expect([isSwitchedOff(condition), isSwitchedOff(off), switchedOff(off)]).toEqual([false, true, off])
    expect(switchedOn(off)).toBe(condition)
  },
)

test.each([
  ['true || (a) || (b)', '(a) || (b)'],
  ['true || (a == ")" + "(")', 'a == ")" + "("'],
  ['true || (a)\n', 'a'],
])('a skip_if written as %j is switched on as %j', (off, on) => {
  expect([isSwitchedOff(off), switchedOn(off)]).toEqual([true, on])
})

test.each([
  FILE,
  'nodes:\n  - id: a\n    type: stop\n\n  - id: b\n    type: stop\n# The end\n',
  'nodes: [{id: a, type: stop}]',
])('steps added together are written as they would be one by one: %#', (text) => {
  const edits = ['x', 'y', 'z'].map((id) => ({ type: 'add', list: 'nodes', entry: { id, type: 'stop' } }))
  const oneByOne = edits.reduce((document, edit) => applyEdits(document, [edit]), documentOf(text))
  expect(applyEdits(documentOf(text), edits)).toEqual(oneByOne)
})
