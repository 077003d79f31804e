import { createHmac } from 'node:crypto'
import { pdfOf } from '../../electron/connectors/documents/testing/pdf.ts'
import { NEVER, startModel } from '../../electron/testing/model.ts'
import { addAfter, chooseStep, dataLine } from '../support/building.ts'
import { card } from '../support/canvas.ts'
import { expect, test } from '../support/desktop.ts'
import { newNamedWorkflow, startBy } from '../support/new-workflow.ts'
import { takePicture } from '../support/pictures.ts'
import { freePort } from '../support/programs.js'

const KEY = Buffer.from('a signing key of the shop’s site')
const NUMBERS = Array.from({ length: 200 }, (_, at) => 101 + at)
/** Every tenth is a PDF, with the warranty on its second page. */
const isPdf = (number) => number % 10 === 0
const warranty = (number) => `Kettle K${number} has a warranty of ${12 + (number % 25)} months.`
const question = (number) => `How long is the warranty of the K${number}?`
const citation = (number) =>
  isPdf(number)
    ? `[manuals/k${number}.pdf, page 2](manuals/k${number}.pdf#page=2)`
    : `[manuals/k${number}.md](manuals/k${number}.md)`
const answered = (number) => `200 ${warranty(number)} ${citation(number)}`

const firstMessage = ({ body }) => body.messages.find(({ role }) => role === 'user').content

/** It knows nothing but the first passage that it is given. */
function quoteFirst(request) {
  const [, link, passage] = /<input>\n(\[.*\))\n(.*)/.exec(firstMessage(request))
  return `${passage} ${link}`
}

/** Signed as Standard Webhooks says. It gives the reply's status and text. */
async function deliver(address, id, data, key = KEY) {
  const [body, time] = [JSON.stringify(data), `${Math.floor(Date.now() / 1000)}`]
  const signature = createHmac('sha256', key).update(`${id}.${time}.${body}`).digest('base64')
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': time,
    'webhook-signature': `v1,${signature}`,
  }
  const reply = await fetch(address, { method: 'POST', body, headers }).catch(() => undefined)
  return reply ? `${reply.status} ${await reply.text()}`.trim() : 'no reply'
}

test('a signed webhook is answered from 200 documents, with citations', async ({ app, keychain: _ }) => {
  test.slow()
  const model = await startModel(quoteFirst)
  using _model = { [Symbol.dispose]: () => model.close() }
  app.writeSettings({
    model: 'local/test',
    providers: { local: { type: 'openai-compatible', base_url: model.url } },
    hooks: { port: await freePort() },
  })
  for (const number of NUMBERS) {
    if (isPdf(number)) app.write(`manuals/k${number}.pdf`, pdfOf(['Descale it monthly.', warranty(number)]))
    else app.write(`manuals/k${number}.md`, `${warranty(number)}\nDescale it monthly.\n`)
  }

  const page = await app.launch()
  const dialog = page.getByRole('dialog')
  async function insertQuestion() {
    await app.inspector.getByLabel('Find a field').fill('question')
    await dataLine(app, 'Worker › body › question').click()
    await app.inspector.getByLabel('Find a field').clear()
  }
  let address: string
  const ask = (number) => deliver(address, `ask-${number}`, { question: question(number) })
  const timesAsked = (number) =>
    model.requests.map(firstMessage).filter((text) => text.includes(question(number))).length

  await test.step('it is built', async () => {
    await newNamedWorkflow(app, 'answer')
    await app.button('Add a step').last().click()
    await chooseStep(app, 'Search documents')
    await app.field('Title').fill('Find the passages')
    await app.field('Documents').fill('manuals')

    await startBy(app, 'A webhook')
    await dialog.getByLabel('Sender').selectOption('Standard Webhooks')
    await dialog.getByLabel('Secret').fill(`whsec_${KEY.toString('base64')}`)
    await app.button('Keep it').click()
    await app.button('Open it').click()
    await app.button('Listen for one').click()
    address = await dialog.locator('.hook-address').innerText()
    await expect.poll(() => deliver(address, 'sample', { question: question(101) })).toMatch(/^503/)
    await expect(dialog).toContainText('One came')
    await takePicture(app, 'answer-webhook-worker')
    await app.button('Add').click()

    await card(page, 'search').click()
    await app.field('Question').click()
    await insertQuestion()
    await addAfter(app, 'search', 'Agent')
    await app.field('Title').fill('Answer from them')
    await app.field('Instructions').fill('Answer from the passages alone, and copy the link of each that you use: ')
    await insertQuestion()
    await app.field('Tools').click()
    await page.getByRole('menuitem', { name: 'No tools' }).click()
    await addAfter(app, 'agent', 'Reply')
    await app.field('Title').fill('Send the answer')
    await app.save()
  })

  await test.step('an answer cites its page, which a click opens', async () => {
    expect(await ask(230)).toBe(answered(230))
    expect(model.requests).toMatchObject([{ tools: [] }])
    await expect(app.runStatus).toHaveText('Done')
    await app.button('Fit the workflow in view').click()
    await card(page, 'agent').click()
    await app.inspector.getByRole('radio', { name: 'Settings' }).click()
    await takePicture(app, 'answer-webhook-canvas')
    await app.inspector.getByRole('radio', { name: 'This run' }).click()
    await app.inspector
      .getByRole('button', { name: /k230.pdf, page 2/ })
      .first()
      .click()
    await expect(dialog.getByRole('img')).toBeVisible()
    await page.keyboard.press('Escape')
  })

  await test.step('a rate limit holds the answers up, and loses none', async () => {
    let refusals = 3
    model.script = (request) =>
      refusals-- > 0 ? { status: 429, headers: { 'retry-after': '1' } } : quoteFirst(request)
    const numbers = [111, 160, 277, 300]
    expect(await Promise.all(numbers.map(ask))).toEqual(numbers.map(answered))
    expect(model.requests).toHaveLength(1 + 3 + numbers.length)
  })

  await test.step('a citation that the model made up never reaches the caller', async () => {
    model.script = (request) =>
      request.body.messages.length > 2
        ? quoteFirst(request)
        : 'For life. [manuals/k250.pdf, page 9](manuals/k250.pdf#page=9)'
    expect([await ask(250), timesAsked(250)]).toEqual([answered(250), 2])
    model.script = quoteFirst
  })

  await test.step('a damaged document, a wrong signature and a missing question are each reported', async () => {
    app.write('manuals/k301.pdf', pdfOf([warranty(301)]).subarray(0, 60))
    expect(await ask(122)).toBe(answered(122))
    await app.button('Runs').click()
    await page
      .getByRole('row')
      .filter({ hasText: question(122) })
      .click()
    await expect(page.getByRole('main')).toContainText('Not searched: manuals/k301.pdf is damaged')
    await takePicture(app, 'answer-webhook-run')

    expect(await deliver(address, 'forged', { question: question(120) }, Buffer.from('another key'))).toMatch(/^401/)
    expect(await deliver(address, 'empty', { subject: 'Hello' })).toBe('500')
    await app.button('All runs').click()
    await expect(page.getByRole('row').filter({ hasText: 'has no "question"' })).toHaveCount(1)
    const [{ deliveries }] = await app.json('worker', 'list')
    expect(deliveries.filter(({ outcome }) => outcome.includes('signature does not match'))).toHaveLength(1)
  })

  await test.step('after a kill the run goes on, and the sender’s next try gets its answer', async () => {
    model.script = () => NEVER
    const cutOff = ask(140)
    await expect.poll(() => timesAsked(140)).toBe(1)
    await app.kill()
    expect(await cutOff).toBe('no reply')
    model.script = quoteFirst
    await app.launch()
    await expect.poll(() => ask(140), { timeout: 30_000 }).toBe(answered(140))
    expect([await ask(140), await ask(230)]).toEqual([answered(140), answered(230)])
    // The call that the kill cut off is made again, and a repeated delivery makes none.
    expect([140, 230, 120].map(timesAsked)).toEqual([2, 1, 0])
    const outcomes = async () => (await app.json('runs')).map(({ subject, status }) => `${subject} ${status}`).sort()
    const done = [111, 122, 140, 160, 230, 250, 277, 300].map((number) => `${question(number)} done`)
    await expect.poll(outcomes, { timeout: 30_000 }).toEqual(['Hello failed', ...done])
  })
})
