import { NEVER, startModel } from '../../electron/testing/model.ts'
import type { App } from '../support/app.ts'
import { addAfter, dataLine } from '../support/building.ts'
import { paletteStep } from '../support/canvas.ts'
import { expect, test } from '../support/desktop.ts'
import { startGate } from '../support/gate.ts'
import { newNamedWorkflow } from '../support/new-workflow.ts'
import { takePicture } from '../support/pictures.ts'
import { addQuietSchedule, latestRun, PATIENCE, runNow } from '../support/scheduled.ts'
import { startNtfy } from '../support/servers.js'
import { serveSite } from '../support/site.ts'

// docs/guides/feed.md, followed as it is written.

const SUMMARIES = {
  'Tea is up': 'Tea costs a tenth more after a dry spring.',
  'Tins are low': 'Tins will be scarce until May.',
  'Win a teapot': 'An advert for a prize draw.',
  'Wrap is back': 'Gift wrap can be ordered again.',
  'The year in tea': 'It was a good year.',
}
const linkTo = (title) => `https://news.example/${title.toLowerCase().replaceAll(' ', '-')}`
/** As long as a real one, which is more than a message to the phone holds. */
const entry = (title) =>
  `<item><title>${title}</title><link>${linkTo(title)}</link><description>${'The trade reports more. '.repeat(40)}</description></item>`
const titleIn = ({ prompt }) => Object.keys(SUMMARIES).find((title) => prompt.includes(title))

async function build(app: App, feed: string, posts: string, phone: string) {
  const page = await app.launch()
  const dialog = page.getByRole('dialog')
  await app.button('Settings').click()
  await page.getByRole('switch', { name: 'Private addresses too' }).click()
  await app.button('Set up your phone').click()
  await dialog.getByLabel('Topic').fill('desk')
  await dialog.getByLabel('Server').fill(phone)
  await app.button('Save and test').click()
  await page.getByRole('switch', { name: 'Send details too' }).click()
  await app.button('Studio').click()
  await newNamedWorkflow(app, 'news')

  await (await paletteStep(page, 'Call an API')).click()
  await app.field('Title').fill('Fetch the feed')
  await app.field('Address').fill(feed)
  await addAfter(app, 'api', 'Parse')
  await app.field('Title').fill('Read it')
  await app.field('Read as').selectOption('A feed')
  await addAfter(app, 'parse', 'Only what is new')
  await app.field('Title').fill('What is new')
  await app.field('Known by').selectOption('Item › id')

  await addAfter(app, 'new', 'Summarize')
  await app.field('Title').fill('Sum it up')
  await app.field('Instructions').fill('One sentence.')
  await app.field('For each item of a list').click()
  await addAfter(app, 'summarize', 'Ask a person')
  await dialog.getByRole('button', { name: 'Put both in a group' }).click()
  await page.locator('.card-title', { hasText: 'ask' }).click()
  await app.field('Title').fill('Approve it')
  await app.field('Question').fill('Post this?')

  await addAfter(app, 'ask', 'ntfy')
  await dialog.getByLabel('Address', { exact: true }).fill(posts)
  await dialog.getByRole('button', { name: 'Save' }).click()
  await app.field('topic').fill('news')
  await app.field('Title').fill('Post it')
  for (const [name, line] of [
    ['message', 'Sum it up › Text'],
    ['title', 'Item › title'],
    ['click', 'Item › link'],
  ]) {
    await app.field(name).click()
    await dataLine(app, line).click()
  }
  await app.inspector.locator('.inspector-body').evaluate((body) => body.scrollTo(0, 0))
  await app.button('Fit the workflow in view').click()
  await takePicture(app, 'feed-post')
  await page.locator('.frame').getByText('For each item').click()
  await app.field('Keep going when an item fails').click()

  await addQuietSchedule(app)
  await page.keyboard.press('ControlOrMeta+i')
  await expect(app.inspector).toBeHidden()
  await app.button('Fit the workflow in view').click()
  await takePicture(app, 'feed-canvas')
}

test('new entries are approved from the phone and posted once, through a kill, rate limits and a bad entry', async ({
  app,
}) => {
  test.slow()
  await using ntfy = await startNtfy()
  using posts = await startGate(ntfy.url)
  const titles = ['Tea is up', 'Tins are low', 'Win a teapot']
  let feedRefusals = 1
  const site = await serveSite({
    '/feed': (_, response) =>
      feedRefusals-- > 0
        ? response.writeHead(429).end()
        : response
            .writeHead(200, { 'content-type': 'application/rss+xml' })
            .end(`<rss version="2.0"><channel><title>News</title>${titles.map(entry).join('')}</channel></rss>`),
  })
  const summed = []
  function sumUp(request) {
    summed.push(titleIn(request))
    return SUMMARIES[titleIn(request)]
  }
  let modelRefusals = 1
  const model = await startModel((request) => {
    if (modelRefusals-- > 0) return { status: 429, headers: { 'retry-after': '1' } }
    return titleIn(request) === 'Tins are low' ? NEVER : sumUp(request)
  })
  using _ = { [Symbol.dispose]: () => [site.close(), model.close()] }
  const local = { type: 'openai-compatible', base_url: model.url, prices: { test: { input: 1, output: 5 } } }
  app.writeSettings({ model: 'local/test', providers: { local } })

  async function messages(topic) {
    const lines = await (await fetch(`${ntfy.url}/${topic}/json?poll=1`)).text()
    return lines.split('\n').flatMap((line) => (line ? JSON.parse(line) : []))
  }
  const questions = async () => (await messages('desk')).filter(({ actions }) => actions)
  /** As the phone's app does for a button. */
  async function press(title, label) {
    const find = async () => (await questions()).find(({ message }) => message.startsWith(title))
    await expect.poll(find, PATIENCE).toMatchObject({ message: expect.stringContaining('Post this?') })
    const { url, body } = (await find()).actions.find((action) => action.label === label)
    await fetch(url, { method: 'POST', body })
  }
  const posted = async () => (await messages('news')).map(({ title, message, click }) => [title, message, click]).sort()
  const postsOf = (...wanted) => wanted.map((title) => [title, SUMMARIES[title], linkTo(title)])

  await build(app, `${site.here}/feed`, posts.url, ntfy.url)

  // It is killed with one entry posted, one with the model, and one on the phone.
  posts.refuse(2)
  await app.button('Run now').click()
  await press('Tea is up', 'Approve')
  await expect.poll(posted, PATIENCE).toEqual(postsOf('Tea is up'))
  await expect(app.page.locator('.frame')).toContainText('1/3')
  await expect.poll(questions).toHaveLength(2)
  await app.kill()
  await press('Win a teapot', 'Reject')
  model.script = sumUp
  await app.launch()
  await press('Tins are low', 'Approve')
  await press('Tea is up', 'Approve')
  await expect.poll(() => latestRun(app), PATIENCE).toMatchObject({ mark: 'done' })
  expect(await posted()).toEqual(postsOf('Tea is up', 'Tins are low'))

  // The model will not take one entry. The other is posted all the same.
  titles.unshift('The year in tea', 'Wrap is back')
  const refusal = { status: 400, message: 'The content filter refused this text.' }
  model.script = (request) => (titleIn(request) === 'The year in tea' ? refusal : sumUp(request))
  await runNow(app, 'waiting')
  await press('Wrap is back', 'Approve')
  const cause = /The year in tea.*The content filter refused this text/s
  await expect(app.runStatus).toHaveText('Done', PATIENCE)
  await expect(app.runPanel).toContainText(cause)
  await expect
    .poll(async () => (await messages('desk')).map(({ message }) => message))
    .toContainEqual(expect.stringMatching(cause))
  expect(await posted()).toEqual(postsOf('Tea is up', 'Tins are low', 'Wrap is back'))
  await app.button('Fit the workflow in view').click()
  await takePicture(app, 'feed-problem')

  model.script = sumUp
  await app.button('Go on from the failure').click()
  await expect(app.page.getByRole('dialog')).toContainText('Reuses')
  await expect(app.page.getByRole('dialog')).not.toContainText('a second time')
  await app.button('Go on').click()
  await press('The year in tea', 'Approve')
  await expect.poll(() => app.json('runs'), PATIENCE).toMatchObject(Array(3).fill({ status: 'done' }))

  await runNow(app, 'quiet')
  expect(await posted()).toEqual(postsOf('Tea is up', 'The year in tea', 'Tins are low', 'Wrap is back'))
  expect(posts.answered).toEqual([429, 429, 200, 200, 200, 200])
  expect(summed.sort()).toEqual(titles.toSorted())
  const asked = (await questions()).map(({ message }) => message).sort()
  expect(asked).toEqual(titles.toSorted().map((title) => expect.stringContaining(`Post this?\n${SUMMARIES[title]}`)))
})
