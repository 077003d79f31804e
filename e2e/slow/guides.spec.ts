import fs from 'node:fs'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { readSheet } from 'read-excel-file/node'
import { startModel } from '../../electron/testing/model.ts'
import type { App } from '../support/app.ts'
import { addAfter, chooseStep, dataLine } from '../support/building.ts'
import { card, frame } from '../support/canvas.ts'
import { expect, test } from '../support/desktop.ts'
import { takePicture } from '../support/pictures.ts'
import { serveSite } from '../support/site.ts'

// The guides to the four main uses, followed as they are written, and the README's picture.

test.slow()

async function useModel(app: App, script) {
  const model = await startModel(script)
  const local = { type: 'openai-compatible', base_url: model.url, prices: { test: { input: 1, output: 5 } } }
  app.writeSettings({ model: 'local/test', providers: { local } })
  return { requests: model.requests, [Symbol.dispose]: () => model.close() }
}

async function create(app: App, template: string) {
  const page = await app.launch()
  // A page shows a picture about 900 px wide, so a larger window could not be read there.
  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1120, 720))
  await app.button('New workflow').first().click()
  await page.getByRole('radio', { name: template }).check()
  await page.getByLabel('Permission mode').selectOption('Accept edits')
  await app.button('Create').click()
  await expect(page.getByRole('region', { name: 'Canvas' })).toBeVisible()
  return page
}

const fit = (app: App) => app.button('Fit the workflow in view').click()

async function switchOn(app: App) {
  await fit(app)
  const worker = app.page.getByRole('region', { name: 'Canvas' }).getByRole('switch')
  await worker.click()
  await expect(worker).toBeChecked()
}

function readInvoice({ prompt }) {
  const [, supplier, number, date, total] = /(Example .*)\nInvoice (\S+)\nDate: (\S+)[\s\S]*Total: (\S+)/.exec(prompt)
  return JSON.stringify({ supplier, number, date, total })
}

test('documents: an invoice is corrected, a folder is watched, and each lands once in the ledger', async ({ app }) => {
  using model = await useModel(app, readInvoice)
  const page = await create(app, 'Invoices')
  const numbers = async () => (await readSheet(path.join(app.workspace, 'ledger.xlsx'))).map((row) => row[1])
  await app.button('Close this list').click()

  await app.run('samples/invoices/paper.pdf')
  await expect(app.runStatus).toHaveText('Done')
  await page.getByRole('tab', { name: 'Changes' }).click()
  await expect(app.runPanel).toContainText('ledger.xlsx')
  await card(page, 'new').hover()
  await page.mouse.wheel(400, 0)
  await card(page, 'details').click()
  await expect(app.inspector).toContainText('P-1041')
  await takePicture(app, 'documents-run')

  await app.run('samples/invoices/shelving.pdf')
  await expect(card(page, 'ask')).toContainText('Needs you')
  await app.button('Tasks').click()
  const task = page.getByRole('article', { name: 'Task' })
  await expect(task.getByRole('img', { name: 'Preview of shelving.pdf' })).toBeVisible()
  await takePicture(app, 'documents-task')
  await task.getByLabel('Number').fill('S-319')
  await task.getByRole('button', { name: 'Approve' }).click()
  await expect.poll(numbers).toEqual(['number', 'P-1041', 'S-319'])

  await app.button('Studio').click()
  await switchOn(app)
  for (const name of ['paper.pdf', 'courier.pdf'])
    fs.copyFileSync(path.join(app.workspace, 'samples/invoices', name), path.join(app.workspace, 'inbox', name))
  await expect.poll(() => app.json('runs'), { timeout: 60_000 }).toMatchObject(Array(4).fill({ status: 'done' }))
  expect(await numbers()).toEqual(['number', 'P-1041', 'S-319', 'C-2207'])
  expect(model.requests).toHaveLength(3)
})

const BLURBS = {
  Sencha: 'A fresh green tea from Japan, with a grassy sweetness.',
  Assam: 'A strong black tea that stands up to milk.',
  Rooibos: 'A mellow red tea with no caffeine, for late evenings.',
}

test('list: a text is written for each row, first for one and then for all', async ({ app }) => {
  using model = await useModel(app, ({ prompt }) => BLURBS[/Sencha|Assam|Rooibos/.exec(prompt)[0]])
  app.write('teas.csv', 'name,taste\nSencha,grassy\nAssam,malty\nRooibos,mellow\n')
  const page = await create(app, 'Blank')
  await app.button('Add a step').last().click()
  await chooseStep(app, 'Read a file')
  await app.field('File').fill('teas.csv')
  await addAfter(app, 'read', 'Agent')
  await app.field('Instructions').fill('Describe this tea in one line.')
  await card(page, 'agent').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Repeat for each…' }).click()
  await addAfter(app, 'agent', 'Save to a file')
  await app.field('File').fill('texts/')
  await dataLine(app, 'Item › name').click()
  await page.keyboard.type('.md')
  await expect(card(page, 'save')).toContainText('texts/‹name›.md')
  await fit(app)
  await takePicture(app, 'list-group')

  await frame(page, 'each').getByRole('button', { name: 'Try with one item' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Run' }).click()
  await expect(app.runStatus).toHaveText('Done')
  expect(fs.readdirSync(path.join(app.workspace, 'texts'))).toEqual(['Sencha.md'])

  await app.run()
  await expect(frame(page, 'each')).toContainText('3 items')
  await expect(app.runStatus).toHaveText('Done')
  for (const [name, blurb] of Object.entries(BLURBS)) expect(app.read(`texts/${name}.md`)).toBe(blurb)
  expect(model.requests).toHaveLength(4)
  await fit(app)
  await frame(page, 'each').getByRole('button', { name: 'Next item' }).click()
  await card(page, 'agent').click()
  await app.inspector.getByRole('radio', { name: 'This run' }).click()
  await expect(app.inspector).toContainText(BLURBS.Assam)
  await expect(app.runPanel.locator('.run-buttons')).toBeInViewport({ ratio: 1 })
  await takePicture(app, 'list-run')
})

test('ask: an answer cites its page, and is saved once it is approved', async ({ app }) => {
  using _ = await useModel(app, ({ prompt }) => {
    const [citation] = /\[\S*lease.pdf, page 3\]\(.*?\)/.exec(prompt)
    return `Either side may end the lease with three months’ notice ${citation}.`
  })
  const page = await create(app, 'Ask my documents')
  const question = 'How much notice ends the lease?'
  await app.run(question)
  await expect(app.runStatus).toHaveText('Done')
  await page.getByRole('tab', { name: 'Output' }).click()
  const citation = page.getByRole('list', { name: 'Citations' }).getByRole('button', { name: 'lease.pdf, page 3' })
  await expect(citation).toBeVisible()
  await takePicture(app, 'ask-answer')
  await citation.click()
  await expect(page.getByRole('dialog')).toContainText('Page 3 of 3')
  await page.keyboard.press('Escape')

  await addAfter(app, 'answer', 'Ask a person')
  await app.field('Question').fill('Save this answer?')
  await addAfter(app, 'ask', 'Save to a file')
  await app.field('File').fill('answer.docx')
  await app.run(question)
  await app.button('Answer').click()
  await expect(app.button('Approve')).toBeVisible()
  expect(app.read('answer.docx')).toBeUndefined()
  await takePicture(app, 'ask-approve')
  await app.button('Approve').click()
  await expect(app.runStatus).toHaveText('Done')
  app.writeFlow('check', { nodes: [{ id: 'read', type: 'read_file', path: 'answer.docx' }] })
  expect((await app.json('run', 'check')).output).toContain('three months’ notice')
})

test('watch: what is new in a feed is posted to Slack once, and a worker takes over', async ({ app, keychain: _ }) => {
  const feed = '<rss version="2.0"><channel><item><guid>7</guid><title>New tins</title></item></channel></rss>'
  const posts = []
  const site = await serveSite({
    '/feed': (_, reply) => reply.writeHead(200, { 'content-type': 'text/xml' }).end(feed),
    '/chat.postMessage': async (request, reply) => {
      posts.push(Object.fromEntries(new URLSearchParams(await text(request))))
      reply.end('{"ok": true, "channel": "C1", "ts": "1.000100"}')
    },
  })
  using __ = { [Symbol.dispose]: site.close }
  app.writeSettings({ web: { allow_private: true } })
  const page = await create(app, 'Watch a feed or a page')
  await app.button('Close this list').click()
  const dialog = page.getByRole('dialog')
  async function run(address = '') {
    await app.button('Run').click()
    await dialog.getByLabel('Address to watch').fill(address)
    await dialog.getByRole('button', { name: 'Run' }).click()
  }

  await run()
  await expect(app.runStatus).toHaveText('Done')
  const news = app.read('news.md')
  expect(news).toContain('Prices rise in April')
  await run()
  await expect(app.runPanel).toContainText('Nothing new')
  expect(app.read('news.md')).toBe(news)

  await addAfter(app, 'save', 'slack post')
  await dialog.getByLabel('Token', { exact: true }).fill('xoxb-1')
  await takePicture(app, 'watch-connect')
  await dialog.getByText('More', { exact: true }).click()
  await dialog.getByLabel('Address', { exact: true }).fill(site.here)
  await dialog.getByRole('button', { name: 'Save', exact: true }).click()
  await app.field('channel').fill('#news')
  await app.field('text').click()
  await dataLine(app, 'Write the news › Text').click()
  await run(`${site.here}/feed`)
  for (const asked of ['Fetch it', 'Post a message']) {
    await expect(page.locator('.card').filter({ hasText: asked })).toContainText('Needs you')
    await app.button('Answer').click()
    await app.button('Approve').click()
  }
  await expect(app.runStatus).toHaveText('Done')
  expect(posts).toMatchObject([{ channel: '#news', text: expect.stringContaining('- New tins') }])

  await fit(app)
  await page.getByRole('region', { name: 'Canvas' }).getByText('A schedule').click()
  await dialog.getByLabel('Address to watch').fill(`${site.here}/feed`)
  await dialog.getByRole('button', { name: 'Allow web(127.0.0.1)' }).click()
  await dialog
    .getByRole('heading')
    .first()
    .evaluate((title) => title.scrollIntoView({ block: 'center' }))
  await takePicture(app, 'watch-worker')
  await dialog.getByRole('button', { name: 'Save', exact: true }).click()
  await switchOn(app)
  expect(await app.json('worker', 'list')).toMatchObject([{ enabled: true, next: expect.any(String) }])
  const worker = app.read('.agents/workers/watch-a-feed/WORKER.md')
  for (const part of [`${site.here}/feed`, 'web(127.0.0.1)']) expect(worker).toContain(part)
})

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
  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1024, 680))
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
  const name = page.getByRole('heading', { level: 1 })
  expect(await name.evaluate((it) => it.scrollWidth - it.clientWidth), 'the name is cut short').toBe(0)
  await takePicture(app, 'window', 2)
})
