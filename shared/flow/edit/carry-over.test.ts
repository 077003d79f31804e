import { expect, test } from 'vitest'
import { carryOver } from './carry-over.ts'
import { documentOf } from './document.ts'

const FILE = `# Ours
description: 'Three steps' # short
notes:
  - {text: Mind this}
nodes:
  - id: a
    type: set # first
    value: 1
    position: {x: 0, y: 0}
  - id: b
    type: set # second
    value: 2
    position: {x: 280, y: 0}
  # About c
  - id: c
    type: set # third
    value: 3
    position: {x: 560, y: 0}
edges:
  - {from: a, to: b, when: input == "b"} # to b
  - {from: a, to: c} # to c
`

const step = (id, value) => ({ id, type: 'set', value, position: { x: 9, y: 9 } })
const [a, b, c] = [step('a', 1), step('b', 2), step('c', 3)]
const [toB, toC] = documentOf(FILE).data.edges
const rewritten = (change, text = FILE) =>
  carryOver(documentOf(text), { description: 'Three steps', nodes: [a, b, c], edges: [toB, toC], ...change })

test('a rewrite that says the same, in another order and at other positions, changes nothing', () => {
  expect(rewritten({ nodes: [c, a, b] })).toBe(FILE)
})

test.each([
  ['LF', (text) => text],
  ['CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('only what differs is written, in a file with %s', (_, saved) => {
  expect(rewritten({ nodes: [a, step('b', 20), c] }, saved(FILE))).toBe(saved(FILE.replace('value: 2', 'value: 20')))
})

test('a step that changes beside one that goes and one that comes keeps its own comments and place', () => {
  const text = rewritten({ nodes: [a, step('new', 4), step('c', 30)], edges: [toC, { from: 'c', to: 'new' }] })
  expect(documentOf(text).data.nodes.map(({ id, position }) => [id, position?.x])).toEqual([
    ['a', 0],
    ['new', undefined],
    ['c', 560],
  ])
  expect(text).toContain('  # About c\n  - id: c\n    type: set # third\n    value: 30\n')
  expect(text).toContain('edges:\n  - {from: a, to: c} # to c\n  - {from: c, to: new}\n')
  expect(text).not.toContain('second')
})

test('an order that matters is the rewrite’s', () => {
  const { data } = documentOf(rewritten({ concurrency: 1, nodes: [c, a, b], edges: [toC, toB] }))
  expect([data.nodes.map(({ id }) => id), data.edges]).toEqual([
    ['c', 'a', 'b'],
    [toC, toB],
  ])
})

test('a blank workflow is filled, and keys come and go', () => {
  const text = carryOver(documentOf('title: Old\nnodes: []\nedges: []\n'), { category: 'New', nodes: [a] })
  expect(documentOf(text).data).toEqual({ category: 'New', nodes: [{ id: 'a', type: 'set', value: 1 }], edges: [] })
})
