import { expect, test } from 'vitest'
import { checkWorkflow } from '../check/check.ts'
import { EMPTY_WORKSPACE } from '../check/workspace-info.ts'
import { parseWorkflowFile } from '../file/parse.ts'
import { dataAfter } from './edits.ts'
import { eachForFirstEdits } from './first-item.ts'

const FIRST = 'Low: {{ steps.rows.data[0].name }}'
const ROWS = { id: 'rows', type: 'set', value: [{ name: 'Tea' }, { name: 'Tins' }] }
const file = (keys = {}) => ({
  nodes: [ROWS, { id: 'say', type: 'set', value: FIRST, ...keys }],
  edges: [{ from: 'rows', to: 'say' }],
})
const valueAfter = (before, after) => dataAfter(after, eachForFirstEdits(before, after)).nodes[1].value

test('a step that comes to be repeated, or goes into a group, reads each item where it read the first', () => {
  const grouped = {
    nodes: [...file({ parent: 'each' }).nodes, { id: 'each', type: 'group', for_each: 'incoming.data' }],
    edges: [{ from: 'rows', to: 'each' }],
  }
  for (const after of [file({ for_each: 'incoming.data' }), file({ for_each: 'steps.rows.data' }), grouped])
    expect(valueAfter(file(), after)).toBe('Low: {{ item.name }}')
})

test('it keeps the first of another list, and so does a step that was repeated already', () => {
  expect(valueAfter(file(), file({ for_each: '[1, 2]' }))).toBe(FIRST)
  expect(valueAfter(file({ for_each: 'incoming.data' }), file({ for_each: 'incoming.data' }))).toBe(FIRST)
})

test('the check offers the same change, unless the first is set against each item', async () => {
  const problemsOf = async (value) => {
    const text = JSON.stringify(file({ for_each: 'incoming.data', value }))
    return (await checkWorkflow('f', parseWorkflowFile(text), EMPTY_WORKSPACE)).problems
  }
  expect(await problemsOf(`${FIRST} {{ index }}`)).toMatchObject([
    { fix: { edits: [{ value: 'Low: {{ item.name }} {{ index }}' }] } },
  ])
  expect(await problemsOf('{{ item.name == steps.rows.data[0].name }}')).toEqual([])
})
