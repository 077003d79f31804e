import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { listWorkflows } from '../electron/service/workflows/workflows.ts'
import { TestWorkspace } from '../electron/testing/workspace.ts'
import { ensureStarter } from '../electron/workspace/starter.ts'

// Each workflow, with the folder that it writes to and what the first file there holds.
const RESULTS = [
  ['draft-a-brief', 'briefs', 'A short brief'],
  ['packing-slips', 'slips', 'Order A-101: 2 × Sencha'],
  ['refund', 'refunds', 'Refund 140 EUR on order A-102.'],
  ['welcome', 'reports', '5 orders, 2 of them over 100.'],
]

test('every starter workflow is run below, and has no problem', async () => {
  new TestWorkspace()
  expect(await listWorkflows(ensureStarter())).toMatchObject(RESULTS.map(([workflow]) => ({ workflow, problems: [] })))
})

test.each(RESULTS)('%s runs to its end', async (name, folder, text) => {
  const space = new TestWorkspace()
  const workspace = ensureStarter()
  if (name === 'draft-a-brief') await space.model(() => text)
  let receipt = await space.run(name, { workspace })
  if (name === 'refund') receipt = await space.answer(receipt.tasks[0], 'approve')
  expect(receipt.status).toBe('done')
  const [file] = fs.readdirSync(path.join(workspace, folder))
  expect(fs.readFileSync(path.join(workspace, folder, file), 'utf8')).toContain(text)
})

test('a refund that is refused ends as rejected, with the note', async () => {
  const space = new TestWorkspace()
  const { tasks } = await space.run('refund', { workspace: ensureStarter() })
  expect(await space.answer(tasks[0], 'reject', { note: 'Late' })).toMatchObject({
    status: 'rejected',
    error: 'Refused. Late',
  })
})
