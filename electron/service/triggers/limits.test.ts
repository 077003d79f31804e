import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { TriggerWorkspace } from './testing/trigger-workspace.ts'

// A call costs $0.015 here.

const twenty = JSON.stringify([...Array(20).keys()])
const ASK = { nodes: [{ id: 'ask', type: 'agent', instructions: 'Go', tools: [], for_each: twenty, concurrency: 20 }] }

async function overspent() {
  const space = new TriggerWorkspace({ f: ASK })
  const model = await space.model(() => 'Yes')
  await space.enable('webhook: true\nlimits: {max_cost_usd: 0.05}')
  const receipt = await space.rest(await space.service.triggers.receiveWebhook(space.folder, 'job', ''))
  const goOn = async (run: string) =>
    space.rest((await space.service.debugging.prepare({ run, origin: 'command' })).start())
  return { space, model, receipt, goOn }
}

test('calls side by side pass a worker’s cost limit by one call', async () => {
  const { receipt, model } = await overspent()
  expect([receipt.error, model.requests.length]).toEqual([expect.stringContaining('cost limit of $0.05'), 4])
})

test('a rerun has the worker’s limits as they are now, and those of its run once the worker is gone', async () => {
  const { space, receipt, goOn } = await overspent()
  const second = await goOn(receipt.run)
  expect([second.error, second.usage.cost_usd]).toEqual([expect.stringContaining('cost limit of $0.05'), 0.06])
  space.writeTrigger('webhook: true\nlimits: {max_cost_usd: 0.02}')
  const third = await goOn(second.run)
  expect(third.error).toContain('cost limit of $0.02')
  fs.rmSync(path.join(space.folder, '.agents/workers'), { recursive: true })
  expect((await goOn(third.run)).error).toContain('cost limit of $0.02')
})
