import type { App } from '../support/app.ts'
import { addAfter, dataLine } from '../support/building.ts'
import { paletteStep } from '../support/canvas.ts'
import { expect, test } from '../support/desktop.ts'
import { startGate } from '../support/gate.ts'
import { newNamedWorkflow } from '../support/new-workflow.ts'
import { takePicture } from '../support/pictures.ts'
import { addQuietSchedule, runNow } from '../support/scheduled.ts'
import { startGitea, USER } from '../support/servers.js'
import { serveSite } from '../support/site.ts'

// docs/guides/watch-page.md, followed as it is written.

const terms = (price) => `Delivery costs ${price} euros, and takes two working days.`
/** Its advert and its footer differ at every visit. */
const pageWith = (price, visit) => `<!doctype html><html><head><title>Delivery terms</title></head><body>
  <nav><a href="/">Home</a></nav><aside class="ad">Offer ${visit}</aside>
  <main><h1>Delivery terms</h1><p>${terms(price)}</p></main>
  <footer>Visit ${visit}</footer></body></html>`
const BLANK = '<!doctype html><html><body><div id="app"></div></body></html>'

async function build(app: App, address: string, gitea: string, token: string) {
  const page = await app.launch()
  const dialog = page.getByRole('dialog')
  await app.button('Settings').click()
  await page.getByRole('switch', { name: 'Private addresses too' }).click()
  await app.button('Studio').click()
  await newNamedWorkflow(app, 'terms')

  await (await paletteStep(page, 'Call an API')).click()
  await app.field('Title').fill('Fetch the page')
  await app.field('Address').fill(address)
  await addAfter(app, 'api', 'Parse')
  await app.field('Title').fill('Main text')
  await app.field('Read as').selectOption('An article')
  await addAfter(app, 'parse', 'watch')
  await app.field('Title').fill('Has it changed?')
  await app.field('On the first run').selectOption('Pass on none')
  await app.field('New again when it comes back').click()
  await app.button('Fit the workflow in view').click()
  await takePicture(app, 'watch-page-new')

  await addAfter(app, 'new', 'gitea create issue')
  await dialog.getByLabel('Address', { exact: true }).fill(gitea)
  await dialog.getByLabel('Token').fill(token)
  await dialog.getByRole('button', { name: 'Save' }).click()
  await app.field('owner').fill(USER)
  await app.field('repo').fill('shop')
  await app.field('title').fill('Changed: ')
  await dataLine(app, 'Main text › title').click()
  await app.field('body').click()
  await dataLine(app, 'Main text › text').click()

  await addQuietSchedule(app)
  await page.keyboard.press('ControlOrMeta+i')
  await app.button('Fit the workflow in view').click()
}

test('each change of a page opens one issue in a real Gitea, through a kill, rate limits and a broken page', async ({
  app,
  keychain: _,
}) => {
  test.slow()
  await using gitea = await startGitea()
  using gate = await startGate(gitea.url)
  await gitea.api('POST', '/user/repos', { name: 'shop' })
  const { sha1 } = await gitea.api('POST', `/users/${USER}/tokens`, { name: 'a', scopes: ['write:issue', 'read:user'] })
  let [price, refusals] = [5, 0]
  const site = await serveSite({
    '/terms': (_, response) =>
      refusals-- > 0
        ? response.writeHead(429, { 'retry-after': '1' }).end()
        : response
            .writeHead(200, { 'content-type': 'text/html' })
            .end(price ? pageWith(price, site.requests.length) : BLANK),
  })
  using _site = { [Symbol.dispose]: site.close }
  async function issues() {
    const latestFirst = await gitea.api('GET', `/repos/${USER}/shop/issues`)
    return latestFirst.sort((a, b) => a.number - b.number).map(({ title, body }) => [title, body])
  }
  const issuesFor = (...prices) => prices.map((one) => ['Changed: Delivery terms', terms(one)])

  await build(app, `${site.here}/terms`, gate.url, sha1)
  await runNow(app, 'quiet')
  await runNow(app, 'quiet')

  ;[price, refusals] = [6, 1]
  gate.refuse(2)
  await runNow(app, 'done')
  expect(await issues()).toEqual(issuesFor(6))
  await takePicture(app, 'watch-page-canvas')

  // A broken page is no change, and nor is its mending.
  price = 0
  await runNow(app, 'failed')
  await expect(app.runPanel).toContainText('The reply has no article in it.')
  price = 6
  await runNow(app, 'quiet')

  // It changes back, and the app is killed once Gitea has the issue, but before it hears so.
  price = 5
  const isHeld = gate.holdReply()
  await app.button('Run now').click()
  await isHeld
  await app.kill()
  const page = await app.launch()
  await expect(app.runStatus).toHaveText(/^Waiting/)
  await runNow(app, 'quiet')
  await app.button('Tasks').click()
  await expect(page.getByRole('article', { name: 'Task' })).toContainText(terms(5))
  const skip = page.getByRole('button', { name: /^Skip it/ })
  await expect(skip).toBeEnabled()
  await takePicture(app, 'watch-page-cut-off')
  await skip.click()
  await expect(skip).toBeHidden()
  await app.button('Studio').click()
  await runNow(app, 'quiet')

  expect(await issues()).toEqual(issuesFor(6, 5))
  expect(gate.answered).toEqual([429, 429, 201, 201])
  const statuses = async () => (await app.json('runs')).map(({ status }) => status).reverse()
  await expect.poll(statuses).toEqual(['done', 'done', 'done', 'failed', 'done', 'done', 'done', 'done'])
})
