import { expect, test } from 'vitest'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'
import { ruleBlockingHost } from './permits.ts'

const save = (top: string) => `${top}\nnodes: [{id: save, type: save_file, path: "{{ input }}"}]`

test('nothing is written before the yes, and a no fails the step without another try', async () => {
  const space = new TestWorkspace({
    flow: 'mode: ask\nnodes: [{id: save, type: save_file, path: a.txt, retry: {attempts: 3, delay: 0s}}]',
  })
  const [first, second] = [await space.run('flow', { input: 'one' }), await space.run('flow', { input: 'two' })]
  expect(first.tasks).toMatchObject([{ kind: 'approval', details: [{ format: 'diff', text: '+one' }] }])
  expect((await space.answer(second.tasks[0], 'reject')).steps[0]).toMatchObject({ status: 'failed', attempts: 1 })
  expect(space.read('a.txt')).toBeUndefined()
  await space.answer(first.tasks[0], 'approve')
  expect(space.read('a.txt')).toBe('one')
})

test('"always" holds for that effect from then on, and "approve" only once', async () => {
  const space = new TestWorkspace({ flow: save('mode: ask') })
  const run = (input: string) => space.run('flow', { input })
  await space.answer((await run('a.txt')).tasks[0], 'approve')
  await space.answer((await run('a.txt')).tasks[0], 'always')
  expect([(await run('a.txt')).status, (await run('b.txt')).status]).toEqual(['done', 'waiting'])
})

test('a deny rule that was added while the run waited beats the yes', async () => {
  const space = new TestWorkspace({ flow: save('mode: ask') })
  const { tasks } = await space.run('flow', { input: 'a.txt' })
  space.settings({ permissions: { deny: ['write(*.txt)'] } })
  expect((await space.answer(tasks[0], 'approve')).error).toMatch(/rule write\(\*\.txt\) denies/)
  expect(space.read('a.txt')).toBeUndefined()
})

test('declared effects hold where only the run can tell, and in called workflows', async () => {
  const top = 'mode: bypass\neffects: ["write(out/**)"]'
  const space = new TestWorkspace({
    flow: save(top),
    caller: `${top}\nnodes: [{id: call, type: workflow, workflow: free}]`,
    free: save('mode: bypass'),
  })
  space.settings({ mode: 'bypass' })
  expect((await space.run('flow', { input: 'out/a.txt' })).status).toBe('done')
  expect((await space.run('flow', { input: 'out/../a.txt' })).error).toMatch(/write\(a.txt\) is not among .* \/flow/)
  expect((await space.run('caller', { input: 'a.txt' })).error).toMatch(/write\(a.txt\) is not among .* \/caller/)
  expect(space.read('a.txt')).toBeUndefined()
})

test.each([
  ['ask', 'bypass', 'waiting'],
  ['dont-ask', 'accept-edits', 'failed'],
  ['accept-edits', 'ask', 'waiting'],
  ['accept-edits', 'bypass', 'done'],
])('a workflow in %s that calls one in %s is %s', async (outer, inner, status) => {
  const space = new TestWorkspace({
    flow: `mode: ${outer}\nnodes: [{id: call, type: workflow, workflow: child}]`,
    child: save(`mode: ${inner}`),
  })
  space.settings({ mode: 'bypass' })
  expect((await space.run('flow', { input: 'a.txt' })).status).toBe(status)
})

test('requires_approval asks before the first step, in a called workflow too', async () => {
  const space = new TestWorkspace({
    flow: 'requires_approval: true\nnodes: [{id: call, type: workflow, workflow: child, retry: {attempts: 2}}]',
    child: 'requires_approval: true\nnodes: [{id: one, type: set, value: ran}]',
  })
  const first = await space.run('flow')
  expect([first.tasks[0].title, statuses(first)]).toEqual(['Run /flow?', { call: 'pending' }])
  const inner = await space.answer(first.tasks[0], 'approve')
  expect((await space.answer(inner.tasks[0], 'reject')).error).toMatch(/"call".*\/child ended as rejected/)

  expect((await space.answer((await space.run('flow')).tasks[0], 'reject')).status).toBe('rejected')
  const again = await space.answer((await space.run('flow')).tasks[0], 'approve')
  expect((await space.answer(again.tasks[0], 'approve')).output).toBe('ran')
})

test('a page’s own requests keep to deny and ask rules, and to the workflow’s effects', async () => {
  const space = new TestWorkspace({ flow: 'effects: ["web(*.test)"]\nnodes: [{id: a, type: human_task}]' })
  space.settings({ permissions: { deny: ['web(ads.test)'], ask: ['web(bank.test)'] } })
  const { run } = space.service.runs.read((await space.run('flow')).run)
  const bars = ['shop.test', 'ads.test', 'bank.test', 'example.com'].map((host) =>
    ruleBlockingHost(run, run.nodes.get('a'), host),
  )
  expect(bars).toEqual([undefined, 'web(ads.test)', 'web(bank.test)', '"effects" of /flow'])
})
