import { describe, expect, test, vi } from 'vitest'
import { present, Refusal } from '../../errors.ts'
import type { Json, JsonObject, KeyPath } from '../../value.ts'
import { parseWorkflowFile } from '../file/parse.ts'
import { documentOf } from './document.ts'
import { applyEdits, type Edit, type ListKey } from './edits.ts'

vi.mock('../file/parse.ts', { spy: true })

const set = (path: KeyPath, value: Json | undefined): Edit => ({ type: 'set', path, value })
const add = (list: ListKey, entry: JsonObject): Edit => ({ type: 'add', list, entry })
const remove = (list: ListKey, ...indexes: number[]): Edit => ({ type: 'remove', list, indexes })
const lines = (...parts: string[]) => `${parts.join('\n')}\n`

function edited(text: string, ...edits: Edit[]) {
  const document = applyEdits(present(documentOf(text)), edits)
  expect(document).toEqual(documentOf(document.text))
  return document.text
}

const STEP = { id: 'c', type: 'set', position: { x: 0, y: 0 } }
const FLOW = lines(
  'nodes:',
  '  - {id: a, type: set, position: {x: 0, y: 0}}  # first',
  '  - {id: b, type: set}',
  'edges:',
  '  - {from: a, to: b}',
)
const BLOCK = lines(
  'nodes:',
  '- id: a',
  '  title: Old   # why',
  '  position:',
  '    x: 1 # across',
  '    y: 2',
  '',
  '# The second',
  '- id: b',
  '  value: |',
  '    one',
  '    two',
)
const JSON_FILE = `${JSON.stringify({ nodes: [{ id: 'a', type: 'set' }], edges: [] }, null, 2)}\n`

describe('documentOf', () => {
  test.each(['', '# Nothing yet\n', '---\n'])('reads %j as empty', (text) => {
    expect(documentOf(text)?.data).toEqual({})
  })
  test.each(['a: [', '- a', 'text', 'null'])('gives nothing for %j', (text) => {
    expect(documentOf(text)).toBeUndefined()
  })
  test('can cross from a worker', () => {
    expect(structuredClone(documentOf(FLOW))).toStrictEqual(documentOf(FLOW))
  })
})

describe('set', () => {
  const move = (index: number) => set(['nodes', index, 'position'], { x: 5, y: 2 })

  test.each<[string, string, Edit, string, string]>([
    ['moves a flow step', FLOW, move(0), '{x: 0, y: 0}', '{x: 5, y: 2}'],
    ['places a flow step', FLOW, move(1), 'b, type: set}', 'b, type: set, position: {x: 5, y: 2}}'],
    ['moves a block step', BLOCK, move(0), 'x: 1', 'x: 5'],
    ['places a block step', BLOCK, move(1), 'two\n', 'two\n  position: {x: 5, y: 2}\n'],
    ['places a JSON step', JSON_FILE, move(0), '"a",\n', '"a",\n      "position": {"x": 5, "y": 2},\n'],
    ['keeps a trailing comment', BLOCK, set(['nodes', 0, 'title'], 'New'), 'Old', 'New'],
    ['writes a block scalar', BLOCK, set(['nodes', 0, 'title'], 'a\nb'), 'Old   # why', '|-   # why\n    a\n    b'],
    ['shortens a block scalar', BLOCK, set(['nodes', 1, 'value'], 'one'), '|\n    one\n    two', 'one'],
    ['quotes lines in flow', FLOW, set(['edges', 0, 'if'], 'a\nb'), 'to: b', 'to: b, if: "a\\nb"'],
    ['quotes a comma in flow', FLOW, set(['edges', 0, 'if'], 'a, b'), 'to: b', 'to: b, if: "a, b"'],
    ['makes maps', BLOCK, set(['nodes', 0, 'retry', 'attempts'], 3), 'why\n', 'why\n  retry: {attempts: 3}\n'],
    ['puts a top-level key first', FLOW, set(['limits', 'time'], '1h'), 'nodes:', 'limits: {time: 1h}\nnodes:'],
    ['removes a block key', BLOCK, set(['nodes', 0, 'title'], undefined), '  title: Old   # why\n', ''],
    ['removes the key on the dash', BLOCK, set(['nodes', 0, 'id'], undefined), 'id: a\n  ', ''],
    ['removes a flow key', FLOW, set(['nodes', 1, 'type'], undefined), 'b, type: set', 'b'],
  ])('%s', (_, text, edit, old, fresh) => {
    expect(edited(text, edit)).toBe(text.replace(old, fresh))
  })

  test.each(['Hi {{ input }}', '007', 'true', 'a: b', '', 'a #b'])('quotes %j', (title) => {
    expect(edited(BLOCK, set(['nodes', 0, 'title'], title))).toBe(BLOCK.replace('Old', `"${title}"`))
  })

  test('never folds', () => {
    const title = 'a, b '.repeat(60).trim()
    expect(edited(BLOCK, set(['nodes', 0, 'title'], title))).toBe(BLOCK.replace('Old', title))
  })

  test('changes nothing for the value that is there', () => {
    const document = present(documentOf("nodes:\n  - {id: 007, title: 'a', position: {y: 1.0, x: 0}}"))
    const edits = [
      set(['nodes', 0, 'id'], '007'),
      set(['nodes', 0, 'position'], { x: 0, y: 1 }),
      set(['limits', 'time'], undefined),
    ]
    expect(applyEdits(document, edits)).toBe(document)
  })

  test('changes only the parts of a list that differ', () => {
    const text = lines('inputs:', '  - {name: a} # A', '  # Then', '  - {name: b} # B', '  - {name: c} # C')
    const inputs = [{ name: 'b' }, { name: 'c', type: 'number' }, { name: 'd' }]
    expect(edited(text, set(['inputs'], inputs))).toBe(
      lines('inputs:', '  # Then', '  - {name: b} # B', '  - {name: c, type: number} # C', '  - {name: d}'),
    )
  })

  test('writes a line for each component of a form', () => {
    const form = { components: [{ id: 'root', children: ['a'] }, { id: 'a' }] }
    expect(edited('nodes:\n  - id: a\n', set(['nodes', 0, 'form'], form))).toBe(
      lines(
        'nodes:',
        '  - id: a',
        '    form:',
        '      components:',
        '        - {id: root, children: [a]}',
        '        - {id: a}',
      ),
    )
  })

  test('keeps CRLF, a byte-order mark and the lack of a last line break', () => {
    expect(edited('\uFEFFnodes:\r\n  - id: a', set(['nodes', 0, 'value'], 'a\nb'), set(['title'], 'T'))).toBe(
      '\uFEFFtitle: T\r\nnodes:\r\n  - id: a\r\n    value: |-\r\n      a\r\n      b',
    )
  })

  test('quotes lines that would swallow the comment after them', () => {
    expect(edited('title: a\n    # deep\n', set(['title'], 'a\nb'))).toBe('title: "a\\nb"\n    # deep\n')
  })

  test('writes an entry anew when no splice is safe', () => {
    const text = lines('nodes:', '  - ? id', '    : a', '    ? title', '  - id: b # stays')
    expect(edited(text, set(['nodes', 0, 'title'], 'T'))).toBe(
      lines('nodes:', '  - id: a', '    title: T', '  - id: b # stays'),
    )
  })

  test.each([set(['nodes', 2, 'id'], 'a'), set(['title'], Number.NaN), set([], 1)])('refuses %j', (edit) => {
    expect(() => edited(FLOW, edit)).toThrow(Refusal)
  })
})

describe('add', () => {
  const FRESH = lines(
    'nodes:',
    '  - id: c',
    '    type: set',
    '    position: {x: 0, y: 0}',
    'edges:',
    '  - {from: c, to: c}',
  )

  test.each(['', 'nodes:\nedges: null\n', 'nodes: []\nedges: []\n', 'edges: []\n'])(
    'starts the lists in %j',
    (text) => {
      expect(edited(text, add('nodes', STEP), add('edges', { from: 'c', to: 'c' }))).toBe(FRESH)
    },
  )

  test('follows flow neighbours', () => {
    expect(edited(FLOW, add('nodes', STEP))).toBe(
      FLOW.replace('edges', '  - {id: c, type: set, position: {x: 0, y: 0}}\nedges'),
    )
    expect(edited('nodes: [{id: a}]', add('nodes', { id: 'b' }))).toBe('nodes: [{id: a}, {id: b}]')
    expect(edited('nodes: [\n  {id: a} # A\n]', add('nodes', { id: 'b' }))).toBe(
      'nodes: [\n  {id: a}, # A\n  {id: b}\n]',
    )
  })

  test('follows block neighbours, and the blank lines between them', () => {
    expect(edited(BLOCK, add('nodes', STEP))).toBe(
      BLOCK + lines('', '- id: c', '  type: set', '  position: {x: 0, y: 0}'),
    )
  })

  test('puts no blank line after a scalar that would swallow it', () => {
    const text = BLOCK.replace('|', '|+')
    expect(edited(text, add('nodes', { id: 'c' }))).toBe(`${text}- id: c\n`)
  })

  test('keeps JSON as JSON', () => {
    const text = edited(JSON_FILE, add('nodes', STEP), add('edges', { from: 'a', to: 'c' }), remove('nodes', 0))
    expect(JSON.parse(text)).toEqual({ nodes: [STEP], edges: [{ from: 'a', to: 'c' }] })
  })

  test('refuses to overwrite what is not a list', () => {
    expect(() => edited('nodes: {a: 1}', add('nodes', STEP))).toThrow(Refusal)
  })
})

describe('remove', () => {
  test.each([FLOW, BLOCK, JSON_FILE, 'nodes: [{id: a}]', 'nodes: [] # none'])('undoes an add to %j', (text) => {
    const count = (documentOf(text)?.lists.nodes?.bounds.length ?? 1) - 1
    expect(edited(text, add('nodes', STEP), remove('nodes', count))).toBe(text)
  })

  test('leaves the comments around an entry', () => {
    const text = lines('nodes:', '  # Above', '  - id: a', '  # Between', '  - id: b', '  # Below')
    expect(edited(text, remove('nodes', 0))).toBe(text.replace('  - id: a\n', ''))
    expect(edited(text, remove('nodes', 1, 0))).toBe(lines('nodes: []', '  # Above', '  # Between', '  # Below'))
  })

  test('takes the one that is meant of two equal entries', () => {
    const text = lines('edges:', '  - {from: a} # 1', '  - {from: a} # 2')
    expect(edited(text, remove('edges', 0))).toBe(lines('edges:', '  - {from: a} # 2'))
  })

  test('keeps a comment out of the block scalar that comes to stand before it', () => {
    const text = lines('nodes:', '- value: |', '    a', '- id: b', '      # deep')
    expect(edited(text, remove('nodes', 1))).toBe(lines('nodes:', '- value: |', '    a', '# deep'))
  })
})

describe('anchors', () => {
  const BASE = '{id: a, type: set, retry: &r {attempts: 2}}'
  const text = lines('nodes:', `  - &base ${BASE}`, '  - {<<: *base, id: b}', '  - {<<: *base, id: c, limits: *r}')

  test.each<[string, Edit, string, string]>([
    ['overrides a merged key', set(['nodes', 1, 'retry', 'attempts'], 3), 'id: b', 'id: b, retry: {attempts: 3}'],
    ['overrides an alias', set(['nodes', 2, 'limits', 'cost'], 1), '*r', '{attempts: 2, cost: 1}'],
    ['removes a merged key', set(['nodes', 1, 'retry'], undefined), '<<: *base, id: b', 'id: b, type: set'],
    ['leaves an anchor where no other entry feels the change', set(['nodes', 0, 'id'], 'z'), 'id: a', 'id: z'],
  ])('%s', (_, edit, old, fresh) => {
    expect(edited(text, edit)).toBe(text.replace(old, fresh))
  })

  test('hands an anchor to its first alias when its entry changes or goes', () => {
    const heir = '  - {<<: &base {id: a, type: set, retry: {attempts: 2}}, id: b}'
    expect(edited(text, set(['nodes', 0, 'type'], 'stop'))).toBe(
      lines('nodes:', `  - ${BASE.replace('set', 'stop')}`, heir, '  - {<<: *base, id: c, limits: *r}'),
    )
    expect(edited(text, remove('nodes', 0))).toBe(
      lines('nodes:', heir, '  - {<<: *base, id: c, limits: &r {attempts: 2}}'),
    )
  })
})

describe('in a large file', () => {
  const entries = (entry: (i: number) => string) => Array.from({ length: 300 }, (_, i) => entry(i))
  const parsedLengths = (text: string, edits: Edit[]) => {
    const document = present(documentOf(text))
    vi.mocked(parseWorkflowFile).mockClear()
    applyEdits(document, edits)
    return vi.mocked(parseWorkflowFile).mock.calls.map(([parsed]) => parsed.length)
  }

  test.each([
    set(['nodes', 150, 'position'], { x: 1, y: 1 }),
    set(['description'], 'Big'),
    add('nodes', STEP),
    add('edges', { from: 's1', to: 's2' }),
    remove('nodes', 0, 7, 8, 299),
  ])('%j parses only an excerpt', (edit) => {
    const block = lines('nodes:', ...entries((i) => `  - id: s${i}`))
    const json = JSON.stringify({ nodes: entries((i) => `s${i}`).map((id) => ({ id })) }, null, 2)
    const lengths = [block, json].flatMap((text) => parsedLengths(text, [edit]))
    expect(lengths).not.toEqual([])
    expect(Math.max(...lengths)).toBeLessThan(200)
  })

  test('moves all the steps that use an anchor with one whole parse, and one to prove it', () => {
    const text = lines('base: &base {type: set}', 'nodes:', ...entries((i) => `  - {<<: *base, id: s${i}}`))
    const moves = entries(String).map((_, i) => set(['nodes', i, 'position'], { x: i, y: 0 }))
    expect(parsedLengths(text, moves).filter((length) => length > 200)).toHaveLength(2)
  })
})
