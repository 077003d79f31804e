import path from 'node:path'
import { expect, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'

test('a run of a file from elsewhere is no run of the workflow with its name', async () => {
  const text = 'nodes: [{id: a, type: set, value: "{{ run.last_success == null }}"}]'
  const space = new TestWorkspace({ refund: text })
  space.write('other/refund.flow.yaml', text)
  const other = await space.run('refund', { file: path.join(space.folder, 'other/refund.flow.yaml') })
  const own = await space.run('refund')
  expect([other.status, own.output]).toEqual(['done', 'true'])
  expect((await space.run('refund')).output).toBe('false')

  const listed = (name) => space.service.runs.summaries(space.folder, name, 10).map(({ run }) => run)
  expect(listed('refund')).toHaveLength(2)
  expect(listed(undefined)).toContain(other.run)
})
