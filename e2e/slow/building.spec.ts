import { once } from 'node:events'
import PostalMime from 'postal-mime'
import { SMTPServer } from 'smtp-server'
import { expect, test } from '../support/app.ts'
import { addAfter, dataLine, startBlank } from '../support/building.ts'
import { paletteStep } from '../support/canvas.ts'
import { serveSite } from '../support/site.ts'

const entry = (title, id) =>
  `<item><guid>${id}</guid><title>${title}</title><link>https://news.example/${id}</link></item>`

test('a schedule mails each new entry of a feed, built by pointing', async ({ app }) => {
  test.setTimeout(300_000)
  const titles = ['Tea is up', 'Tins are low']
  const site = await serveSite({
    '/feed': (_, response) =>
      response
        .writeHead(200, { 'content-type': 'application/rss+xml' })
        .end(`<rss version="2.0"><channel><title>News</title>${titles.map(entry).join('')}</channel></rss>`),
  })
  const mails = []
  const smtp = new SMTPServer({
    disableReverseLookup: true,
    disabledCommands: ['AUTH', 'STARTTLS'],
    async onData(stream, _session, answer) {
      const { subject, text } = await PostalMime.parse(Buffer.concat(await stream.toArray()))
      mails.push(`${subject} | ${text.trim()}`)
      answer()
    },
  })
  await once(smtp.listen(0, '127.0.0.1'), 'listening')
  app.writeSettings({
    web: { allow_private: true, allow_domains: ['127.0.0.1'] },
    email: { work: { host: '127.0.0.1', port: smtp.server.address().port, from: 'me@shop.test' } },
  })
  const page = await startBlank(app)

  await (await paletteStep(page, 'Call an API')).click()
  await app.field('Address').fill(`${site.here}/feed`)
  await addAfter(app, 'api', 'Parse')
  await app.field('Read as').selectOption('feed')
  await addAfter(app, 'parse', 'Only what is new')
  await app.field('Known by').selectOption({ label: 'Item › id' })

  await addAfter(app, 'new', 'Send mail')
  await app.inspector.getByRole('switch', { name: 'For each item of a list' }).click()
  await app.field('To').fill('ann@shop.test')
  await app.field('Subject').fill('New: ')
  await dataLine(app, 'Item › title').click()
  await app.field('Text').fill('Read it at ')
  await dataLine(app, 'Item › link').click()

  await app.button('Fit the workflow in view').click()
  await page.getByRole('button', { name: /By hand/ }).click()
  await page.getByRole('option', { name: 'A schedule' }).click()
  await page.getByRole('dialog').getByLabel('When', { exact: true }).fill('every minute')
  await app.button('Add').click()

  const patience = { timeout: 80_000 }
  const first = [
    'New: Tea is up | Read it at https://news.example/0',
    'New: Tins are low | Read it at https://news.example/1',
  ]
  await expect.poll(() => mails.toSorted(), patience).toEqual(first)
  titles.push('Wrap is back')
  await expect.poll(() => mails.length, patience).toBeGreaterThan(2)
  await expect.poll(() => app.json('runs')).toMatchObject([{ status: 'done' }, { status: 'done' }])
  expect(mails.toSorted()).toEqual([...first, 'New: Wrap is back | Read it at https://news.example/2'])
  site.close()
  smtp.close()
})
