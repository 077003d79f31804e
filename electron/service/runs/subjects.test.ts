import { expect, test } from 'vitest'
import { listTask } from '#shared/run/receipt.ts'
import { restore } from '../../testing/fixtures.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { ECHO } from '../triggers/testing/trigger-workspace.ts'
import { settle, watching } from '../triggers/testing/watching.ts'

const ASK = { id: 'ask', type: 'human_task' }
const KEY = `sk-${'a1'.repeat(20)}`

test.each([
  ['  Refund for\nthe blue mug ', 'Refund for the blue mug'],
  ['{"id": 7, "token": "abc", "issue": {"title": "It leaks", "state": "open"}}', '7 · It leaks · open'],
  ['{"id": 7, "Subject": "Hello"}', 'Hello · 7'],
  ['["a", "b", "c", "d", "e"]', 'a, b, c and 2 others'],
  [`${'x'.repeat(105)} ${KEY}`, `${'x'.repeat(105)} [redacted]`],
  ['user=ann&password=correct-horse', 'user=ann&password=[redacted]'],
  ['https://example.com/a.pdf?X-Amz-Signature=f00d', 'https://example.com/a.pdf?X-Amz-Signature=[redacted]'],
  ['Got {"user": "ann", "token": "abc"}', 'Got {"user": "ann", "token": [redacted]}'],
  ['007', '007'],
  ['', ''],
])('the input %j gives the subject %j', async (input, subject) => {
  expect((await new TestWorkspace({ f: ECHO }).run('f', { input })).subject).toBe(subject)
})

test('named inputs make a subject, but never one that is a secret', async () => {
  const inputs = [{ name: 'password' }, { name: 'author' }, { name: 'note' }]
  const subject = '{{ inputs.author }} {{ inputs.password }} {{ inputs.note }}'
  const space = new TestWorkspace({ f: { ...ECHO, inputs }, g: { ...ECHO, inputs, subject } })
  const given = { inputs: { password: 'hunter', author: 'Ann', note: KEY } }
  expect((await space.run('f', given)).subject).toBe('Ann · [redacted]')
  expect((await space.run('g', given)).subject).toBe('Ann [redacted] [redacted]')
})

test('a template gives the subject of the run and its task, in the lists and the search', async () => {
  const space = new TestWorkspace({ f: { subject: 'Order {{ input }}', nodes: [ASK] } })
  await space.run('f', { input: 'A-7' })
  for (const list of ['runs', 'tasks']) {
    expect(JSON.parse((await space.command(list, '--json')).stdout)[0].subject).toBe('Order A-7')
    expect((await space.command(list)).stdout).toContain('Order A-7')
  }
  expect(space.service.overview.search(space.folder, { text: 'order' }, 5)).toMatchObject([{ subject: 'Order A-7' }])
})

test('a template that fails leaves the usual subject, and says why', async () => {
  const space = new TestWorkspace({ f: { ...ECHO, subject: '{{ fromJson(input).id }}' } })
  const { status, subject, events } = await space.run('f', { input: 'no JSON' })
  expect([status, subject]).toEqual(['done', 'no JSON'])
  expect(events[0].message).toContain('"subject" could not be used')
})

test.each([
  ['{{ steps.say.text }}', 'before any step has run'],
  ['{secrets:key}', 'A secret is not filled in here'],
  ['{{ inputs.nope }}', 'has no "nope"'],
])('the subject %s is refused', async (subject, reason) => {
  await expect(new TestWorkspace({ f: { ...ECHO, subject } }).run('f')).rejects.toThrow(reason)
})

test('editing the subject does not hold a waiting run as changed', async () => {
  const space = new TestWorkspace({ f: { nodes: [ASK] } })
  const { tasks } = await space.run('f')
  space.workflow('f', { subject: 'New', nodes: [ASK] })
  expect((await space.answer(tasks[0], 'approve')).status).toBe('done')
})

test('tasks in a repeated step are told apart by their items, even by equal ones', async () => {
  const for_each = '[{"sku": "A-1", "name": "Tea"}, "Mug", "Mug", null]'
  const space = new TestWorkspace({ f: { nodes: [{ ...ASK, for_each }] } })
  expect((await space.run('f', { input: 'May' })).tasks.map(({ subject }) => subject)).toEqual([
    'Tea · A-1 · May',
    'Item 2: Mug · May',
    'Item 3: Mug · May',
    'Item 4 · May',
  ])
})

test('a worker’s run has the subject of its kind of trigger', async () => {
  const space = watching()
  await space.enable('watch: inbox/*')
  space.write('inbox/a.pdf', 'A')
  await settle(space)
  space.setClock('2031-03-03T05:00:00Z')
  await space.enable('schedule: 0 6 * * *\ntimezone: UTC', '', 'daily')
  await space.tickAt('2031-03-03T06:00:00Z')
  expect(space.runs.map(({ subject }) => subject)).toEqual(['inbox/a.pdf', 'Scheduled run of 2031-03-03'])
})

test('released runs and tasks have the subjects that their receipts give', () => {
  const space = new TestWorkspace()
  restore(7, space)
  const { runs, tasks } = space.service
  const listed = runs.summaries(space.folder, undefined, 1000)
  expect(listed.map(({ subject }) => subject)).toContain('the last real success')
  expect(listed.map(({ subject }) => subject)).toEqual(listed.map(({ run }) => runs.receipt(run).subject))
  const open = tasks.summaries().map(({ id }) => listTask(tasks.get(id)))
  expect(open.length).toBeGreaterThan(0)
  for (const { run, subject } of open) expect(subject).toContain(runs.receipt(run).subject)
})
