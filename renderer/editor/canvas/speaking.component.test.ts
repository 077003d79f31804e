import { expect, test } from '../../testing/app.ts'

test('a link says its condition in words, and after a run how much passed, however large', async ({ app }) => {
  const rows = Array.from({ length: 1200 }, (_, index) => `A-${index},${index}`)
  app.write('stock.csv', `sku,stock\n${rows.join('\n')}\n`)
  app.write('notes/a.md', 'A')
  app.write('notes/b.md', 'B')
  app.workflow('f', {
    nodes: [
      { id: 'read', type: 'read_file', path: 'stock.csv' },
      { id: 'low', type: 'list', where: 'item.stock < 5' },
      { id: 'one', type: 'set', value: { stock: 3 } },
      { id: 'files', type: 'list_files', path: 'notes/*' },
      { id: 'end', type: 'set', value: 'On {{ run.date }}' },
    ],
    edges: [
      { from: 'read', to: 'low' },
      { from: 'low', to: 'one' },
      { from: 'one', to: 'files', when: 'output.data.stock < 5' },
      { from: 'files', to: 'end' },
    ],
  })
  const page = await app.open('f')
  await expect(app.card('end')).toContainText('On ‹Today›')
  await expect(page.locator('.pill')).toHaveText('stock < 5')
  await app.pressRun()
  await expect(app.runStatus).toHaveText('Done')
  for (const [link, words] of Object.entries({ 'read→low': '1,200 rows', 'low→one': '5 rows', 'files→end': '2 files' }))
    await expect(page.locator(`.passed[data-id="${link}"]`)).toHaveText(words)
  await expect(page.locator('.passed')).toHaveCount(3)
})
