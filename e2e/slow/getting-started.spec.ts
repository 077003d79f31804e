import path from 'node:path'
import { card, centreOf, drag, dragFromPalette, onCanvas } from '../support/canvas.ts'
import { expect, test } from '../support/model.ts'

test('the workflow of Getting started is built as that page says', async ({ app, model }) => {
  app.writeSettings(model.settings)
  model.finishReplies()
  const page = await app.launch({ folder: null })
  async function addAfter(id, label, x, y) {
    await drag(page, await centreOf(card(page, id).locator('.source')), await onCanvas(page, x, y))
    await page.getByRole('dialog').getByRole('option').filter({ hasText: label }).first().click()
  }
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('welcome')
  await app.button('Studio').click()
  await app.button('New workflow').click()
  await page.getByLabel('Permission mode').selectOption('Accept edits')
  await app.button('Create').click()

  await dragFromPalette(page, 'Read a file', 130, 60)
  await app.field('File').fill('notes/this-week.md')
  await addAfter('read', 'Agent', 330, 160)
  await app.field('Instructions').fill('Write a brief for {{ input }}.')
  await addAfter('agent', 'Ask a person', 60, 300)
  await addAfter('ask', 'Save to a file', 380, 420)
  await app.field('File').fill('briefs/week.md')

  await app.run('the team')
  await app.button('Answer').click()
  await app.button('Approve').click()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.read(path.join(app.home, 'Starter/briefs/week.md'))).toBe('Tea sales are up, and tins are low.')
})
