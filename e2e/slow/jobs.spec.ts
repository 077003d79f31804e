import fs from 'node:fs'
import path from 'node:path'
import { readSheet } from 'read-excel-file/node'
import { NEVER, startModel } from '../../electron/testing/model.ts'
import { card, clickLink } from '../support/canvas.ts'
import { expect, test } from '../support/desktop.ts'

// Whole jobs, each begun from its template in the New dialog.

async function startFrom(app, template, script) {
  const model = await startModel(script)
  const local = { type: 'openai-compatible', base_url: model.url, prices: { test: { input: 1, output: 5 } } }
  app.writeSettings({ model: 'local/test', providers: { local } })
  const page = await app.launch()
  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1280, 800))
  await page.keyboard.press('ControlOrMeta+n')
  const dialog = page.getByRole('dialog')
  await dialog.getByRole('radio', { name: template }).check()
  await dialog.getByLabel('Permission mode').selectOption('Accept edits')
  await expect(dialog).toBeInViewport({ ratio: 1 })
  await app.button('Create').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(template.toLowerCase())
  return { page, model, [Symbol.dispose]: () => model.close() }
}

function readInvoice({ prompt }) {
  const [, supplier, number, date, total] = /(Example .*)\nInvoice (\S+)\nDate: (\S+)[\s\S]*Total: (\S+)/.exec(prompt)
  return JSON.stringify({ supplier, number, date, total })
}

test('invoices: dropped PDFs fill the ledger, a large one is approved from the tray, and a corrupt one stops nothing', async ({
  app,
  desktop: { tray },
}) => {
  test.slow()
  using job = await startFrom(app, 'Invoices', readInvoice)
  const { page } = job
  const trigger = app.inspector.getByRole('switch', { name: /inbox/ })
  await expect(trigger).not.toBeChecked()
  await trigger.click()
  await expect(trigger).toBeChecked()
  await app.button('Studio › Workers').click()

  // The system draws the tray's menu, so it is taken as the app hands it over.
  await app.inMain(({ Tray }) => {
    const { setContextMenu } = Tray.prototype
    Tray.prototype.setContextMenu = function (menu) {
      globalThis.trayItems = menu.items
      setContextMenu.call(this, menu)
    }
  })
  const samples = path.join(app.workspace, 'samples/invoices')
  for (const name of fs.readdirSync(samples))
    fs.copyFileSync(path.join(samples, name), path.join(app.workspace, 'inbox', name))
  const runs = page.getByRole('region', { name: 'invoices' })
  for (const name of [/Failed corrupt/, /Done courier/, /Done paper/, /Waiting shelving/])
    await expect(runs.getByRole('button', { name })).toBeVisible({ timeout: 45_000 })
  const cell = (value) => (value instanceof Date ? value.toISOString().slice(0, 10) : value)
  const ledger = async () =>
    (await readSheet(path.join(app.workspace, 'ledger.xlsx'))).map((row) => row.map(cell).join()).sort()
  const small = ['Example Couriers,C-2207,2026-03-04,73.5', 'Example Paper Mill,P-1041,2026-03-02,128.4']
  expect(await ledger()).toEqual([...small, 'supplier,number,date,total'])

  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())
  await expect.poll(tray.hasDot).toBe(true)
  const opening = app.electron.waitForEvent('window')
  await app.inMain(() =>
    globalThis.trayItems.find(({ label }) => /^\/invoices: .*shelving.pdf · Enter 1240 from/.test(label)).click(),
  )
  const task = await opening
  await expect(task.getByRole('img', { name: 'Preview of shelving.pdf' })).toBeVisible()
  await task.getByLabel('Number').fill('S-319')
  await task.getByRole('button', { name: 'Approve' }).click()
  await expect
    .poll(ledger)
    .toEqual([...small, 'Example Shopfitters,S-319,2026-03-05,1240', 'supplier,number,date,total'])
  expect(job.model.requests).toHaveLength(3)
})

test('invoices: a link goes by a button, a new field takes its name, quick add knows other words, and Run tells of a pin', async ({
  app,
}) => {
  test.slow()
  using job = await startFrom(app, 'Invoices', readInvoice)
  const { page } = job
  const taken = app.field('Take this link')
  await app.button('Fit the workflow in view').click()
  // Hovering waits until the view has stopped moving.
  await card(page, 'ask').hover()
  await clickLink(page, 'ask', 'enter', 0.75)
  await expect(taken.locator(':checked')).toHaveText('When “Approve” is pressed')
  await taken.selectOption('Unless “Reject” is pressed')
  await expect(app.inspector).toContainText('“Reject” ends the workflow as rejected')
  await taken.selectOption('When “Reject” is pressed')
  await taken.selectOption('When a condition holds')
  await expect(app.field('When').getByLabel('Value')).toHaveValue('reject')

  await card(page, 'details').click()
  await page.keyboard.press('a')
  await page.keyboard.type('classify')
  await expect(page.getByRole('dialog').getByRole('option')).toHaveText([/^Extract/])
  await page.keyboard.press('Escape')
  await app.button('Add to Fields').click()
  await page.keyboard.type('currency')
  await expect(app.field('Name').last()).toHaveValue('currency')

  await app.run('samples/invoices/paper.pdf')
  await app.button('Pin').click({ timeout: 45_000 })
  await app.button('Run').click()
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText('the same whatever the input: Get the details')
  await dialog.getByRole('button', { name: 'Unpin' }).click()
  await expect(dialog).not.toContainText('Pinned')
})

const KILLED_AT = 400
const AT_ONCE = 4

function labelFor({ line, prompt }) {
  const missing = line.includes('missing') ? 'fault' : 'delivery'
  const label = prompt.includes('is missing.') ? missing : prompt.includes('charged') ? 'billing' : 'other'
  return JSON.stringify({ label })
}

test('tickets: a kill at row 400 pays for no row twice, two prompts are compared, and the cost limit holds', async ({
  app,
}) => {
  test.setTimeout(300_000)
  let answered = 0
  using job = await startFrom(app, 'Tickets', (request) => (answered++ < KILLED_AT ? labelFor(request) : NEVER))
  const { model } = job
  const slowly = { timeout: 90_000 }
  await app.run()
  await expect(card(job.page, 'labels')).toContainText(`${KILLED_AT}/500`, slowly)
  await expect.poll(() => model.requests.length).toBe(KILLED_AT + AT_ONCE)
  await app.kill()

  model.script = labelFor
  const page = await app.launch()
  await expect.poll(() => app.read('reports/tickets.csv'), slowly).toBeDefined()
  expect(model.requests).toHaveLength(500 + AT_ONCE)
  const [header, ...rows] = app.read('data/tickets.csv').trim().split('\n')
  expect(app.read('reports/tickets.csv').trim().split(/\r?\n/)).toEqual([
    `${header},label`,
    ...rows.map((row) => `${row},${JSON.parse(labelFor({ line: '', prompt: row })).label}`),
  ])
  await expect.poll(() => app.json('runs')).toMatchObject([{ status: 'done', usage: { input: 500 * 10 } }])

  await card(page, 'labels').click()
  const settings = app.inspector.getByRole('radio', { name: 'Settings' })
  if (await settings.isVisible()) await settings.click()
  await app.field('Instructions').fill('Label this support ticket. A missing part is a fault.')
  await app.run()
  await expect(app.runPanel.getByRole('button', { name: /Save them/ }).getByRole('img', { name: 'Done' })).toBeVisible(
    slowly,
  )
  await expect(app.runStatus).toContainText('Done')
  async function compare() {
    await app.runPanel.getByRole('button', { name: /More/ }).click()
    await page.getByRole('menuitem', { name: /Compare/ }).click()
  }
  await compare()
  const changed = rows.filter((row) => row.includes('is missing.'))
  await expect(page.getByRole('region', { name: 'Settings' })).toContainText('A missing part is a fault.')
  await expect(page.getByRole('region', { name: `Output of ${changed.length} of 500 items` })).toContainText(
    `Item ${rows.indexOf(changed.at(-1)) + 1}: A part of the`,
  )
  await page.keyboard.press('Escape')

  // The third answer takes the run past its dollar, while other calls are under way.
  answered = 0
  model.script = (request) => (answered++ < 3 ? { text: labelFor(request), input: 400_000, output: 1 } : NEVER)
  await app.run()
  await expect(app.runPanel).toContainText('past its cost limit of $1.00')
  await expect(app.runPanel.locator('.run-headline')).toContainText('$1.20+')
  await compare()
  await expect(page.getByRole('dialog')).toContainText('→ at least $1.20')
})
