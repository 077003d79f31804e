import { expect, test } from 'vitest'
import { inLine } from '../../testing/flows.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

// Lists built the obvious wrong way.

const set = (id, value) => ({ id, type: 'set', value })
const listed = (items, settings) =>
  new TestWorkspace({ f: inLine(set('xs', items), { id: 'l', type: 'list', ...settings }) }).run('f')

test.each([
  [[{ a: 1 }, { error: 'No' }], { sort_by: 'item.a' }, 'a failure. Leave those out first, with `!has(item.error)`'],
  [[1], { select: '{{ state.n + item }}' }, 'nothing is remembered as "n" yet'],
])('%j with %j fails with the cure', async (items, settings, words) => {
  expect((await listed(items, settings)).error).toContain(words)
})

test('the cures that those messages name work', async () => {
  const settings = { where: '!has(item.error)', select: '{{ state.?n.orValue(0) + item.a }}' }
  expect((await listed([{ a: 1 }, { error: 'No' }], settings)).data).toEqual([1])
})

test.each([
  ['error', { sort_by: 'total' }, 'For the item’s field write item.total'],
  ['error', { sort_by: '"total"' }, 'the same for every item'],
  ['error', { unique_by: '"total"' }, 'the same for every item'],
  ['error', { select: ['total'] }, 'Every item would become this very value'],
  ['warning', { select: { at: '{{ index }}', sum: 'item.total' } }, 'write {{ item.total }}'],
  ['warning', { type: 'remember', name: 'n', value: 'incoming.data' }, 'write {{ incoming.data }}'],
  ['error', { type: 'only_new', key: 'index' }, 'new ones would pass for old'],
  ['error', { type: 'code', code: 'function main() { return 1 }' }, 'outside any function'],
  [undefined, { type: 'set', value: ['state.json', 'item.csv', 'inputs.csv', 'steps.md'] }],
  [undefined, { type: 'only_new', key: 'run.date' }],
  [undefined, { type: 'code', code: 'if (input) { return 1 }' }],
])('the check gives %s for %j', async (severity, settings, words) => {
  const space = new TestWorkspace({ f: inLine(set('xs', [{ total: 1 }]), { id: 'l', type: 'list', ...settings }) })
  const [{ problems }] = JSON.parse((await space.command('check', '--json')).stdout)
  expect(problems).toMatchObject(severity ? [{ severity, step: 'l', message: expect.stringContaining(words) }] : [])
})

test.each([
  [{ status: 200, body: { items: [] } }, {}, 'Did you mean incoming.data.body.items?'],
  [[{ a: 1 }], { parent: 'each' }, 'Its group repeats it for each item already'],
])('a for_each that is given a record says what was meant: %j', async (value, member, words) => {
  const step = { id: 'l', type: 'set', value: '{{ item }}', for_each: 'incoming.data', ...member }
  const flow = inLine(set('xs', value), member.parent ? { id: 'each', type: 'group', for_each: 'incoming.data' } : step)
  if (member.parent) flow.nodes.push(step)
  expect((await new TestWorkspace({ f: flow }).run('f')).error).toContain(words)
})

test('where only some rows are asked about, the check says how to keep them, and that works', async () => {
  const flow = (settings) => {
    const each = { id: 'each', type: 'group', for_each: 'incoming.data', ...settings }
    const ask = { id: 'ask', parent: 'each', type: 'human_task', instructions: 'Well?', skip_if: 'item.n < 2' }
    const made = inLine(set('xs', [{ n: 1 }, { n: 2 }, { n: 3 }]), each, {
      id: 'save',
      type: 'save_file',
      path: 'o.csv',
    })
    return { ...made, mode: 'accept-edits', nodes: [...made.nodes, ask] }
  }
  const space = new TestWorkspace({ lossy: flow(), whole: flow({ result: '{{ item }}' }) })
  const [lossy, whole] = JSON.parse((await space.command('check', '--json')).stdout)
  expect(lossy.problems).toMatchObject([{ step: 'each', message: expect.stringContaining('gives only the answer') }])
  expect(whole.problems).toEqual([])
  const { tasks } = await space.run('whole')
  await space.answer(tasks[0], 'reject')
  await space.answer(tasks[1], 'approve')
  expect(space.read('o.csv')).toBe('n\n1\n3\n')
})
