import diagnostics from 'node:diagnostics_channel'
import { expect, onTestFinished, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'

test('a request to a model has no time limit of its own, for its first byte or between two', async () => {
  const space = new TestWorkspace({ flow: { nodes: [{ id: 'a', type: 'agent', instructions: 'Go' }] } })
  await space.model()
  const limits: unknown[] = []
  const hear = ({ request }) => limits.push([request.headersTimeout, request.bodyTimeout])
  diagnostics.subscribe('undici:request:create', hear)
  onTestFinished(() => void diagnostics.unsubscribe('undici:request:create', hear))
  await space.run('flow')
  expect(limits).toEqual([[0, 0]])
})
