import fs from 'node:fs'
import path from 'node:path'
import { createCanvas } from '@napi-rs/canvas'
import { readSheet } from 'read-excel-file/node'
import { NEVER, startModel } from '../../electron/testing/model.ts'
import { type App, ROOT } from '../support/app.ts'
import { addAfter, chooseStep, startBlank } from '../support/building.ts'
import { card, centreOf, drag, paletteStep } from '../support/canvas.ts'
import { expect, test } from '../support/desktop.ts'
import { newMailbox, withAttachments } from '../support/mailbox.js'
import { takePicture } from '../support/pictures.ts'
import { PASSWORD, startDovecot } from '../support/servers.js'

// docs/guides/invoices.md, followed as it is written.

const SAMPLES = path.join(ROOT, 'workflows/templates/invoices/files/samples/invoices')
const pdf = (sample, name = sample) => [name, 'application/pdf', fs.readFileSync(path.join(SAMPLES, sample))]

function photo(name: string, ...lines: string[]) {
  const canvas = createCanvas(640, 440)
  const pen = canvas.getContext('2d')
  pen.fillStyle = '#8a6f52'
  pen.fillRect(0, 0, 640, 440)
  pen.rotate(-0.04)
  pen.fillStyle = '#f6f2e8'
  pen.fillRect(70, 50, 480, 360)
  pen.fillStyle = '#222'
  pen.font = '30px "DejaVu Sans", sans-serif'
  for (const [row, line] of lines.entries()) pen.fillText(line, 110, 130 + row * 70)
  return [name, 'image/jpeg', canvas.toBuffer('image/jpeg')]
}

/** What the model reads. It drops the point of the photo's total, which is for the person to notice. */
const READ = {
  'shelving.pdf': { supplier: 'Example Shopfitters', number: 'S-318', date: '2026-03-05', total: 1240 },
  'florist.jpg': { supplier: 'Example Florist', number: 'F-77', date: '2026-03-06', total: 4250 },
  'paper.pdf': { supplier: 'Example Paper Mill', number: 'P-1041', date: '2026-03-02', total: 128.4 },
}
const fileIn = ({ prompt }) => /\[(.+)\]/.exec(prompt)[1]

async function build(app: App, { host, port }, user: string) {
  const page = await startBlank(app)
  const dialog = page.getByRole('dialog')
  await app.button('More for this workflow').click()
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await dialog.getByLabel('Name').fill('invoices')
  await app.button('Rename').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('invoices')

  await (await paletteStep(page, 'New mail')).click()
  await app.button('New mail account').click()
  for (const [label, value] of Object.entries({
    'IMAP server': host,
    'IMAP port': port,
    User: user,
    Password: PASSWORD,
  }))
    await dialog.getByLabel(label, { exact: true }).fill(`${value}`)
  await dialog.getByRole('button', { name: 'Save' }).click()
  await app.button('Add').click()
  await expect(page.getByRole('switch', { name: /When mail comes/ }).first()).toBeChecked()

  await (await paletteStep(page, 'Group')).click()
  await expect(app.field('List').locator(':checked')).toHaveText(/› attachments$/)
  await app.field('Keep going when an item fails').click()
  await app.button('Add a step, or drag one in').click()
  await chooseStep(app, 'Only what is new')
  await app.field('Title').fill('Skip copies')

  await addAfter(app, 'new', 'Extract')
  await app.field('Title').fill('Read it')
  for (const [name, type] of [['supplier'], ['number'], ['date', 'date'], ['total', 'number']]) {
    await app.button('Add to Fields').click()
    await app.field('Name').last().fill(name)
    if (type) await app.field('Type').last().fill(type)
  }

  await addAfter(app, 'extract', 'Ask a person')
  await app.field('Title').fill('Check it')
  await app.field('Question').fill('Is this right?')
  await app.button('Start from').click()
  await page.getByRole('menuitem', { name: 'From this step’s data' }).click()
  await app.inspector.getByRole('button', { name: 'Edit', exact: true }).click()
  await app.button('Add a field').click()
  await page.keyboard.type('Account')
  const account = dialog.getByRole('listitem', { name: 'Account' })
  await account.getByLabel('Type').selectOption('One choice')
  await account.getByLabel('Option 1', { exact: true }).fill('Supplies')
  await account.getByLabel('Option 2', { exact: true }).fill('Fittings')
  await app.button('More for Account').click()
  const first = await centreOf(dialog.getByRole('listitem', { name: 'Supplier' }))
  await drag(page, await centreOf(app.button('Move Account')), first)
  await expect(dialog.locator('.form-preview .field-label').first()).toHaveText('Account')
  await app.button('Done').click()

  await addAfter(app, 'ask', 'Save to a file')
  await app.field('Title').fill('Enter it')
  await app.field('File').fill('ledger.xlsx')
  await app.field('Add to the end of the file').click()
  await app.save()
  await page.keyboard.press('ControlOrMeta+i')
  await app.button('Fit the workflow in view').click()
  await card(page, 'extract').hover()
  await takePicture(app, 'invoices-canvas')
}

async function openTask({ page }: App, file: string) {
  await page
    .getByRole('button', { name: new RegExp(`^${file}`) })
    .first()
    .click({ timeout: 60_000 })
  const task = page.getByRole('article', { name: 'Task' })
  await expect(task.getByRole('img', { name: `Preview of ${file}` })).toBeVisible()
  return task
}

test('invoices by mail land once each, through a kill, a rate limit, a copy and a damaged file', async ({
  app,
  keychain: _,
}) => {
  test.slow()
  await using dovecot = await startDovecot()
  const box = newMailbox(dovecot)
  const answered = []
  function read(request) {
    answered.push(fileIn(request))
    return JSON.stringify(READ[fileIn(request)])
  }
  let refusals = 0
  const model = await startModel((request) => {
    if (refusals++ < 2) return { status: 429, headers: { 'retry-after': '1' } }
    return fileIn(request) === 'shelving.pdf' ? NEVER : read(request)
  })
  using _model = { [Symbol.dispose]: () => model.close() }
  const local = { type: 'openai-compatible', base_url: model.url, prices: { test: { input: 1, output: 5 } } }
  app.writeSettings({ model: 'local/test', providers: { local } })
  await build(app, dovecot, box.user)

  await app.button('Tasks').click()
  const florist = photo('florist.jpg', 'Example Florist', 'Invoice F-77', '6 March 2026', 'Total 42.50')
  box.deliver('March invoices', withAttachments(pdf('shelving.pdf'), pdf('corrupt.pdf'), florist))
  let task = await openTask(app, 'florist.jpg')
  await expect(task.getByLabel('Total')).toHaveValue('4250')
  const [left, right] = [
    await task.getByRole('img').first().boundingBox(),
    await task.getByLabel('Total').boundingBox(),
  ]
  expect(left.x + left.width, 'the document is beside its form').toBeLessThan(right.x)
  await task.getByLabel('Supplies').check()
  await task.getByLabel('Total').fill('42.50')
  await takePicture(app, 'invoices-task')

  // One invoice is half corrected, and the model is at work on another.
  await expect.poll(() => model.requests.length).toBe(4)
  await app.page.evaluate(() => window.stepwell.call('tasks.count', {}))
  await app.kill()
  model.script = read
  box.deliver('Reminder', withAttachments(pdf('shelving.pdf', 'shelving (1).pdf'), pdf('paper.pdf')))
  const page = await app.launch()
  await app.button('Tasks').click()
  for (const [file, account] of [['florist.jpg'], ['paper.pdf', 'Supplies'], ['shelving.pdf', 'Fittings']]) {
    task = await openTask(app, file)
    if (account) await task.getByLabel(account).check()
    await task.getByRole('button', { name: 'Approve' }).click()
    await expect(page.getByRole('img', { name: `Preview of ${file}` })).toBeHidden()
  }

  await expect(page.getByText('1 item of /invoices failed', { exact: true })).toBeVisible()
  await app.button('Open').click()
  await expect(page.getByRole('region', { name: 'Failed items' })).toContainText(
    'corrupt.pdf is damaged, or is not a PDF',
  )
  await expect(app.button('Go on from these')).toBeVisible()
  await takePicture(app, 'invoices-failure')
  await expect
    .poll(() => app.json('runs'))
    .toMatchObject([
      { subject: 'Reminder', status: 'done', mark: 'done' },
      { subject: 'March invoices', status: 'done', failed_items: 1 },
    ])
  expect(await readSheet(path.join(app.workspace, 'ledger.xlsx'))).toEqual([
    ['supplier', 'number', 'date', 'total', 'account'],
    ['Example Florist', 'F-77', new Date('2026-03-06'), 42.5, 'Supplies'],
    ['Example Paper Mill', 'P-1041', new Date('2026-03-02'), 128.4, 'Supplies'],
    ['Example Shopfitters', 'S-318', new Date('2026-03-05'), 1240, 'Fittings'],
  ])
  expect(answered.toSorted()).toEqual(['florist.jpg', 'paper.pdf', 'shelving.pdf'])
  expect(model.requests, 'those, two refusals, and the call that the kill cut off').toHaveLength(6)
})
