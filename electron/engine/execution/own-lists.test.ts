import { expect, test } from 'vitest'
import { simpleForm } from '#shared/forms/form.ts'
import { startHooks, webhook } from '../../server/testing/hooks.ts'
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

test('and of a list in a worker’s event, where that event is the step’s input', async () => {
  const note = { id: 'note', type: 'save_file', path: 'rows.txt', append: true, concurrency: 1 }
  const { space, withToken, starts } = await startHooks(webhook('token'), {
    mode: 'accept-edits',
    nodes: [{ ...note, for_each: 'trigger.body.rows' }],
  })
  await withToken(JSON.stringify({ rows: ['Tea', 'Tins'] }), { 'content-type': 'application/json' })
  await starts()
  expect(space.read('rows.txt')).toBe('TeaTins')
  expect(await space.service.workflows.list(space.folder)).toMatchObject([{ problems: [] }])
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

const drafts = (list = 'steps.rows.data', rest = {}) =>
  set('drafts', 'Dear {{ item.name }}', { for_each: list, ...rest })
const DRAFTS = ['Dear ann', 'Dear bob']
const sql = (query) => ({ id: 'some', type: 'data', sql: query })

test.each([
  ['the same list', [rows, drafts()], 'steps.rows.data', DRAFTS],
  ['a filter of it', [rows, drafts('incoming.data')], 'steps.rows.data.filter(r, r.pay > 60)', ['Dear bob']],
  [
    'the rows that a query picked',
    [rows, sql('select * from input order by pay desc'), drafts()],
    'steps.some.data',
    DRAFTS.toReversed(),
  ],
  [
    'the list of a step further back',
    [rows, drafts(), set('more', '{{ item }}!', { for_each: 'incoming.data' })],
    'steps.rows.data',
    ['Dear ann!', 'Dear bob!'],
  ],
  ['the same list, past a Gather', [rows, drafts(), { id: 'gather', type: 'accumulate' }], 'steps.rows.data', DRAFTS],
  ['a list that is written twice', [set('n', '{{ index }}!', { for_each: '[7, 7]' })], '[7, 7]', ['0!', '1!']],
])('after a repeated step, each item of %s gets its own result', async (_, before, list, bodies) => {
  expect(await sent(before, list)).toMatchObject({ bodies, warnings: [] })
})

test('so it does where a Set has handed the results on', async () => {
  expect((await sent([rows, drafts(), set('copy', '{{ incoming.data }}')], 'steps.rows.data')).bodies).toEqual(DRAFTS)
})

test('so it does beside its row, whichever of the two it is repeated over', async () => {
  const edges = [
    ['rows', 'drafts'],
    ['rows', 'tell'],
    ['drafts', 'tell'],
  ]
  const bodies = EACH.map((row, index) => `## rows\n\n${row}\n\n## drafts\n\n${DRAFTS[index]}`)
  for (const list of ['steps.rows.data', 'steps.drafts.data'])
    expect((await sent([rows, drafts()], list, { edges })).bodies).toEqual(bodies)
})

test('and from a called workflow, and in a rerun', async () => {
  const { space, requests, post } = await withServer()
  space.workflow('inner', inLine(drafts(JSON.stringify(ROWS))))
  const call = { id: 'call', type: 'workflow', workflow: 'inner' }
  space.workflow('f', inLine(rows, call, post('tell', { for_each: 'steps.rows.data', concurrency: 1 })))
  const { run } = await space.run('f')
  await space.rest((await space.service.debugging.prepare({ run, origin: 'command', from: 'tell', item: 1 })).start())
  expect(requests.map(({ body }) => body)).toEqual([...DRAFTS, 'Dear bob'])
  expect((await space.service.debugging.saveTest(run)).problems).toEqual([])
})

test('each item of a list from elsewhere gets all the results', async () => {
  const all = set('all', { staff: ROWS, heads: [ROWS[0]] })
  const { bodies } = await sent([all, drafts('incoming.data.staff')], 'steps.all.data.heads')
  expect(bodies).toEqual(['## 1\n\nDear ann\n\n## 2\n\nDear bob'])
})

test.each([
  [[rows, drafts('incoming.data.filter(r, r.pay > 60)')], 'steps.rows.data'],
  [[rows, drafts()], 'steps.rows.data.map(r, r.name)'],
  [[rows, sql('select name from input'), drafts()], 'steps.some.data'],
])('results that cannot be matched to the items are not sent (%#)', async (before, list) => {
  const { space, requests, post } = await withServer()
  space.workflow('f', inLine(...before, post('tell', { for_each: list })))
  expect([(await space.run('f')).error, requests]).toEqual([expect.stringContaining('which is whose'), []])
  // A step that says what it sends has no need of them.
  space.workflow('f', inLine(...before, post('tell', { for_each: list, body: '{{ index }}' })))
  expect([(await space.run('f')).error, requests.length]).toEqual([null, 2])
})

test('the error of an item that failed is not sent in place of its result', async () => {
  const { space, requests, post } = await withServer()
  const failing = drafts('incoming.data', { value: '{{ item.pay > 60 ? item.name : item.lost }}', keep_going: true })
  space.workflow('f', inLine(rows, failing, post('tell', { for_each: 'steps.rows.data', keep_going: true })))
  expect((await space.run('f')).data[0].error).toContain('Step "drafts" failed')
  expect(requests.map(({ body }) => body)).toEqual(['bob'])
})

test.each([
  ['the list', [rows], '{{ incoming.data[1].name }}', EACH, null],
  ['the results', [rows, drafts()], '{{ incoming.data[1] }}', [], expect.stringContaining('changed at "ask"')],
])('%s that a person changed does not go whole to each item past a gateway', async (_, before, to, bodies, error) => {
  const { space, requests, post } = await withServer()
  const field = { id: 'to', component: 'TextField', label: 'To', value: { path: '/to' } }
  const ask = { id: 'ask', type: 'human_task', form: simpleForm({ send: 'Send' }, [field], { to }) }
  const tell = post('tell', { for_each: 'steps.rows.data', concurrency: 1 })
  const flow = inLine(...before, ask, { id: 'way', type: 'exclusive' }, tell)
  space.workflow('f', { ...flow, edges: flow.edges.with(-1, { from: 'way', to: 'tell', carries: 'shown' }) })
  const receipt = await space.answer((await space.run('f')).tasks[0], 'send', { to: 'cy' })
  expect([requests.map(({ body }) => body), receipt.error]).toEqual([bodies, error])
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
