import fs from 'node:fs'
import path from 'node:path'
import { TEMPLATES } from '#shared/studio.ts'
import { expect, test } from '../testing/app.ts'

test('a template is found by what it does, needs no name, and lists what is left until that is done', async ({
  app,
}) => {
  const page = await app.launch()
  const search = app.dialog.getByLabel('Search the templates')
  await page.keyboard.press('Control+n')
  await expect(app.dialog.locator('.gallery-picture > svg[viewBox^="0 0 240"]')).toHaveCount(TEMPLATES.length)
  await expect(app.dialog.getByLabel('Permission mode')).toHaveValue('auto')
  await search.fill('nothing of the kind zzz')
  await app.button('Create').click()
  await expect(app.dialog).toContainText('Choose what to start from.')
  await search.fill('ledger.xlsx')
  await expect(app.dialog.getByRole('radio', { name: /Invoices/ })).toBeChecked()
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('invoices')

  const list = page.getByRole('region', { name: 'Left to set up' })
  const needs = list.locator('li .grow')
  await expect(needs).toHaveText(['A model', 'The folder inbox', 'The worker invoices'])
  await app.button('Make it').click()
  await expect(needs).toHaveText(['A model', 'The worker invoices'])
  expect(fs.existsSync(path.join(app.folder, 'inbox'))).toBe(true)
  await app.button('Switch it on').click()
  await expect(needs).toHaveText(['A model'])
  await app.button('More for this workflow').click()
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await app.dialog.getByLabel('Name', { exact: true }).fill('bills')
  await app.button('Rename').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('bills')
  await app.button('Choose one').click()
  await expect(page.getByRole('heading', { name: 'Models' }).first()).toBeVisible()
  await app.button('Studio').click()
  await expect(needs).toHaveText(['A model'])
  app.settings({ model: 'local/test' })
  app.focus()
  await expect(list).toBeHidden()

  for (const name of ['untitled', 'untitled-2']) {
    await page.keyboard.press('Control+n')
    await app.button('Create').click()
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(name)
  }
})
