import { expect, test } from '../testing/app.ts'

const FLOW = {
  mode: 'accept-edits',
  nodes: [
    { id: 'save', type: 'save_file', path: 'a.md' },
    { id: 'copy', type: 'save_file', path: 'b.md' },
  ],
  edges: [{ from: 'save', to: 'copy' }],
}

test('a receipt opens on what changed, and its undo says what it leaves', async ({ app }) => {
  const { page } = app
  app.workflow('f', FLOW)
  app.write('a.md', 'Old')
  await app.open('f')
  await app.run('f', { input: 'Order 7' })
  app.write('b.md', 'Mine')
  await page.getByRole('navigation').getByRole('button', { name: 'Runs' }).click()
  await page.getByText('Order 7').first().click()
  await expect(page.getByRole('heading', { name: 'Order 7' })).toBeVisible()
  await expect(page.getByRole('region', { name: 'What it changed' })).toContainText('a.mdReplaced− Old+ Order 7')
  await expect(app.runPanel).not.toContainText('Tokens in')

  await page.getByRole('button', { name: 'Undo this run' }).click()
  await expect(app.dialog).toContainText('b.md has been changed since')
  await app.dialog.getByRole('button', { name: 'Undo the rest' }).click()
  await expect(app.runPanel).toContainText('Partly undone')
  expect([app.read('a.md'), app.read('b.md')]).toEqual(['Old', 'Mine'])
})

test('a trial from the editor shows what it would have saved', async ({ app }) => {
  app.workflow('f', FLOW)
  await app.open('f')
  await app.page.getByRole('button', { name: 'Trial run' }).click()
  await app.dialog.getByLabel('Input').fill('Tea')
  await app.dialog.getByRole('button', { name: 'Start the trial' }).click()
  await expect(app.page.getByRole('region', { name: 'What it would have changed' })).toContainText('Saving b.md')
  await expect(app.card('save')).toContainText('Held back')
  expect(app.read('a.md')).toBeUndefined()
})
