import path from 'node:path'
import { readSheet } from 'read-excel-file/node'
import { expect, test } from './support/app.ts'
import { addAfter, chooseStep, dataLine, pickField, startBlank } from './support/building.ts'
import { paletteStep } from './support/canvas.ts'
import { serveSite } from './support/site.ts'

const reply = (city) => (_, response) =>
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ city }))

test('the rows of a CSV over 100 are each looked up and saved as a sheet, all by pointing', async ({ app }) => {
  test.slow()
  const site = await serveSite({ '/customers/C%201': reply('Oslo'), '/customers/C%203': reply('Lima') })
  app.writeSettings({ web: { allow_private: true, allow_domains: ['127.0.0.1'] } })
  app.write('orders.csv', 'order,customer no.,total\nA-1,C 1,150\nA-2,C 2,99.5\nA-3,C 3,1000\n')
  const page = await startBlank(app)
  const { inspector } = app

  await (await paletteStep(page, 'Read a file')).click()
  await app.field('File').click()
  await page.getByRole('option', { name: 'orders.csv' }).click()

  await addAfter(app, 'read', 'Shape a list')
  await inspector.getByRole('button', { name: 'Field: pick one' }).click()
  await pickField(app, 'Item › total')
  await app.field('Operator').selectOption({ label: 'is more than' })
  await app.field('Value').fill('100')

  await addAfter(app, 'list', 'Group')
  await app.button('Add a step, or drag one in').click()
  await chooseStep(app, 'Call an API')
  const address = app.field('Address')
  await address.fill(`${site.here}/customers/`)
  const { width, height } = await address.boundingBox()
  await dataLine(app, 'Item › customer no.').dragTo(address, { targetPosition: { x: width - 40, y: height - 10 } })
  await expect(address).toHaveAccessibleDescription(`Sample ${site.here}/customers/C%201`)

  // What the API gives is not known until it has been asked, and this step is not set up until then.
  await addAfter(app, 'api', 'Set a value')
  await inspector.getByRole('radio', { name: 'Rows' }).first().click()
  await dataLine(app, 'Run up to api to see its fields').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Run' }).click()
  await expect(app.runStatus).toHaveText('Done')
  for (const field of ['Item › order', 'api › body › city']) {
    await app.button('From data, to Value').click()
    await pickField(app, field)
  }

  await addAfter(app, 'group', 'Save to a file')
  await app.field('File').fill('large.xlsx')
  await app.field('Sheet').fill('Large orders')
  await app.run()
  await expect.poll(() => app.read('large.xlsx')).toBeDefined()
  await expect(app.runStatus).toHaveText('Done')
  site.close()
  expect(await readSheet(path.join(app.workspace, 'large.xlsx'), 'Large orders')).toEqual([
    ['order', 'city'],
    ['A-1', 'Oslo'],
    ['A-3', 'Lima'],
  ])
  expect(site.requests).toHaveLength(3)
})
