import type { App } from '../support/app.ts'
import { addAfter, chooseStep, dataLine } from '../support/building.ts'
import { card } from '../support/canvas.ts'
import { expect, test } from '../support/desktop.ts'
import { catchBrowser, consentAtGitea, giteaAuth } from '../support/gitea.ts'
import { newNamedWorkflow, startBy } from '../support/new-workflow.ts'
import { takePicture } from '../support/pictures.ts'
import { PASSWORD, startGitea, startNtfy, startPostgres, USER } from '../support/servers.js'
import { serveSite } from '../support/site.ts'

const ISSUES = `/repos/${USER}/shop/issues`
/** Gitea gives 30 on a page. */
const COUNT = 35
/** `writes` counts the statements that were committed. While `hold` has a row, one stops short of that. */
const TABLES = `
  create table issues (id bigint primary key, title varchar(60) not null, state text, updated_at timestamptz);
  create table writes (at timestamptz); create table hold (n int);
  create function count_write() returns trigger language plpgsql as $$ begin
    insert into writes values (now());
    while exists (select from hold) loop perform pg_sleep(0.05); end loop;
    return null;
  end $$;
  create trigger counted after insert on issues execute function count_write()`

/** Gitea's list behind a rate limit, which turns the second page down `refusals` times. */
async function limitPages(gitea) {
  const limit = { refusals: 0, asked: [] }
  const site = await serveSite({
    async [`/api/v1${ISSUES}`]({ url, headers: { authorization } }, response) {
      const page = new URL(url, gitea.url).searchParams.get('page') ?? '1'
      limit.asked.push(page)
      if (page === '2' && limit.refusals-- > 0) return response.writeHead(429, { 'retry-after': '1' }).end()
      const reply = await fetch(gitea.url + url, { headers: { ...(authorization && { authorization }) } })
      const headers = { 'content-type': 'application/json', 'x-total-count': reply.headers.get('x-total-count') }
      response.writeHead(reply.status, headers).end(await reply.text())
    },
  })
  return Object.assign(limit, { url: `${site.here}/api/v1`, [Symbol.dispose]: site.close })
}

/** Puts the main process's clock on to the next 2:00, by which the sign-in's token has run out too. */
function nightFalls(app: App) {
  return app.inMain(() => {
    const { now } = Date
    const night = new Date(now())
    const ahead = night.setHours(night.getHours() < 2 ? 2 : 26, 0, 0, 0) - now()
    Date.now = () => now() + ahead
  })
}

test('a paged API behind a sign-in is synced to PostgreSQL each night, and a failure sends an alert', async ({
  app,
  keychain: _,
}) => {
  test.slow()
  await using gitea = await startGitea()
  await using postgres = await startPostgres()
  await using ntfy = await startNtfy()
  using api = await limitPages(gitea)
  const client = await giteaAuth(gitea)
  postgres.sql(TABLES)
  await gitea.api('POST', '/user/repos', { name: 'shop', private: true })
  const titles = Array.from({ length: COUNT }, (_, at) => `Order ${1001 + at} is late`)
  for (const title of titles) await gitea.api('POST', ISSUES, { title })
  app.writeSettings({ web: { allow_private: true } })

  const page = await app.launch()
  const dialog = page.getByRole('dialog')
  const nextOpened = await catchBrowser(app)
  await test.step('the sync is built', async () => {
    await newNamedWorkflow(app, 'sync')
    await app.button('Add a step').last().click()
    await chooseStep(app, 'Call an API')
    await app.field('Title').fill('Fetch the issues')
    await app.button('New connection').click()
    await dialog.getByRole('button', { name: 'An API' }).click()
    await dialog.getByLabel('Sign in with').selectOption('OAuth')
    const typed = {
      Name: 'gitea',
      Address: api.url,
      'Sign-in address': client.authorization_url,
      'Token address': client.token_url,
      'Client id': client.client_id,
    }
    for (const [label, text] of Object.entries(typed)) await dialog.getByLabel(label, { exact: true }).fill(text)
    await app.button('Save and sign in').click()
    expect(await consentAtGitea(await nextOpened())).toContain('is signed in')
    await app.field('Address').fill(ISSUES)
    await app.field('Pages').selectOption('All, by page number')

    await addAfter(app, 'api', 'postgres')
    await app.field('Title').fill('Save them')
    await app.button('New connection').click()
    await dialog.getByRole('button', { name: 'PostgreSQL' }).click()
    await dialog.getByLabel('Host').fill(`postgres://${USER}:${PASSWORD}@${postgres.host}:${postgres.port}/postgres`)
    await dialog.getByRole('button', { name: 'Save' }).click()
    await dataLine(app, 'Run up to Fetch the issues to see its fields').click()
    await dialog.getByRole('button', { name: 'Run' }).click()
    await app.runPanel.getByRole('button', { name: 'Answer' }).click()
    await app.button('Approve').click()
    await expect(app.runStatus).toHaveText('Done')
    await app.button('Save the rows to a table…').click()
    await dialog.getByLabel('Table').selectOption('issues')
    await expect(dialog).toContainText('Each row fills id, title, state and updated_at.')
    await takePicture(app, 'sync-table')
    await app.button('Write the SQL').click()

    await startBy(app, 'A schedule')
    await dialog.getByLabel('When', { exact: true }).fill('every night at 2')
    await app.button('Add').click()
    await expect(dialog).toBeHidden()
  })

  await test.step('the alert is built', async () => {
    await app.button('All workflows').click()
    await newNamedWorkflow(app, 'alert')
    await app.button('Add a step').last().click()
    await chooseStep(app, 'send a notification')
    await dialog.getByLabel('Address', { exact: true }).fill(ntfy.url)
    await dialog.getByRole('button', { name: 'Save' }).click()
    await app.field('topic').fill('shop')
    await app.field('message').click()
    await dataLine(app, 'Input text').click()
    await startBy(app, 'A failure')
    await dialog.getByLabel('When this fails').selectOption('/sync')
    await app.button('Add').click()
    await expect(dialog).toBeHidden()
    await app.button('All workflows').click()
    await app.pick('sync')
  })

  const stored = () => postgres.sql('select title from issues order by id').split('\n')
  const writes = () => Number(postgres.sql('select count(*) from writes'))
  async function alerts() {
    const lines = (await (await fetch(`${ntfy.url}/shop/json?poll=1`)).text()).split('\n')
    return lines.filter(Boolean).map((line) => JSON.parse(line).message)
  }
  async function retitle(number, title) {
    titles[number - 1] = title
    await gitea.api('PATCH', `${ISSUES}/${number}`, { title })
  }

  await test.step('a rate limit is waited out at its page', async () => {
    Object.assign(api, { refusals: 2, asked: [] })
    await nightFalls(app)
    await expect.poll(writes, { timeout: 30_000 }).toBe(1)
    expect([stored(), api.asked]).toEqual([titles, ['1', '2', '2', '2', '3']])
    await expect(card(page, 'query')).toContainText(/\d m?s/)
    await app.button('Fit the workflow in view').click()
    await card(page, 'query').click()
    await app.inspector.getByRole('radio', { name: 'Settings' }).click()
    await takePicture(app, 'sync-canvas')
  })

  await test.step('a row that does not fit writes nothing, and the alert names it', async () => {
    const before = [...titles]
    await retitle(3, 'Order 1003 has come')
    await retitle(12, 'Order 1012 is late, and its customer has now written to us about that three times')
    await nightFalls(app)
    await expect.poll(alerts, { timeout: 30_000 }).toHaveLength(1)
    expect((await alerts())[0]).toMatch(/sync.*too long.*row 24 of 35 \(id: 12, title: "Order 1012 is late, and/s)
    expect([stored(), writes()]).toEqual([before, 1])
    await app.button('Runs').click()
    await page.getByRole('row').filter({ hasText: 'too long' }).filter({ hasNotText: 'alert' }).click()
    await expect(page.getByRole('main')).toContainText('row 24 of 35')
    await expect(page.getByRole('main')).not.toContainText('May or may not')
    await takePicture(app, 'sync-failure')
  })

  await test.step('a kill in the middle of the write loses nothing, and asks nobody', async () => {
    await retitle(12, 'Order 1012 is very late')
    titles.push('Order 1036 is late')
    await gitea.api('POST', ISSUES, { title: titles.at(-1) })
    postgres.sql('insert into hold values (1)')
    api.asked = []
    await nightFalls(app)
    const held = () => postgres.sql("select count(*) from pg_stat_activity where wait_event = 'PgSleep'")
    await expect.poll(held, { timeout: 30_000 }).toBe('1')
    await app.kill()
    postgres.sql('delete from hold')
    await app.launch()
    await expect.poll(writes, { timeout: 30_000 }).toBe(2)
    const outcomes = async () => (await app.json('runs')).map(({ workflow, status }) => `${workflow} ${status}`).sort()
    await expect
      .poll(outcomes, { timeout: 30_000 })
      .toEqual(['alert done', 'sync done', 'sync done', 'sync done', 'sync failed'])
    expect([stored(), writes(), api.asked]).toEqual([titles, 2, ['1', '2', '3']])
    expect(await alerts()).toHaveLength(1)
  })
})
