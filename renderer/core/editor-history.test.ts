import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { isMap, isSeq, parse, parseDocument, stringify } from 'yaml'
import { pasteEdits, readClip } from '#shared/flow/canvas/clipboard.ts'
import { modelOf } from '#shared/flow/canvas/model.ts'
import { documentOf } from '#shared/flow/edit/document.ts'
import { linkThrough } from '#shared/flow/edit/insertion.ts'
import { changeNotes } from '#shared/flow/edit/notes.ts'
import { renameStep } from '#shared/flow/edit/rename.ts'
import { CLOSED, edit, endUndoGroup, redo, select, undo, useEditor } from './editor-store.ts'

// What people do on the canvas, at random, through the editor's own store and history.

vi.mock('../ui/toasts.tsx', () => ({ toastError: (error) => expect.fail(error.message) }))

const BLOCK = `# FieldDraft by hand
description: 'Steps, with   spaces'   # on the side
notes:
  # about the first note
  - text: |
      Two
      lines
    position: {x: 0, y: -80}   # above
  - text: "Other"

nodes:
  - id: a   # the first
    type: set
    value: 1.50
    position:
      x: 0
      y: 0

  # about b
  - id: b
    type: set
    value: "{{ steps.a.text }} after steps.a"
  - id: c
    type:   set
    value: >-
      {{ steps.b.text }}
      folded
edges:
  - from: a
    to: b   # onward
  - from: b
    to: a
    loop: 2
# The end
`
const FLOW = `notes: [{text: One}, {text: 'Two'}]
nodes:
  - {id: a,   type: set, value: 0x10, position: {x: 0, y: 0}}  # the first
  # about b
  - { id: b, type: set,
      value: '{{ steps.a.text }}' }
  - {id: c, type: set, value: [1, "two"]}
edges: [
  {from: a, to: b},
  {from: b, to: c, loop: 2},
]
`
const ANCHORS = `nodes:
  - &base
    id: a
    type: set
    value: &words "One"
  # about b
  - <<: *base
    id: b
    value: "{{ steps.a.text }}"
  - {id: c, type: set, value: *words}
  - {id: d,   type: set, value: 'Plain'}
edges:
  - {from: a, to: b}
  - {from: c,   to: d}
`
const STYLES = {
  block: BLOCK,
  'CRLF and a byte-order mark': `\uFEFF${BLOCK.replaceAll('\n', '\r\n')}`,
  'lists with no indent': stringify(parse(BLOCK), { indentSeq: false }),
  flow: FLOW,
  anchors: ANCHORS,
  JSON: `${JSON.stringify(parse(BLOCK), null, 2)}\n`,
}

const set = (path, value) => ({ type: 'set', path, value })
const stepNamed = (id) => ({ id, type: 'set', value: 'new' })
const append = (data, list, ...entries) => Object.assign(data, { [list]: [...(data[list] ?? []), ...entries] })

/** Each does a thing in the editor and, by hand, to a copy of the data. It gives the paths that it may respell. */
const ACTIONS = {
  type(data, { step, text }) {
    // Key by key, which is one undo.
    for (let length = 1; length <= text.length; length++)
      edit([set(['nodes', step, 'title'], text.slice(0, length))], 'title')
    data.nodes[step].title = text
    return [['nodes', step, 'title']]
  },
  move(data, { step, number }) {
    edit([set(['nodes', step, 'position'], { x: number, y: -4 })])
    data.nodes[step].position = { x: number, y: -4 }
    return [['nodes', step, 'position']]
  },
  rename(data, { step, fresh, file }) {
    edit(renameStep(file, step, fresh))
    const { id } = data.nodes[step]
    const touched = [['nodes', step, 'id']]
    data.nodes[step].id = fresh
    for (const [index, node] of data.nodes.entries()) {
      if (!`${node.value}`.includes(`{{ steps.${id}.`)) continue
      node.value = node.value.replace(`{{ steps.${id}.`, `{{ steps.${fresh}.`)
      touched.push(['nodes', index, 'value'])
    }
    for (const [index, link] of data.edges.entries()) {
      for (const end of ['from', 'to'].filter((key) => link[key] === id)) {
        link[end] = fresh
        touched.push(['edges', index, end])
      }
    }
    return touched
  },
  remove(data, { step }) {
    if (data.nodes.length === 1) return []
    const { id } = data.nodes[step]
    const links = data.edges.flatMap(({ from, to }, index) => (from === id || to === id ? [index] : []))
    edit([
      { type: 'remove', list: 'edges', indexes: links },
      { type: 'remove', list: 'nodes', indexes: [step] },
    ])
    data.nodes.splice(step, 1)
    data.edges = data.edges.filter((_, index) => !links.includes(index))
    return [['nodes', step], ...(data.edges.length > 0 ? links.map((index) => ['edges', index]) : [['edges']])]
  },
  insertIntoLink(data, { number, fresh, file }) {
    if (data.edges.length === 0) return []
    const index = number % data.edges.length
    edit([{ type: 'add', list: 'nodes', entry: stepNamed(fresh) }, ...linkThrough(modelOf(file).links[index], fresh)])
    const { from, ...rest } = data.edges[index]
    const touched = [
      ['nodes', data.nodes.length],
      ['edges', data.edges.length],
      ['edges', index, 'to'],
      ['edges', index, 'loop'],
    ]
    data.edges[index] = { from, to: fresh }
    append(append(data, 'nodes', stepNamed(fresh)), 'edges', { from: fresh, ...rest })
    return touched
  },
  paste(data, { fresh, text, file }) {
    const position = { x: 0, y: 0 }
    const clip = (id) => ({
      nodes: [
        { ...stepNamed(id), position },
        { ...stepNamed(fresh), value: `{{ steps.${id}.text }}`, position },
      ],
      edges: [{ from: id, to: fresh }],
      notes: [{ text, position }],
    })
    const taken = data.nodes[0].id
    edit(pasteEdits(file, readClip(stringify(clip(taken))), { corner: () => position }))
    const { id } = useEditor.getState().document.data.nodes.at(-2)
    expect(data.nodes.map((node) => node.id)).not.toContain(id)
    const touched = ['nodes', 'edges', 'notes'].map((list) => [list, data[list]?.length ?? 0])
    for (const [list, entries] of Object.entries(clip(id))) append(data, list, ...entries)
    return touched
  },
  addNote(data, { text, file }) {
    edit([changeNotes(file, (notes) => [...notes, { text }])])
    return [['notes', append(data, 'notes', { text }).notes.length - 1]]
  },
  writeInNote(data, { number, text }) {
    if (!data.notes) return []
    const index = number % data.notes.length
    edit([set(['notes', index, 'text'], text)])
    data.notes[index].text = text
    return [['notes', index, 'text']]
  },
  removeNote(data, { number, file }) {
    if (!data.notes) return []
    const index = number % data.notes.length
    edit([changeNotes(file, (notes) => notes.toSpliced(index, 1))])
    data.notes.splice(index, 1)
    if (data.notes.length === 0) delete data.notes
    return [data.notes ? ['notes', index] : ['notes']]
  },
}

/** The stretch of text that an edit at a path may change, as the YAML library sees it. */
function reachOf(node, [key, ...rest]) {
  const pair = isMap(node) ? node.items.find((item) => item.key.value === key) : undefined
  const inner = isSeq(node) ? node.items[key] : pair?.value
  // Something new needs no old line, except for a comma or a bracket in flow style.
  if (!inner)
    return node.flow
      ? [node.items.at(-1)?.value?.range?.[0] ?? node.items.at(-1)?.range[0] ?? node.range[0], node.range[1]]
      : []
  return rest.length > 0 ? reachOf(inner, rest) : [(pair?.key ?? inner).range[0], inner.range[1]]
}

function expectOtherLinesKept(before, after, paths) {
  const { contents } = parseDocument(before)
  const reaches = paths.map((path) => reachOf(contents, path))
  // A neighbour in flow style may gain or lose its comma.
  const linesOf = (text) => text.split('\n').map((line) => line.replace(/,$/, ''))
  const rest = linesOf(after).values()
  let start = 0
  for (const whole of before.split('\n')) {
    const [from, to] = [start, start + whole.length]
    start = to + 1
    // An anchor moves to its alias when its own value changes, and a blank line goes with its entry.
    if (reaches.some(([first, last]) => first <= to && from < last) || /[&*]\w|^\s*$/.test(whole)) continue
    const [line] = linesOf(whole)
    let next = rest.next()
    while (!next.done && next.value !== line) next = rest.next()
    expect(next.done, `${JSON.stringify(line)} is gone from\n${after}`).toBe(false)
  }
}

const text = fc
  .array(fc.constantFrom(...'ab \n:#"\'-[é', '007', 'true'), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.join(''))
const action = fc.record({
  name: fc.constantFrom(...Object.keys(ACTIONS)),
  number: fc.nat(99),
  text,
  isUndone: fc.nat(4).map((n) => n === 0),
})

test.each(Object.entries(STYLES))(
  'edits say what was meant, touch no other line, and are undone to the byte: %s',
  async (_, original) => {
    const now = () => useEditor.getState()
    const property = fc.property(fc.array(action, { minLength: 1, maxLength: 8, size: 'max' }), (actions) => {
      useEditor.setState({ ...CLOSED, text: original, document: documentOf(original) })
      const texts = [original]
      for (const [turn, { name, number, text, isUndone }] of actions.entries()) {
        const { text: before, data: file } = now().document
        const data = JSON.parse(JSON.stringify(file))
        const touched = ACTIONS[name](data, {
          file,
          number,
          text,
          step: number % data.nodes.length,
          fresh: `new${turn}`,
        })
        endUndoGroup()
        expect(parse(now().text, { merge: true })).toEqual(data)
        expectOtherLinesKept(before, now().text, touched)
        if (now().text === before) continue
        if (isUndone) undo()
        else texts.push(now().text)
        expect(now().text).toBe(texts.at(-1))
      }
      for (const earlier of texts.toReversed().slice(1)) {
        undo()
        expect([now().text, now().document]).toEqual([earlier, documentOf(earlier)])
      }
      expect(now().past).toEqual([])
      for (const later of texts.slice(1)) {
        redo()
        expect(now().text).toBe(later)
      }
    })
    await fc.assert(property, { seed: 1, numRuns: 30 })
  },
)

test('a renamed step stays selected through undo and redo', () => {
  const text = 'nodes: [{id: a, type: set}, {id: b, type: set}]\n'
  useEditor.setState({ ...CLOSED, text, document: documentOf(text) })
  edit(renameStep(useEditor.getState().document.data, 1, 'c'))
  select({ steps: ['a', 'c'] })
  undo()
  expect(useEditor.getState().selection.steps).toEqual(['a', 'b'])
  redo()
  expect(useEditor.getState().selection.steps).toEqual(['a', 'c'])
})
