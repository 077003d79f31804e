import { expect, test } from 'vitest'
import { parseWorkflowFile } from '../file/parse.ts'
import { checkWorkflow, isError } from './check.ts'
import { EMPTY_WORKSPACE } from './workspace-info.ts'

const rows = { id: 'rows', type: 'read_file', path: 'rows.json' }
const label = { id: 'label', type: 'agent', tools: [], instructions: 'Label {{ item }}', for_each: 'incoming.data' }
const next = { id: 'next', type: 'set', value: 1 }

/** The errors of steps in a line, with a condition on the last link. */
async function errorsOf(nodes, condition = {}) {
  const edges = nodes.slice(1).map(({ id }, at) => ({ from: nodes[at].id, to: id }))
  Object.assign(edges.at(-1), condition)
  const { problems } = await checkWorkflow('main', parseWorkflowFile(JSON.stringify({ nodes, edges })), EMPTY_WORKSPACE)
  return problems.filter(isError).map(({ message }) => message)
}

test.each([
  { when: 'output.text.contains("urgent")' },
  { when: 'output.text.trim().lower() == "urgent"' },
  { when: '!(output.text in ["a", "b"]) && input != ""' },
  { when: 'output.data == "urgent"' },
  { when: 'output.data.total > 100' },
  { when: 'steps.label.text.matches("^yes")' },
  { if: 'It is urgent' },
])('after a repeated step, %j is stopped, behind a gateway too', async (condition) => {
  const cure = [expect.stringMatching(/once, .* put "label" and "next" in a group/)]
  expect(await errorsOf([rows, label, next], condition)).toEqual(cure)
  expect(await errorsOf([rows, label, { id: 'way', type: 'exclusive' }, next], condition)).toEqual(cure)
})

test.each([
  'size(output.data) > 0',
  'output.text != ""',
  'output.data == []',
  '"urgent" in output.data',
  'output.data.exists(r, r.contains("urgent"))',
  'output.data[0] == "urgent"',
  'incoming.text.contains("a")',
])('%s is about the whole list, and may be', async (when) => {
  expect(await errorsOf([rows, label, next], { when })).toEqual([])
})

test('so is a step that is skipped by what one item says', async () => {
  const skipping = { ...next, skip_if: 'incoming.text.contains("spam")' }
  expect(await errorsOf([rows, label, skipping])).toEqual([expect.stringContaining('This is decided once')])
})

test('a model may be asked about results that were gathered', async () => {
  expect(await errorsOf([rows, label, { id: 'all', type: 'accumulate' }, next], { if: 'Any is urgent' })).toEqual([])
})

test('a form may show the whole list, but not a field of one item', async () => {
  const asking = (instructions) => errorsOf([rows, label, { id: 'ask', type: 'human_task', instructions }])
  expect(await asking('Send all {{ size(incoming.data) }}?')).toEqual([])
  expect(await asking('Pay {{ incoming.data.total }}?')).toEqual([expect.stringContaining('To ask about each item')])
  expect(await asking('Pay {{ item.total }}?')).toEqual([expect.stringContaining('or in a group with it')])
})

test('a step that would act on rejected items too is stopped', async () => {
  const ask = { id: 'ask', type: 'human_task', for_each: 'incoming.data' }
  const send = (for_each) =>
    errorsOf([
      rows,
      ask,
      { id: 'send', type: 'api_call', method: 'POST', url: 'https://a.example/', json: '{{ item }}', for_each },
    ])
  expect(await send('steps.rows.data')).toEqual([expect.stringMatching(/^"send" would run for rejected items too/)])
  expect(await send('incoming.data.filter(a, a.action == "approve")')).toEqual([])
  expect(await send('incoming.data')).toEqual([])
})

test('one whose list is another, or may have been sifted since, is not', async () => {
  const ask = { id: 'ask', type: 'human_task', for_each: 'incoming.data' }
  const send = (for_each) => ({ id: 'send', type: 'api_call', method: 'POST', url: 'https://a.example/', for_each })
  const sift = { id: 'sift', type: 'extract', fields: [{ name: 'approved', type: 'list' }] }
  expect(await errorsOf([rows, ask, send('["ann", "bob"]')])).toEqual([])
  expect(await errorsOf([rows, ask, sift, send('incoming.data.approved')])).toEqual([])
  const again = { ...label, for_each: 'steps.rows.data' }
  expect(await errorsOf([rows, ask, again, send('incoming.data')])).toEqual([expect.stringContaining('rejected items')])
})
