import { expect, test } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'

const boss = { nodes: [{ id: 'lead', type: 'agent', agent: 'boss', instructions: 'Lead' }] }
const refund = {
  description: 'Pays a customer back.',
  inputs: [{ name: 'amount', type: 'number' }],
  nodes: [{ id: 'ok', type: 'human_task', title: 'Pay it?' }],
  result: '{{ input }} gets {{ inputs.amount }}',
}

function workspace(others = {}) {
  const space = new TestWorkspace({ boss, refund, broken: { nodes: [{ id: 'a', type: 'nope' }] }, ...others })
  space.write('.agents/agents/boss.md', '---\ntools: [workflows]\n---\nYou lead.')
  return space
}

test('a step with no agent has the tools that it names, and an agent’s file bounds them', async () => {
  const step = { id: 'lead', type: 'agent', instructions: 'Lead', tools: ['workflows'] }
  const space = new TestWorkspace({ free: { nodes: [step] }, refund })
  const model = await space.model(() => 'Led.')
  expect(await space.run('free')).toMatchObject({ status: 'done', output: 'Led.' })
  expect(model.requests[0].tools).toEqual(['workflow__refund'])

  space.write('.agents/agents/clerk.md', 'You file.')
  space.workflow('bound', { nodes: [{ ...step, agent: 'clerk' }] })
  expect(await space.run('bound')).toMatchObject({ status: 'done' })
  expect(model.requests[1].tools).toEqual([])
})

test('an agent step runs a workflow as a tool, through a pause and a restart', async () => {
  const space = workspace({ other: { nodes: [{ id: 'a', type: 'accumulate' }] } })
  const model = await space.model(({ results }) => {
    if (results.length === 2) return results.join('\n')
    return { calls: [['workflow__refund', { input: 'Ada', amount: results.length ? 12 : 'lots' }]] }
  })
  const waiting = await space.run('boss')
  expect(waiting.status).toBe('waiting')
  // Neither its own workflow nor a faulty one is offered.
  expect(model.requests[0].tools).toEqual(['workflow__other', 'workflow__refund'])
  expect(model.requests[0].body.tools[1].function).toMatchObject({
    description: expect.stringContaining('Pays a customer back.'),
    parameters: { properties: { amount: { type: 'number' } }, required: ['amount'] },
  })

  space.quit()
  space.workflow('other', { nodes: [{ id: 'b', type: 'accumulate' }] })
  const done = await space.answer(waiting.tasks[0], 'approve')
  expect(done.output).toMatch(/"amount" needs a number.*\nAda gets 12$/)
  expect(done.steps[0].calls).toMatchObject([{ workflow: 'refund', status: 'done' }])
  expect(model.requests).toHaveLength(3)
})

test('an answer is held back once the workflow that the agent called has changed', async () => {
  const space = workspace()
  await space.model(() => ({ calls: [['workflow__refund', { amount: 1 }]] }))
  const [task] = (await space.run('boss')).tasks
  space.workflow('refund', { ...refund, result: 'Twice as much' })
  const result = await space.service.tasks.answer(task.id, { action: 'approve', data: {} }, false)
  expect(result).toEqual({ outcome: 'changed', message: '/refund has changed since this run started.' })
})

test('a workflow called as a tool is bound by its caller’s effects', async () => {
  const save = { mode: 'bypass', nodes: [{ id: 'save', type: 'save_file', path: 'out.txt' }] }
  const space = workspace({ boss: { ...boss, effects: ['read'] }, save })
  await space.model(({ results }) => results[0] ?? { calls: [['workflow__save', { input: 'x' }]] })
  expect((await space.run('boss')).output).toContain('write(out.txt) is not among the "effects" of /boss')
  expect(space.read('out.txt')).toBeUndefined()
})
