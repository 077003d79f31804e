import fs from 'node:fs'
import path from 'node:path'
import { readSheet } from 'read-excel-file/node'
import { startModel } from '../../electron/testing/model.ts'
import { ROOT } from '../support/app.ts'
import { card, centreOf, drag } from '../support/canvas.ts'
import { expect, test } from '../support/desktop.ts'

// Built as someone who knows no expression would: with the mouse, and plain words.

const INVOICE = path.join(ROOT, 'workflows/templates/invoices/files/samples/invoices/shelving.pdf')
/** The model drops the point of the total, which is for the person to notice. */
const MISREAD = { supplier: 'Example Shopfitters', date: '2026-03-05', total: 124000 }

test('a PDF, Extract, a form that corrects it, and a row in a ledger', async ({ app }) => {
  test.slow()
  const model = await startModel(() => JSON.stringify(MISREAD))
  using _ = { [Symbol.dispose]: () => model.close() }
  app.writeSettings({ model: 'local/test', providers: { local: { type: 'openai-compatible', base_url: model.url } } })
  app.write('bill.pdf', fs.readFileSync(INVOICE))
  app.writeFlow('bills', 'mode: accept-edits\nnodes: []\n')
  const page = await app.open('bills')
  const dialog = page.getByRole('dialog')
  async function add(label, id) {
    await app.button('Add a step').last().click()
    await dialog.getByRole('option', { name: new RegExp(`^${label}`) }).click()
    await expect(card(page, id)).toBeVisible()
  }

  await add('Read a file', 'read')
  await app.field('File').fill('bill.pdf')

  await add('Extract', 'extract')
  for (const [name, type] of [['supplier'], ['date', 'date'], ['total', 'number']]) {
    await app.button('Add to Fields').click()
    await app.field('Name').last().fill(name)
    if (type) await app.field('Type').last().fill(type)
  }

  await add('Ask a person', 'ask')
  await app.field('Question').fill('Is this right?')
  await app.button('Start from').click()
  await page.getByRole('menuitem', { name: 'From this step’s data' }).click()
  await app.inspector.getByRole('button', { name: 'Edit', exact: true }).click()
  await dialog.getByRole('listitem', { name: 'Total' }).getByLabel('Required').check()
  await app.button('Add a field').click()
  await page.keyboard.type('Account')
  const account = dialog.getByRole('listitem', { name: 'Account' })
  await account.getByLabel('Type').selectOption('One choice')
  await account.getByLabel('Option 1', { exact: true }).fill('Stock')
  await account.getByLabel('Option 2', { exact: true }).fill('Fittings')
  await app.button('More for Account').click()
  const first = await centreOf(dialog.getByRole('listitem', { name: 'Supplier' }))
  await drag(page, await centreOf(app.button('Move Account')), first)
  await expect(dialog.locator('.form-preview .field-label')).toHaveText(['Account', 'Supplier', 'Date', 'Total'])

  await app.button('Add a field').click()
  await page.keyboard.type('Booked on')
  const booked = dialog.getByRole('listitem', { name: 'Booked on' })
  await booked.getByLabel('Type').selectOption('Date')
  await booked.getByRole('button', { name: 'Insert data' }).click()
  await page.getByRole('treeitem', { name: 'Today' }).click()
  await app.button('Done').click()

  await add('Save to a file', 'save')
  await app.field('File').fill('ledger.xlsx')
  await app.field('Add to the end of the file').click()

  await app.run()
  await expect(card(page, 'ask')).toContainText('Needs you')
  await app.button('Tasks').click()
  const task = page.getByRole('article', { name: 'Task' })
  const [picture, total] = [task.getByRole('img', { name: 'Preview of bill.pdf' }), task.getByLabel('Total')]
  await expect(total).toHaveValue('124000')
  await expect(picture).toBeVisible()
  const [left, right] = [await picture.boundingBox(), await total.boundingBox()]
  expect(left.x + left.width, 'the document is beside its form').toBeLessThan(right.x)
  await total.fill('1240.00')
  await task.getByLabel('Fittings').check()
  const today = await task.getByLabel('Booked on').inputValue()

  // What was typed outlasts a kill.
  await page.evaluate(() => window.stepwell.call('tasks.count', {}))
  await app.kill()
  await app.launch()
  await app.button('Tasks').click()
  await app.button('Approve').click()

  await expect.poll(() => app.json('runs')).toMatchObject([{ status: 'done' }])
  expect(await readSheet(path.join(app.workspace, 'ledger.xlsx'))).toEqual([
    ['supplier', 'date', 'total', 'account', 'booked_on'],
    ['Example Shopfitters', new Date('2026-03-05'), 1240, 'Fittings', new Date(today)],
  ])
  expect(model.requests[0].prompt).toContain('4 oak shelves')
})
