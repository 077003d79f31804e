import { expect, test, vi } from 'vitest'
import { inLine } from '../../testing/flows.ts'
import { TriggerWorkspace } from '../triggers/testing/trigger-workspace.ts'

const DAY = 86_400_000
const THINK = { id: 'think', type: 'agent', instructions: 'Go' }
const COUNT = { id: 'count', type: 'remember', name: 'n', value: '{{ state.n == null ? 1 : state.n + 1 }}' }

/** A run of `paid` costs $0.015, and one has been made. `f` has a webhook. */
async function overBudget(f: object = inLine(COUNT)) {
  const space = new TriggerWorkspace({ f, paid: { nodes: [THINK] } })
  space.setClock('2031-03-10T12:00:00Z')
  await space.model()
  const budget = (monthly_budget) => space.settings({ workspaces: { [space.folder]: { monthly_budget } } })
  budget(0.015)
  await space.enable('webhook: true')
  await space.run('paid')
  const send = async (count) => {
    const runs = []
    for (let n = 0; n < count; n += 1)
      runs.push(await space.service.triggers.receiveWebhook(space.folder, 'job', `${n}`))
    for (const run of runs) await space.rest(run)
    return runs
  }
  const statuses = (runs) => runs.map((run) => space.service.runs.row(run).status)
  const become = (runs, wanted) => vi.waitFor(() => expect(statuses(runs)).toEqual(wanted), 20_000)
  return { space, budget, send, statuses, become }
}

test('past the budget, only runs that nobody started by hand wait, and all under one task', async () => {
  const { space, send, statuses, become } = await overBudget()
  const held = await send(4)
  expect(statuses(held)).toEqual(Array(4).fill('waiting'))
  expect([(await space.run('paid')).status, (await space.run('paid', { origin: 'api' })).status]).toEqual([
    'done',
    'waiting',
  ])
  space.quit()
  const { tasks, supervisor } = space.service
  const { overview } = space.service
  expect([tasks.count(), tasks.summaries(), tasks.inWorkspace(space.folder)]).toMatchObject([
    1,
    [{ subject: '5 runs' }],
    [{ kind: 'budget' }],
  ])
  expect(overview.budget(space.folder)).toMatchObject({ dollars: 0.03, limit: 0.015, held: 5 })

  supervisor.start()
  await space.answer(tasks.summaries()[0], 'approve')
  await become(held, Array(4).fill('done'))
  expect(tasks.count()).toBe(0)
  const counts = held.map((run) => space.service.runs.receipt(run).steps[0].settings.value)
  expect(counts, 'each reads what the one before remembered').toEqual([1, 2, 3, 4])
})

test('one can be run or stopped alone, and the task stays for the rest', async () => {
  const { space, send, statuses, become } = await overBudget()
  const held = await send(4)
  const { runs, tasks, supervisor } = space.service
  await space.answer(runs.receipt(held[2]).tasks[0], 'one')
  runs.stop(held[0])
  await space.rest(held[0])
  expect([statuses(held), tasks.summaries()]).toMatchObject([
    ['stopped', 'waiting', 'done', 'waiting'],
    [{ subject: '2 runs' }],
  ])
  supervisor.start()
  await space.answer(tasks.summaries()[0], 'reject')
  await become(held, ['stopped', 'stopped', 'done', 'stopped'])
})

test('a higher budget lets them go until that is spent too, and a new month the rest', async () => {
  const { space, budget, send, become } = await overBudget({ nodes: [THINK] })
  const held = await send(3)
  space.service.supervisor.start()
  budget(0.045)
  await become(held, ['done', 'done', 'waiting'])
  expect(space.service.overview.budget(space.folder)).toMatchObject({ dollars: 0.045, held: 1 })
  space.clock.pass(25 * DAY)
  await become(held, ['done', 'done', 'done'])
  expect(space.service.overview.budget(space.folder), 'it counts when it is spent').toMatchObject({
    dollars: 0.015,
    held: 0,
  })
})

test('a workflow that was edited meanwhile is asked about once', async () => {
  const { space, send, become } = await overBudget()
  const held = await send(3)
  space.workflow('f', inLine({ id: 'other', type: 'set', value: 1 }))
  const { tasks, supervisor } = space.service
  const answer = (asStarted) => tasks.answer(tasks.summaries()[0].id, { action: 'approve', data: {} }, asStarted)
  supervisor.start()
  expect([(await answer(false)).outcome, (await answer(true)).outcome]).toEqual(['changed', 'accepted'])
  await become(held, Array(3).fill('done'))
})

test('deleting runs gives no money back', async () => {
  const { space } = await overBudget()
  await space.run('paid')
  space.clock.pass(3 * DAY)
  space.settings({ history: { keep_days: 1 } })
  expect([await space.service.history.prune(), space.service.overview.budget(space.folder).dollars]).toEqual([1, 0.03])
})
