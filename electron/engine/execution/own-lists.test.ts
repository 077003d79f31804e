import { expect, test } from 'vitest'
import { simpleForm } from '#shared/forms/form.ts'
import { inLine, withServer } from '../../testing/flows.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

const ROWS = [
  { name: 'ann', pay: 51 },
  { name: 'bob', pay: 73 },
]
const EACH = ROWS.map((row) => JSON.stringify(row))
const set = (id, value, rest = {}) => ({ id, type: 'set', value, ...rest })
const rows = set('rows', ROWS)
const draft = set('draft', 'The draft')

/** What each item sent, and the check's warnings. */
async function sent(before, list, { edges = undefined, input = '', ...rest } = {}) {
  const { space, requests, post } = await withServer()
  const flow = inLine(...before, post('tell', { for_each: list, concurrency: 1, ...rest }))
  space.workflow('f', { ...flow, ...(edges && { edges: edges.map(([from, to]) => ({ from, to })) }) })
  const receipt = await space.run('f', { input })
  expect(receipt.error).toBeNull()
  const [{ problems }] = await space.service.workflows.list(space.folder)
  return { bodies: requests.map(({ body }) => body), receipt, warnings: problems.map(({ message }) => message) }
}

test.each([
  ['incoming.data', [rows]],
  ['incoming.data.body.rows', [set('reply', { body: { rows: ROWS } })]],
  ['incoming.data.filter(r, r.pay < 99)', [set('more', [...ROWS, { name: 'cy', pay: 99 }])]],
  ['incoming.text.split("\\n")', [set('lines', EACH.join('\n'))]],
  ['[0, 1].map(i, incoming.data[i])', [rows]],
  ['input == "" ? resultOf(steps.rows) : []', [rows]],
  ['steps.rows.data', [rows]],
  ['steps.rows.data.filter(r, true)', [rows, { id: 'way', type: 'exclusive' }, set('off', 1, { skip_if: 'true' })]],
  ['steps.rows.data', [rows, { id: 'keep', type: 'save_file', path: 'rows.json' }]],
  ['steps.rows.data', [rows, { id: 'gather', type: 'accumulate' }]],
])('each item of %s gets that item', async (list, before) => {
  const { bodies, receipt, warnings } = await sent(before, list)
  expect([bodies, warnings]).toEqual([EACH, []])
  expect(receipt.steps.at(-1).items.map(({ input }) => input)).toEqual(EACH)
})

test('so it does of the run’s input, where that is the step’s', async () => {
  expect(await sent([], 'input.split(",")', { input: 'a,b' })).toMatchObject({ bodies: ['a', 'b'], warnings: [] })
})

test('and where an earlier repeated step has handed the items on', async () => {
  const slips = { id: 'slips', type: 'save_file', path: '{{ item.name }}.txt', for_each: 'incoming.data' }
  expect((await sent([rows, slips], 'steps.rows.data')).bodies).toEqual(EACH)
})

test.each([
  '["de", "fr"]',
  'input.split(",")',
  'steps.rows.data',
  '["de", "fr"].filter(l, !incoming.text.contains("[" + l))',
  '{"The draft": [1, 2]}[incoming.text]',
])('each item of %s gets the whole input, and the check says that all will do the same', async (list) => {
  const { bodies, warnings } = await sent([rows, draft], list, { input: 'de,fr' })
  expect([bodies, warnings]).toEqual([['The draft', 'The draft'], [expect.stringContaining('Every item will do')]])
})

test('what other links bring stays beside the item', async () => {
  const bodies = EACH.map((item) => `## draft\n\nThe draft\n\n## rows\n\n${item}`)
  const into = (to) => [
    ['rows', to],
    ['draft', to],
  ]
  expect(await sent([rows, draft], 'steps.rows.data', { edges: into('tell') })).toMatchObject({ bodies })
  const edges = [...into('gather'), ['gather', 'tell']]
  const gather = { id: 'gather', type: 'accumulate' }
  expect(await sent([rows, draft, gather], 'steps.rows.data', { edges })).toMatchObject({ bodies })
})

test.each([
  ['steps.ask.data.rows.filter(r, r.pay > 0).map(r, r.name)', ['ann', 'bob']],
  ['steps.rows.data', EACH],
  ['steps.ask.data.languages', Array(2).fill(JSON.stringify([ROWS[0], { name: 'bob', pay: 74 }]))],
])('where the link brings what a person saw and changed, the items of %s get %j', async (list, bodies) => {
  const { space, requests, post } = await withServer()
  const pay = { id: 'pay', component: 'TextField', label: 'Pay', variant: 'number', value: { path: '/rows/1/pay' } }
  const form = simpleForm({ send: 'Send' }, [pay], { rows: '{{ incoming.data }}', languages: ['de', 'fr'] })
  const flow = inLine(rows, { id: 'ask', type: 'human_task', form }, post('tell', { for_each: list, concurrency: 1 }))
  space.workflow('f', { ...flow, edges: [flow.edges[0], { ...flow.edges[1], carries: 'shown' }] })
  await space.answer((await space.run('f')).tasks[0], 'send', { rows: [ROWS[0], { name: 'bob', pay: 74 }] })
  expect(requests.map(({ body }) => body)).toEqual(bodies)
})

test('a rerun reuses the items whose input is as it was, and its test passes', async () => {
  const ask = (list) =>
    inLine(set('all', ['a', 'b', 'c']), { id: 'ask', type: 'agent', instructions: 'Go', tools: [], for_each: list })
  const space = new TestWorkspace({ f: ask('incoming.data') })
  const model = await space.model(({ prompt }) => /^[abc]$/m.exec(prompt)[0].toUpperCase())
  const { run, data } = await space.run('f')
  space.workflow('f', ask('incoming.data.filter(x, x != "b")'))
  const again = await space.rest((await space.service.debugging.prepare({ run, origin: 'command' })).start())
  expect([data, again.data, model.requests.length]).toEqual([['A', 'B', 'C'], ['A', 'C'], 4])
  expect((await space.service.debugging.saveTest(again.run)).problems).toEqual([])
})
