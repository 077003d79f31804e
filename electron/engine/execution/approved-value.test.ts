import { expect, test } from 'vitest'
import { likenessOf } from '#shared/debug/pins.ts'
import { simpleForm } from '#shared/forms/form.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

// What a link with `carries: shown` brings.

const field = (path, more = {}) => ({ id: 'field', component: 'TextField', label: 'Field', value: { path }, ...more })
const formWith = (data, ...fields) => ({ form: simpleForm({ approve: 'Approve' }, fields, data) })

function workspaceWith(value, ask, file = 'out.md', between = []) {
  const nodes = [
    { id: 'draft', type: 'set', value },
    { id: 'ask', type: 'human_task', ...ask },
    ...between,
    { id: 'save', type: 'save_file', path: file },
  ]
  const edges = nodes
    .slice(1)
    .map(({ id }, at) => ({ from: nodes[at].id, to: id, ...(id === 'save' && { carries: 'shown' }) }))
  return new TestWorkspace({ f: { mode: 'accept-edits', nodes, edges } })
}

async function saved(value, ask, typed = {}, file = 'out.md', between = []) {
  const workspace = workspaceWith(value, ask, file, between)
  const { tasks } = await workspace.run('f')
  if (tasks[0]) await workspace.answer(tasks[0], 'approve', typed)
  return workspace.read(file)
}

test.each([
  ['the draft', {}, { note: 'Fine' }, 'Dear Ann'],
  ['the step’s own input', { input: '{{ incoming.text }}!' }, {}, 'Dear Ann!'],
  ['what came to a step that is switched off', { skip_if: 'true' }, {}, 'Dear Ann'],
  [
    'the draft as it was edited',
    formWith({ body: '{{ incoming.text }}' }, field('/body')),
    { body: 'Hi Ann' },
    'Hi Ann',
  ],
  ['the same, by its step', formWith({ body: '{{ steps.draft.text }}' }, field('/body')), { body: '' }, ''],
  [
    'the draft, and no field that only mentions it',
    formWith({ s: 'Re: {{ incoming.text }}' }, field('/s')),
    { s: 'No' },
    'Dear Ann',
  ],
])('a file gets %s', async (_, ask, typed, text) => {
  expect(await saved('Dear Ann', ask, typed)).toBe(text)
})

test('a record stays data, with the person’s corrections', async () => {
  const order = { id: '007', total: 120, size: 'S', note: null }
  const csv = async (ask, typed) => (await saved(order, ask, typed, 'out.csv')).split(/\r?\n/)[1]
  expect(await csv({}, {})).toBe('007,120,S,')
  const amount = formWith({ amount: '{{ incoming.data.total }}' }, field('/amount', { variant: 'number' }))
  expect(await csv(amount, { amount: 95 })).toBe('007,95,S,')
  expect(await csv(formWith({ order: '{{ incoming.data }}' }, field('/order/id')), { order: { id: '008' } })).toBe(
    '008,120,S,',
  )
  const size = formWith(
    { size: '{{ steps.draft.data.size }}' },
    field('/size', { component: 'ChoicePicker', options: ['S', 'M'] }),
  )
  expect(await csv(size, { size: ['M'] })).toBe('007,120,M,')
})

test('what a correcting form asks besides joins the record, but for a secret', async () => {
  const ask = formWith(
    { total: '{{ incoming.data.total }}' },
    field('/total', { variant: 'number' }),
    field('/account', { id: 'account', component: 'ChoicePicker', variant: 'singleSelection', options: ['Rent'] }),
    field('/pin', { id: 'pin', variant: 'obscured' }),
  )
  const json = await saved({ id: '007', total: 120 }, ask, { account: ['Rent'], pin: '1234' }, 'out.json')
  expect(JSON.parse(json)).toEqual({ id: '007', total: 120, account: 'Rent' })
})

test('it comes through a gateway', async () => {
  expect(await saved('Dear Ann', {}, {}, 'out.md', [{ id: 'way', type: 'exclusive' }])).toBe('Dear Ann')
})

test('a form that was shown with no input gives what was typed in it', async () => {
  expect(await saved('', formWith({ name: '' }, field('/name')), { name: 'Ann' })).toBe('action: approve\nname: Ann')
})

test('a Reject ends the run, though a later step reads an "action" of what was shown', async () => {
  const workspace = workspaceWith({ action: 'buy' }, {}, '{{ incoming.data.action }}.md')
  const { status } = await workspace.answer((await workspace.run('f')).tasks[0], 'reject')
  expect([status, workspace.read('buy.md')]).toEqual(['rejected', undefined])
})

test('a pinned answer keeps its edits', async () => {
  const workspace = workspaceWith('Dear Ann', formWith({ body: '{{ incoming.text }}' }, field('/body')))
  const { debugging, runs } = workspace.service
  const { run } = await workspace.answer((await workspace.run('f')).tasks[0], 'approve', { body: 'Hi Ann' })
  debugging.pin(run, 'ask', likenessOf('ask', runs.read(run).run.root.graph.workflow))
  const pinned = await workspace.rest(
    await debugging.tryOut({ workspace: workspace.folder, name: 'f', input: '', inputs: {} }),
  )
  expect(pinned).toMatchObject({ status: 'done', output: 'Hi Ann' })
})

test('an API’s reply is saved as its body, corrected or not', async () => {
  const reply = { status: 200, headers: { 'set-cookie': 'a=1' }, body: { total: 120 } }
  const amount = formWith({ amount: '{{ incoming.data.body.total }}' }, field('/amount', { variant: 'number' }))
  expect(JSON.parse(await saved(reply, {}, {}, 'out.json'))).toEqual({ total: 120 })
  expect(JSON.parse(await saved(reply, amount, { amount: 95 }, 'out.json'))).toEqual({ total: 95 })
})
