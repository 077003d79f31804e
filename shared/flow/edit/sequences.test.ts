import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { present } from '../../errors.ts'
import { isObject, type Json, type JsonObject } from '../../value.ts'
import { documentOf, type FlowDocument } from './document.ts'
import { applyEdits, type Edit, type ListKey } from './edits.ts'

const FLOW = `# kept 1
description: Flow
nodes:
  - {id: a, type: set, retry: {attempts: 2}, position: {x: 0, y: 0}} # first
  # kept 2
  - { id: b, title: , value: [1, "two"] }
  - {id: c, # third
     title: 'C',
     position: {x: 1, y: 1}}
edges:
  - {from: a, to: b}
  - {from: a, to: b}
# kept 3
`
const BLOCK = `---
inputs:
  - name: one # only
nodes:
  # kept 1
  - id: a
    value: |+ # header
      one

  - id: b
    title: plain text
      on two lines
    retry:
    position:
      x: 1 # across
      y: 2
        # kept 2

  # kept 3
  -
    id: c
    value: >
      folded

edges:
  - from: a
    to: b
limits:
  time: 1h
`
const FLOW_LISTS = `edges: [{from: a, to: b}, {from: b, to: c},
  {from: a, to: c}]
nodes: [
  {id: a}, # first
  # kept 1
  {id: b, position: {x: 0, y: 0}},
  {id: c},
]
`
const ANCHORS = `limits: &limits {time: 1h}
nodes:
  - &base
    id: a
    title: &title Shared
    retry: &retry
      attempts: 2
    position: {x: 0, y: 0}
  # kept 1
  - <<: *base
    id: b
    limits: *limits
  - &other {<<: [*base, *limits], id: c, value: [*title, *retry]}
  - *other
  - {id: e}
edges:
  - {from: a, to: b, title: *title}
`
const DATA = present(documentOf(BLOCK)).data
const FILES = {
  flow: FLOW,
  block: BLOCK,
  'zero-indent lists': BLOCK.replace(/^ {2}(?!time)/gm, ''),
  'CRLF and a byte-order mark': `\uFEFF${BLOCK.slice(4).replaceAll('\n', '\r\n')}`,
  'no last line break': FLOW.replace('\n# kept 3\n', ''),
  'flow lists': FLOW_LISTS,
  anchors: ANCHORS,
  JSON: JSON.stringify(DATA, null, '\t'),
  'one-line JSON': JSON.stringify(DATA),
  empty: '',
}

const pieces = fc.constantFrom(
  ...'a b \n\n\n\t\r:#,-"\'[{|&*%\\é',
  '{{ x }}',
  '007',
  'true',
  '---',
  '<<',
  ': ',
  '\u2028',
)
const text = fc.array(pieces, { maxLength: 5 }).map((parts) => parts.join(''))
const key = fc.constantFrom('id', 'title', 'value', 'retry', 'attempts', 'position', 'x', 'limits', 'time', 'a: b', '1')
const mapOf = (item: fc.Arbitrary<Json>) => fc.dictionary(key, item, { maxKeys: 3, noNullPrototype: true })
const nested = (item: fc.Arbitrary<Json>) => fc.oneof(item, mapOf(item), fc.array(item, { maxLength: 3 }))
const value = nested(nested(fc.oneof(text, text, fc.constantFrom(null, true, 0, -2.5))))
const setting = fc.option(value, { nil: undefined, freq: 3 })
const list = fc.constantFrom<ListKey>('nodes', 'nodes', 'edges')
const keys = fc.array(key, { minLength: 1, maxLength: 2 })
const edit = fc.oneof(
  fc
    .tuple(list, fc.nat(4), keys, setting)
    .map(([l, i, path, value]): Edit => ({ type: 'set', path: [l, i, ...path], value })),
  fc
    .tuple(fc.constantFrom('description', 'inputs', 'limits'), setting)
    .map(([name, value]): Edit => ({ type: 'set', path: [name], value })),
  fc.tuple(list, mapOf(value)).map(([list, entry]): Edit => ({ type: 'add', list, entry })),
  fc
    .tuple(list, fc.array(fc.nat(4), { maxLength: 3 }))
    .map(([list, indexes]): Edit => ({ type: 'remove', list, indexes })),
)

const entriesOf = (data: JsonObject, list: ListKey) => (data[list] ?? []) as Json[]

/** What the edit should give, worked out another way. Undefined if it does not fit the data. */
function intended(before: JsonObject, edit: Edit): JsonObject | undefined {
  const data: JsonObject = JSON.parse(JSON.stringify(before))
  if (edit.type === 'add') return { ...data, [edit.list]: [...entriesOf(data, edit.list), edit.entry] }
  if (edit.type === 'remove')
    return data[edit.list]
      ? { ...data, [edit.list]: entriesOf(data, edit.list).filter((_, i) => !edit.indexes.includes(i)) }
      : data
  let holder = data
  for (const [depth, name] of edit.path.slice(0, -1).entries()) {
    const inner = holder[name]
    if (depth < 2 ? !inner : Array.isArray(inner)) return undefined
    if (depth >= 2 && !isObject(inner)) {
      if (edit.value === undefined) return data
      holder[name] = {}
    }
    holder = holder[name] as JsonObject
  }
  const name = present(edit.path.at(-1))
  if (edit.value === undefined) delete holder[name]
  else holder[name] = edit.value
  return data
}

function expectOthersUntouched(before: FlowDocument, after: FlowDocument, edit: Edit, sameText: boolean) {
  for (const list of ['nodes', 'edges'] as const) {
    const bounds = before.lists[list]?.bounds ?? []
    for (const [i, entry] of entriesOf(before.data, list).entries()) {
      if (edit.type === 'set' && edit.path[0] === list && edit.path[1] === i) continue
      if (edit.type === 'remove' && edit.list === list && edit.indexes.includes(i)) continue
      expect(entriesOf(after.data, list)).toContain(entry)
      // Comments and commas after an entry are not its own.
      const own = before.text.slice(bounds[i], bounds[i + 1]).replace(/(\n\s*#.*|\s)*$/, '')
      if (sameText) expect(after.text).toContain(before.lists[list]?.flow ? own.replace(/,?( #.*)?$/, '').trim() : own)
    }
  }
}

test.each(Object.entries(FILES))('any edits to a file in this style say what was meant: %s', async (style, file) => {
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 8, size: 'max' }), (edits) => {
    const first = present(documentOf(file))
    const made: Edit[] = []
    let document = first
    for (const edit of edits) {
      const data = intended(document.data, edit)
      if (!data) continue
      const copy = structuredClone(document)
      const next = applyEdits(document, [edit])
      expect(document).toEqual(copy)
      expect(next.data).toEqual(data)
      expect(next).toEqual(documentOf(next.text))
      expectOthersUntouched(document, next, edit, style !== 'anchors')
      made.push(edit)
      document = next
    }
    expect(documentOf(applyEdits(first, made).text)?.data).toEqual(document.data)
    expect(document.text.match(/# kept 1|# kept 3/g)).toEqual(file.match(/# kept 1|# kept 3/g))
    expect(document.text.startsWith('\uFEFF')).toBe(file.startsWith('\uFEFF'))
    if (file.includes('\r\n')) expect(document.text).not.toMatch(/(?<!\r)\n/)
    if (style.includes('JSON')) expect(JSON.parse(document.text)).toEqual(document.data)
  })
  await fc.assert(property, { seed: 1, numRuns: 40 })
})
