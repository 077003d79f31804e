import { parse } from 'yaml'
import { expect, test } from './support/app.ts'
import {
  card,
  centreOf,
  clickLink,
  drag,
  dragFromPalette,
  dragLink,
  frame,
  link,
  onCanvas,
  paletteStep,
} from './support/canvas.ts'
import { serveSite } from './support/site.ts'

const STOCK = { sencha: 2, assam: 40, oolong: 4 }

test('read a CSV, for each row call an API and branch, and save a CSV: built with the mouse', async ({ app }) => {
  const reply = (stock) => (_, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ stock }))
  const shop = await serveSite(
    Object.fromEntries(Object.entries(STOCK).map(([sku, stock]) => [`/${sku}`, reply(stock)])),
  )
  app.writeSettings({ web: { allow_private: true, allow_domains: ['127.0.0.1'] } })
  app.write('teas.csv', `sku\n${Object.keys(STOCK).join('\n')}\n`)
  app.writeFlow('f', 'mode: accept-edits\nnodes: []\n')
  const page = await app.open('f')
  const fit = () => app.button('Fit the workflow in view').click()
  const saved = async () => {
    await app.save()
    return parse(app.readFlow('f'))
  }

  await dragFromPalette(page, 'Read a file', 130, 200)
  await app.field('File').fill('teas.csv')
  await dragFromPalette(page, 'Call an API', 450, 200)
  await app.field('Address').fill(`${shop.here}/{{ item.sku }}`)
  await dragLink(page, 'read', 'api')
  await card(page, 'api').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Repeat for each…' }).click()
  await expect(link(page, 'read', 'each')).toBeAttached()

  // A step from the list is dropped into the frame, on the right half of the member that it is to follow.
  const api = await centreOf(card(page, 'api'))
  await drag(page, await centreOf(await paletteStep(page, 'Set a value')), { x: api.x + 80, y: api.y })
  await app.inspector.getByRole('radio', { name: 'JSON' }).click()
  await app.field('Value').fill('{"sku": "{{ item.sku }}", "left": "{{ incoming.data.body.stock }}"}')
  await fit()
  await dragLink(page, 'api', 'value')
  await clickLink(page, 'api', 'value')
  await app.field('Take this link').selectOption('When a condition holds')
  await app.field('When: edit as').getByRole('radio', { name: 'Expression' }).click()
  await app.field('When').fill('output.data.body.stock < 5')

  // A link cannot leave from the middle, and from the last member it is the group's.
  await dragFromPalette(page, 'Save to a file', 560, 600)
  await app.field('File').fill('low.csv')
  const dropOnSave = async (from) =>
    drag(page, await centreOf(card(page, from).locator('.source')), await centreOf(card(page, 'save')))
  await dropOnSave('api')
  await expect(page.getByRole('log')).toContainText('No link can leave a group from “api”')
  await app.button('Dismiss').click()
  await dropOnSave('value')
  await expect(link(page, 'each', 'save')).toBeAttached()

  // Dragged in, it follows the last member, and dragged out it follows the group again.
  await drag(page, await centreOf(card(page, 'save')), await centreOf(card(page, 'value')))
  await expect(link(page, 'value', 'save')).toBeAttached()
  await fit()
  await drag(page, await centreOf(card(page, 'save')), await onCanvas(page, 560, 600))
  await expect(link(page, 'each', 'save')).toBeAttached()

  // The frame takes its members along, and only its own position changes.
  const before = await saved()
  const heading = await centreOf(frame(page, 'each').locator('.card-title'))
  await drag(page, heading, { x: heading.x + 30, y: heading.y - 100 })
  const after = await saved()
  const moved = after.nodes.filter(({ position }, at) => position.y !== before.nodes[at].position.y)
  expect(moved.map(({ id }) => id)).toEqual(['each'])

  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.read('low.csv').split(/\r?\n/)).toEqual(['sku,left', 'sencha,2', 'oolong,4', ''])
  await expect(frame(page, 'each')).toContainText('3 items · 1 left out')
  await fit()
  await expect(card(page, 'value')).toHaveAttribute('data-status', 'done')
  await frame(page, 'each').getByRole('button', { name: 'Next item' }).click()
  await expect(card(page, 'value')).toHaveAttribute('data-status', 'skipped')
  await card(page, 'api').click()
  await app.inspector.getByRole('radio', { name: 'This run' }).click()
  await expect(app.inspector).toContainText(/Item 2 › api.*40/s)
  shop.close()
})
