import { expect, test } from '../../testing/app.ts'

test('a member’s settings open at their top, and its data begins with the steps of its own group', async ({ app }) => {
  const step = (id, parent = undefined) => ({ id, type: 'set', value: id, parent })
  app.workflow('f', {
    nodes: [step('list'), { id: 'each', type: 'group' }, ...['one', 'two', 'three'].map((id) => step(id, 'each'))],
    edges: [
      { from: 'list', to: 'each' },
      { from: 'one', to: 'two' },
      { from: 'two', to: 'three' },
    ],
  })
  await app.open('f')
  const body = () => app.inspector.locator('.inspector-body').element()
  await app.card('list').click()
  await expect(app.field('Id')).toHaveValue('list')
  body().scrollTop = 300
  await app.card('three').click()
  await expect(app.inspector.getByRole('treeitem', { name: /^(list|one|two)$/ })).toHaveText(['two', 'one', 'list'])
  expect(body().scrollTop).toBe(0)
})
