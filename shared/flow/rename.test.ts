import { expect, test } from 'vitest'
import { documentOf } from './edit/document.ts'
import { applyEdits } from './edit/edits.ts'
import { renameStep } from './rename.ts'

function renamed(file, to) {
  const document = documentOf(
    JSON.stringify({ ...file, nodes: [{ id: 'old', type: 'accumulate' }, ...(file.nodes ?? [])] }),
  )
  return applyEdits(document, renameStep(document.data, 0, to)).data
}

test.each([
  ['{{ steps.old.text }} of steps.old', 'new', '{{ steps.new.text }} of steps.old'],
  ["{{steps['old'].data}}{{ steps.older.text }}", 'new', '{{steps.new.data}}{{ steps.older.text }}'],
  ['{{ "old" in steps ? "steps.old" : "old" }}', 'new', '{{ "new" in steps ? "steps.old" : "old" }}'],
  [
    '{{ "old" in steps.other.data }} {{ item.steps.old }}',
    'new',
    '{{ "old" in steps.other.data }} {{ item.steps.old }}',
  ],
  [
    '{{ has(steps.old) ? {"a": {"b": steps.old}} : 1 }}',
    'look-up',
    '{{ ("look-up" in steps) ? {"a": {"b": steps["look-up"]}} : 1 }}',
  ],
  ['{{ steps.old', 'new', '{{ steps.old'],
])('%s', (value, to, expected) => {
  expect(renamed({ nodes: [{ id: 'b', type: 'set', value }] }, to).nodes[1].value).toBe(expected)
})

test('links, conditions, nested values and the result follow, but titles and questions do not', () => {
  const file = (id) => ({
    result: { all: [`{{ steps.${id}.text }}`] },
    nodes: [{ id: 'b', type: 'accumulate', title: '{{ steps.old }}', skip_if: `steps.${id}.text == ""` }],
    edges: [
      { from: id, to: 'b', when: `steps.${id}.data > 1` },
      { from: 'b', to: id, loop: 2, if: 'steps.old is wrong' },
    ],
  })
  const expected = file('new')
  expect(renamed(file('old'), 'new')).toEqual({
    ...expected,
    nodes: [{ id: 'new', type: 'accumulate' }, ...expected.nodes],
  })
})
