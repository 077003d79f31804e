import { expect, test } from '../support/app.ts'
import { card } from '../support/canvas.ts'

const FLOW = `nodes:
  - {id: rows, type: read_file, path: stock.json, position: {x: 0, y: 0}}
  - {id: low, type: code, position: {x: 280, y: 0}}
  - {id: call, type: function, position: {x: 280, y: 160}}
edges:
  - {from: rows, to: low}
`

test('code is completed and checked with the types of what comes before it', async ({ app }) => {
  app.writeFlow('f', FLOW)
  app.write('stock.json', [{ sku: 'A-1', stock: 3 }])
  const page = await app.open('f')
  const { keyboard } = page
  const dialog = page.getByRole('dialog')
  const offered = page.locator('.suggest-widget.visible .label-name')
  await card(page, 'low').click()
  await app.inspector.locator('.view-lines').click()
  await keyboard.type('console.log("Looking")\nreturn incoming.data[0].s')
  await expect(offered).toHaveText(['sku', 'stock'], { timeout: 60_000 })
  await keyboard.type('tock.trim')
  await expect(app.inspector.locator('.squiggly-error')).toHaveCount(1)
  await keyboard.press('Control+z')
  await expect(app.inspector.locator('.view-lines')).not.toContainText('trim')

  await app.inspector.getByRole('button', { name: 'Edit in a larger window' }).click()
  await dialog.locator('.view-lines').click()
  await keyboard.press('Control+a')
  await keyboard.type('console.log("Looking")\nreturn incoming.data[0].s')
  await expect(offered.first()).toBeVisible()
  await keyboard.press('Escape')
  await expect(offered).toHaveCount(0)
  await keyboard.type('ku + hash("md5", input).length')
  await expect(dialog.locator('.squiggly-error')).toHaveCount(0)
  await dialog.getByRole('button', { name: 'Done' }).click()

  await card(page, 'call').click()
  await app.inspector.getByRole('button', { name: 'Write your own' }).click()
  await expect(dialog.locator('.view-lines')).toContainText('countWords')
  await dialog.getByRole('button', { name: 'Save' }).click()
  await app.inspector.getByLabel('Function', { exact: true }).selectOption('countWords')
  await app.inspector.getByLabel('text', { exact: true }).fill('one two')
  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  await card(page, 'low').click()
  await app.runPanel.getByRole('tab', { name: 'Events' }).click()
  await expect(app.runPanel).toContainText('Looking')
  const { steps } = JSON.parse((await app.command('run', 'f', '--json')).stdout)
  expect(steps.map(({ output }) => output).slice(1)).toEqual(['A-132', '{"words":2}'])
})
