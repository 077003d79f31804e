import fs from 'node:fs'
import { expect, test } from 'vitest'
import { filesInText } from '#shared/files/record.ts'
import { field, formWith } from '#shared/forms/testing/forms.ts'
import { readOn } from '#shared/run/log.ts'
import { taskStepText } from '#shared/run/receipt-text.ts'
import { stopClock } from '../../testing/clock.ts'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'

const PERSON = 'nodes: [{id: person, type: human_task}]'

test('tasks in branches are answered in any order, across restarts, and their join runs once', async () => {
  const space = new TestWorkspace({
    flow: `concurrency: 1
nodes: [{id: a, type: human_task}, {id: b, type: human_task}, {id: join, type: set, value: "{{ steps.a.data.note }} {{ steps.b.data.note }}"}]
edges: [{from: a, to: join}, {from: b, to: join}]`,
  })
  const { tasks } = await space.run('flow')
  space.quit()
  expect(statuses(await space.answer(tasks[1], 'approve', { note: 'B' }))).toEqual({
    a: 'waiting',
    b: 'done',
    join: 'pending',
  })
  space.quit()
  expect((await space.answer(tasks[0], 'approve', { note: 'A' })).output).toBe('A B')
})

test('tasks in calls in a list take no slot, and their results keep the list’s order', async () => {
  const space = new TestWorkspace({
    flow: 'nodes: [{id: each, type: workflow, workflow: child, for_each: "[1, 2, 3]", concurrency: 1, input: "{{ item }}"}]',
    child: 'result: "{{ input }}{{ steps.person.data.note }}"\nnodes: [{id: person, type: human_task}]',
  })
  const { run, tasks } = await space.run('flow')
  expect(tasks.map(({ items }) => items)).toEqual([[1], [2], [3]])
  expect(space.service.tasks.summaries().map(taskStepText)).toEqual([1, 2, 3].map((item) => `person, item ${item}`))
  await Promise.all([2, 0, 1].map((index) => space.answer(tasks[index], 'approve', { note: 'abc'[index] })))
  expect((await space.rest(run)).data).toEqual(['1a', '2b', '3c'])
})

test('each round of a loop asks anew', async () => {
  const space = new TestWorkspace({
    flow: `nodes: [{id: person, type: human_task, instructions: "Round {{ round }}"}]
edges: [{from: person, to: person, loop: 5, when: output.data.action == "reject"}]`,
  })
  const second = await space.answer((await space.run('flow')).tasks[0], 'reject')
  expect(second.tasks.map(({ title }) => title)).toEqual(['Round 1'])
  expect((await space.answer(second.tasks[0], 'approve')).status).toBe('done')
})

test('a failure elsewhere withdraws a task', async () => {
  const space = new TestWorkspace({
    flow: 'nodes: [{id: person, type: human_task}, {id: ask, type: agent, instructions: go}]',
  })
  await space.model(async () => {
    await expect.poll(() => space.service.tasks.count()).toBe(1)
    return { status: 400 }
  })
  expect(statuses(await space.run('flow'))).toEqual({ person: 'stopped', ask: 'failed' })
  expect(space.service.tasks.count()).toBe(0)
})

test('an invalid answer changes nothing', async () => {
  const space = new TestWorkspace({ flow: PERSON })
  const before = await space.run('flow')
  const result = await space.service.tasks.answer(before.tasks[0].id, { action: 'maybe', data: {} }, false)
  expect(result.outcome).toBe('refused')
  expect(await space.rest(before.run)).toEqual(before)
})

test('two answers at once count as one, in one process and from two', async () => {
  // The result reads the action, so that the run is done whichever answer wins.
  const space = new TestWorkspace({ flow: `${PERSON}\nresult: {action: "{{ steps.person.data.action }}"}` })
  const actions = ['approve', 'reject']
  const here = await space.run('flow')
  const results = await Promise.allSettled(actions.map((action) => space.answer(here.tasks[0], action)))
  const winners = actions.filter((_, index) => results[index].status === 'fulfilled')
  expect(winners).toEqual([(await space.rest(here.run)).data.action])

  const there = await space.run('flow')
  const codes = (
    await Promise.all(actions.map((action) => space.spawn('answer', there.tasks[0].id, action).ended))
  ).map(({ code }) => code)
  expect(codes.toSorted()).toEqual([0, 2])
  expect((await space.rest(there.run)).data.action).toBe(actions[codes.indexOf(0)])
})

test('an answer reaches a run that another process is driving', async () => {
  const space = new TestWorkspace({
    flow: 'nodes: [{id: person, type: human_task}, {id: ask, type: agent, instructions: go}]',
  })
  const reply = Promise.withResolvers<string>()
  await space.model(() => reply.promise)
  const { ended } = space.spawn('run', 'flow')
  const { tasks, runs } = space.service
  await expect.poll(() => tasks.count()).toBe(1)
  const [{ id, run }] = tasks.summaries()
  await tasks.answer(id, { action: 'approve', data: {} }, false)
  await expect.poll(() => statuses(runs.receipt(run))).toEqual({ person: 'done', ask: 'running' })
  reply.resolve('reply')
  expect((await ended).code).toBe(0)
})

test('past its deadline a task takes no answer, and its error link is taken', async () => {
  const clock = stopClock()
  const space = new TestWorkspace({
    flow: `nodes: [{id: person, type: human_task, timeout: 2d}, {id: late, type: inclusive}]
edges: [{from: person, to: late, error: true}]`,
  })
  const [early, late] = [await space.run('flow'), await space.run('flow')]
  clock.pass(2 * 86_400_000 - 1)
  // Accepted in time, though the process quits before it can go on.
  await space.service.tasks.answer(early.tasks[0].id, { action: 'approve', data: {} }, false)
  space.quit()
  clock.pass(1)
  await expect(space.answer(late.tasks[0], 'approve')).rejects.toThrow(/deadline/)
  expect((await space.rest(late.run)).output).toMatch(/Nobody answered before the time-out of 2 d/)
  expect(statuses(await space.rest(early.run))).toEqual({ person: 'done', late: 'skipped' })
})

test('a window can fold a run with a long answer and a large input, and gets neither whole', async () => {
  const space = new TestWorkspace({ flow: PERSON })
  const { run, tasks } = await space.run('flow', { input: 'i'.repeat(500_000) })
  expect(space.service.tasks.get(tasks[0].id).details[0].text).toHaveLength(500_000)
  await space.answer(tasks[0], 'approve', { note: 'n'.repeat(500_000) })
  const { events } = space.service.runs.follow(run, 0)
  expect(readOn(undefined, events).log.map(({ message }) => message)).toContain('Answered: approve')
  expect(JSON.stringify(events).length).toBeLessThan(20_000)
})

const amounts = {
  nodes: [
    {
      id: 'ask',
      type: 'human_task',
      title: 'Check it',
      for_each: '[10, 20, 30]',
      form: formWith([field('TextField', { variant: 'number' })], { x: '{{ item }}' }),
    },
  ],
}

test('a draft outlasts a restart, and goes with its task', async () => {
  const space = new TestWorkspace({ flow: amounts })
  const [{ id }] = (await space.run('flow')).tasks
  space.service.tasks.keepDraft(id, { x: '12.' })
  space.quit()
  expect(space.service.tasks.shown(id)).toMatchObject({ draft: { x: '12.' }, stepTitle: 'Check it' })
  await space.answer({ id }, 'ok')
  expect(space.service.tasks.shown(id)).toBeNull()
})

test('tasks that are answered together each go with their own values, and a refusal stops no other', async () => {
  const space = new TestWorkspace({ flow: amounts })
  const [{ run, tasks: open }, unchosen] = [await space.run('flow'), await space.run('flow')]
  const [{ tasks }, ids] = [space.service, open.map(({ id }) => id)]
  tasks.keepDraft(ids[0], { x: 'abc' })
  tasks.keepDraft(ids[1], { x: '25' })
  expect((await tasks.briefs(ids)).map(({ values }) => values[0].text)).toEqual(['abc', '25', '30'])
  expect(await tasks.answerEach(ids, 'ok', false)).toEqual([
    { id: ids[0], reason: 'Field: Needs a number, not the text "abc".', hasChanged: false },
  ])
  await space.answer(open[0], 'no')
  expect((await space.rest(run)).data.map(({ x }) => x)).toEqual([10, 25, 30])
  expect((await space.rest(unchosen.run)).tasks).toHaveLength(3)
})

test('"always" settles the questions that ask the same, and no other', async () => {
  const adding = (path) => ({ mode: 'default', nodes: [{ id: 'save', type: 'save_file', path, append: true }] })
  const space = new TestWorkspace({ a: adding('log.md'), b: adding('log.md'), c: adding('log.md'), d: adding('d.md') })
  const runs = []
  for (const name of 'aabcd') runs.push(await space.run(name, { input: name }))
  space.workflow('c', { ...adding('log.md'), nodes: [{ ...adding('log.md').nodes[0], input: 'changed' }] })
  const { stderr } = await space.command('answer', runs[0].tasks[0].id, 'always')
  expect(stderr).toContain(`Run ${runs[2].run} asked the same, and is now done.`)
  expect(runs.map(({ run }) => space.service.runs.row(run).status)).toEqual([
    'done',
    'done',
    'done',
    'waiting',
    'waiting',
  ])
  expect(space.read('log.md').match(/\w/g).sort()).toEqual(['a', 'a', 'b'])
})

test('a task shows the document that its input was read from, but not one that has changed since', async () => {
  const space = new TestWorkspace({
    flow: `nodes:
  - {id: read, type: read_file, path: bill.pdf, as: text}
  - {id: first, type: human_task}
  - {id: second, type: human_task}
edges: [{from: read, to: first}, {from: first, to: second}]`,
  })
  const sample = (name) => fs.readFileSync(`workflows/templates/invoices/files/samples/invoices/${name}.pdf`)
  space.write('bill.pdf', sample('paper'))
  const { run, tasks } = await space.run('flow')
  const [file] = filesInText(tasks[0].details.find(({ label }) => label === 'Document').text)
  expect(fs.readFileSync((await space.service.runs.files.open(file, run)).path)).toEqual(sample('paper'))
  space.write('bill.pdf', sample('courier'))
  expect((await space.answer(tasks[0], 'approve')).tasks[0].details.map(({ label }) => label)).toEqual(['Input'])
})
