import { expect, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'

test('spend is summed by day and workflow, and an unknown price is counted apart', async () => {
  const step = { id: 'a', type: 'agent', instructions: 'Go' }
  const space = new TestWorkspace({
    priced: { nodes: [step] },
    unpriced: { nodes: [{ ...step, model: 'local/other' }] },
    free: { nodes: [{ id: 'a', type: 'set', value: 1 }] },
  })
  await space.model()
  for (const name of ['priced', 'priced', 'unpriced', 'free']) await space.run(name)
  const day = new Date().toLocaleDateString('sv')
  expect(space.service.spend(space.folder, 0)).toEqual([
    { day, workflow: 'priced', dollars: 0.03, unpriced: 0 },
    { day, workflow: 'unpriced', dollars: 0, unpriced: 1 },
  ])
  expect(space.service.spend(space.folder, Date.now() + 1)).toEqual([])
})
