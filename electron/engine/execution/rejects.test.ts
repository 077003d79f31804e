import { expect, test } from 'vitest'
import { likenessOf } from '#shared/debug/pins.ts'
import { stopClock } from '../../testing/clock.ts'
import { restore } from '../../testing/fixtures.ts'
import { inLine } from '../../testing/flows.ts'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'

const ask = { id: 'ask', type: 'human_task' }
const save = { id: 'save', type: 'save_file', path: 'out.txt' }
const way = { id: 'way', type: 'exclusive' }
const set = (value) => ({ id: 'say', type: 'set', value })
const call = (rest = {}) => ({ id: 'call', type: 'workflow', workflow: 'child', ...rest })
/** With keys for the last link. */
const ending = (flow, keys) => ({ ...flow, edges: flow.edges.with(-1, { ...flow.edges.at(-1), ...keys }) })
const REJECTED = { when: 'output.data.action == "reject"' }

async function rejected(f, child = undefined) {
  const space = new TestWorkspace({ f, ...(child && { child }) })
  await space.model(() => 'yes')
  let receipt = await space.run('f', { input: 'The draft' })
  while (receipt.tasks[0]) receipt = await space.answer(receipt.tasks[0], 'reject', { note: 'Too long.' })
  return { space, receipt, outcome: [receipt.status, space.read('out.txt') !== undefined] }
}

test('a Reject ends the run with its note, and so it does in the run’s test and when it is pinned', async () => {
  const { space, receipt } = await rejected(inLine(ask, save))
  expect([receipt.status, receipt.error]).toEqual(['rejected', 'The answer to "ask" was to reject. Too long.'])
  expect(statuses(receipt)).toEqual({ ask: 'done', save: 'pending' })
  const { debugging, runs } = space.service
  expect((await debugging.saveTest(receipt.run)).problems).toEqual([])

  const again = await space.rest((await debugging.prepare({ run: receipt.run, origin: 'command' })).start())
  expect((await space.answer(again.tasks[0], 'approve')).status).toBe('done')

  debugging.pin(receipt.run, 'ask', likenessOf('ask', runs.read(receipt.run).run.root.graph.workflow))
  const tried = await debugging.tryOut({ workspace: space.folder, name: 'f', input: '', inputs: {} })
  expect((await space.rest(tried)).status).toBe('rejected')
})

test.each([
  ['nothing follows', inLine(ask)],
  ['only the note is read', inLine(ask, set('{{ steps.ask.data.note }}'), save)],
  ['a link tests something else', ending(inLine(ask, save), { when: 'output.data.note != ""' })],
  ['the whole answer is only handed on', inLine(ask, set('{{ incoming.data }}'), way, save)],
  ['another task’s action is read', ending(inLine(ask, { ...ask, id: 'second' }, save), REJECTED)],
])('it ends the run where %s', async (_, flow) => {
  expect((await rejected(flow)).outcome).toEqual(['rejected', false])
})

test.each([
  ['a link tests it', ending(inLine(ask, save), REJECTED)],
  ['a link tests the text', ending(inLine(ask, save), { when: 'output.text.contains("reject")' })],
  ['a model is asked about the answer', ending(inLine(ask, save), { if: 'It was turned down' })],
  ['a link holds whatever it is', ending(inLine(ask, save), { when: 'true' })],
  ['a gateway tests it', ending(inLine(ask, way, save), REJECTED)],
  ['a copy of it is tested', ending(inLine(ask, set('{{ incoming.data }}'), save), REJECTED)],
  ['the next step reads it', inLine(ask, set('{{ incoming.data.action }}'), save)],
  ['a later step reads it', inLine(ask, set('x'), { ...save, skip_if: 'steps.ask.data.action == "approve"' })],
  ['the result reads it', { ...inLine(ask, save), result: '{{ steps.ask.data.action }}' }],
  ['the task is repeated', inLine({ ...ask, for_each: '[1, 2]', input: '{{ item }}' }, save)],
])('the run goes on where %s', async (_, flow) => {
  expect((await rejected(flow)).outcome).toEqual(['done', true])
})

test('a called workflow’s answer is its caller’s to read, but is no leave to go on inside it', async () => {
  const outcome = async (f, child) => (await rejected(f, child)).outcome
  const each = call({ for_each: '[1, 2]', input: '{{ item }}' })
  expect(await outcome(ending(inLine(call(), save), REJECTED), inLine(ask))).toEqual(['done', true])
  expect(await outcome(inLine(each, save), inLine(ask))).toEqual(['done', true])
  expect(await outcome(inLine(call(), save), inLine(ask))).toEqual(['failed', false])
  expect(await outcome(inLine({ ...each, keep_going: true }), inLine(ask, save))).toEqual(['done', false])
})

test('a run that an earlier version left waiting at such a form ends at a Reject too', async () => {
  const clock = stopClock()
  const space = new TestWorkspace()
  const { now, runs } = restore(7, space)
  clock.pass(now - Date.now())
  const [waiting] = Object.entries(runs).find(
    ([, { stood }]) => stood.workflow === 'form' && stood.status === 'waiting',
  )
  const receipt = await space.answer(space.service.runs.receipt(waiting).tasks[0], 'reject')
  expect([receipt.status, receipt.steps.at(-1).status]).toEqual(['rejected', 'pending'])
})
