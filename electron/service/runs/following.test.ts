import { expect, onTestFinished, test, vi } from 'vitest'
import { Database } from '../../store/database.ts'
import { inLine } from '../../testing/flows.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

// A command's own run is told from its driver, and any other from the journal. Both must say the same.

/** Follows a run as a command does, until it has ended. No look may be ahead of the journal. */
async function followed(space: TestWorkspace) {
  const { runs } = space.service
  const request = { name: 'flow', workspace: space.folder, origin: 'command', input: '', inputs: {} } as const
  const id = await runs.startWithPaths(request)
  const told = []
  for (let reading: ReturnType<typeof runs.skim> | undefined; ; await runs.nextLook()) {
    runs.goOn(id)
    reading = runs.skim(id, reading)
    told.push(...reading.log)
    expect(told).toEqual(runs.read(id).log)
    const [task] = runs.receipt(id).tasks
    if (task) await space.service.tasks.answer(task.id, { action: 'approve', data: {} }, false)
    if (reading.run.root.ended !== undefined) return { told, outcome: reading.run.root.outcome }
  }
}

test('a run is told once and in order, through a group, a wait and its end', async () => {
  const { nodes, edges } = inLine(
    { id: 'list', type: 'set', value: Array.from({ length: 40 }, (_, index) => index) },
    { id: 'each', type: 'group', for_each: 'incoming.data' },
    { id: 'ask', type: 'human_task' },
    { id: 'sum', type: 'set', value: '{{ size(steps.each.data) }}' },
  )
  const member = { id: 'add', parent: 'each', type: 'set', value: '{{ item + 1 }}' }
  const { told, outcome } = await followed(new TestWorkspace({ flow: { nodes: [...nodes, member], edges } }))
  expect(outcome).toMatchObject({ status: 'done', output: { data: 40 } })
  expect(told.filter(({ type }) => type === 'step.done')).toHaveLength(84)
})

test('what could not be stored is never told, and the failure is', async () => {
  const space = new TestWorkspace({
    flow: inLine({ id: 'first', type: 'set', value: 'kept' }, { id: 'ask', type: 'agent', instructions: 'go' }),
  })
  const opened = vi.spyOn(Database.prototype, 'checkVersion')
  onTestFinished(() => opened.mockRestore())
  await space.model(() => {
    // SQLite meets this limit as it does a full disk.
    opened.mock.contexts[0].get('PRAGMA max_page_count = 1')
    return 'x'.repeat(200_000)
  })
  const { told, outcome } = await followed(space)
  expect(outcome?.error).toMatch(/disk is full/)
  expect(told.filter(({ step }) => step === 'ask').map(({ type }) => type)).toEqual(['step.started'])
})
