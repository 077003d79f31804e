import { expect, test } from 'vitest'
import { receiptTable } from '#shared/run/receipt-text.ts'
import { TestWorkspace } from '../testing/workspace.ts'

test('spend is summed by day and workflow, and an unknown price hides none of the known ones', async () => {
  const step = { id: 'a', type: 'agent', instructions: 'Go' }
  const space = new TestWorkspace({
    priced: { nodes: [step] },
    unpriced: { nodes: [{ ...step, model: 'local/other' }] },
    partly: { nodes: [step, { ...step, id: 'b', model: 'local/other' }] },
    free: { nodes: [{ id: 'a', type: 'set', value: 1 }] },
  })
  await space.model()
  for (const name of ['priced', 'priced', 'unpriced', 'free']) await space.run(name)
  const receipt = await space.run('partly')
  expect(receipt.usage).toMatchObject({ cost_usd: null, cost_at_least_usd: 0.015 })
  expect(receiptTable(receipt).map((row) => row.at(-1))).toEqual(['Cost', '$0.015', 'unknown', 'at least $0.015'])
  const day = new Date().toLocaleDateString('sv')
  expect(space.service.spend(space.folder, 0)).toEqual([
    { day, workflow: 'partly', dollars: 0.015, unpriced: 1 },
    { day, workflow: 'priced', dollars: 0.03, unpriced: 0 },
    { day, workflow: 'unpriced', dollars: 0, unpriced: 1 },
  ])
  expect(space.service.spend(space.folder, Date.now() + 2 * 86_400_000)).toEqual([])
})
