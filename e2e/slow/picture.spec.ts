import fs from 'node:fs'
import path from 'node:path'
import { expect, ROOT, test } from '../support/app.ts'
import { card } from '../support/canvas.ts'

/** A README shows it about 900 px wide, so a larger window could not be read there. */
const SIZE = { width: 1024, height: 680 }
const TEAS = ['Sencha', 'Assam', 'Rooibos', 'Oolong', 'Jasmine', 'Earl Grey', 'Matcha', 'Chai']
const RESTOCK = `mode: accept-edits
nodes:
  - id: read
    type: read_file
    title: Read the stock
    path: stock.csv
    fields: [{name: stock, type: number}]
    position: {x: 0, y: 0}
  - {id: each, type: group, title: For each row, for_each: incoming.data, position: {x: -240, y: 160}}
  - {id: order, type: set, parent: each, title: Write the order, value: "20 tins of {{ item.name }}", position: {x: 24, y: 72}}
  - {id: save, type: save_file, parent: each, title: File the order, path: "orders/{{ item.sku }}.txt", position: {x: 384, y: 72}}
edges:
  - {from: read, to: each}
  - {from: order, to: save, when: item.stock < 5}
`

test('a scheduled workflow after its run, with chips and their data, which is the README’s picture', async ({
  app,
}) => {
  const rows = Array.from(
    { length: 40 },
    (_, index) => `A-${index + 1},${TEAS[index % TEAS.length]},${3 + (index % 9)}`,
  )
  app.write('stock.csv', `sku,name,stock\n${rows.join('\n')}\n`)
  app.writeFlow('restock', RESTOCK)
  app.write('.agents/workers/mornings/WORKER.md', '---\nworkflow: restock\nschedule: every weekday at 8:30\n---\n')
  await app.command('worker', 'on', 'mornings')
  const page = await app.launch()
  const screen = await page.context().newCDPSession(page)
  await screen.send('Emulation.setDeviceMetricsOverride', { ...SIZE, deviceScaleFactor: 2, mobile: false })
  await app.pick('restock')
  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  await page.keyboard.press('ControlOrMeta+j')
  await app.button('Fit the workflow in view').click()
  await card(page, 'save').click()
  await app.inspector.getByRole('radio', { name: 'Settings' }).click()
  await expect(page.locator('.passed')).toHaveText('40 rows')
  await expect(page.locator('.pill')).toHaveText('stock < 5')
  await expect(card(page, 'save')).toContainText('orders/‹sku›.txt')
  await expect(app.inspector).toContainText('Sencha')
  await expect(app.inspector).toContainText('orders/A-1.txt')
  await page.mouse.move(0, 0)
  if (!process.env.UPDATE_PICTURE) return
  const { data } = await screen.send('Page.captureScreenshot')
  fs.writeFileSync(path.join(ROOT, 'docs/window.png'), data, 'base64')
})
