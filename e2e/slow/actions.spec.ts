import { setTimeout as sleep } from 'node:timers/promises'
import { addAfter, dataLine } from '../support/building.ts'
import { expect, test } from '../support/desktop.ts'
import { catchBrowser, consentAtGitea, giteaAuth } from '../support/gitea.ts'
import { startGitea, USER } from '../support/servers.js'

const TOKEN_SECONDS = 4

test('a real Gitea: sign in, pick "create an issue", fill it from a CSV row, and run it past its token', async ({
  app,
  keychain: _,
}) => {
  test.slow()
  await using gitea = await startGitea({ tokenSeconds: TOKEN_SECONDS })
  const auth = await giteaAuth(gitea)
  await gitea.api('POST', '/user/repos', { name: 'shop' })
  const milestone = await gitea.api('POST', `/repos/${USER}/shop/milestones`, { title: 'Spring' })
  app.writeSettings({ web: { allow_private: true, allow_domains: ['127.0.0.1'] } })
  app.write('faults.csv', `fault,detail,milestone,fixed\n007,The till is slow,${milestone.id},no\nNo receipt,,,yes\n`)
  app.writeFlow('faults', { nodes: [{ id: 'read', type: 'read_file', path: 'faults.csv' }] })
  const page = await app.launch()
  const nextOpened = await catchBrowser(app)
  const field = (label) => page.getByRole('dialog').getByLabel(label, { exact: true })

  await app.button('Connections').click()
  await app.button('Add a connection').click()
  await page.getByRole('button', { name: 'An OpenAPI description' }).click()
  await field('Sign in with').selectOption('OAuth')
  const typed = {
    Name: 'gitea',
    'OpenAPI description': `${gitea.url}/swagger.v1.json`,
    'Sign-in address': auth.authorization_url,
    'Token address': auth.token_url,
    'Client id': auth.client_id,
  }
  for (const [label, text] of Object.entries(typed)) await field(label).fill(text)
  await app.button('Save and sign in').click()
  await expect(field('Address')).toHaveValue(`${gitea.url}/api/v1`)
  await app.button('Save and sign in').click()
  expect(await consentAtGitea(await nextOpened())).toContain('is signed in')
  await expect(page.getByRole('region', { name: 'gitea' })).toContainText(/4\d\d actions/)

  await app.button('Workflows').last().click()
  await app.pick('faults')
  await addAfter(app, 'read', 'create an issue')
  await expect(app.field('Action')).toContainText('POST /repos/{owner}/{repo}/issues')
  await app.inspector.getByRole('switch', { name: 'For each item of a list' }).click()
  await app.field('owner').fill(USER)
  await app.field('repo').fill('shop')
  await app.inspector.getByText('more fields').click()
  for (const [name, column] of Object.entries({
    title: 'fault',
    body: 'detail',
    milestone: 'milestone',
    closed: 'fixed',
  })) {
    await app.field(name).click()
    await dataLine(app, `Item › ${column}`).click()
  }

  const issues = () => gitea.api('GET', `/repos/${USER}/shop/issues?state=all`)
  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  expect((await issues()).sort((a, b) => a.title.localeCompare(b.title))).toMatchObject([
    { title: '007', body: 'The till is slow', milestone: { title: 'Spring' }, state: 'open' },
    { title: 'No receipt', milestone: null, state: 'closed' },
  ])

  await sleep(TOKEN_SECONDS * 1000 + 1000)
  await app.run()
  await expect.poll(issues).toHaveLength(4)
  await expect(app.runStatus).toHaveText('Done')

  const listing = { owner: USER, repo: 'shop', state: 'all', limit: 3 }
  app.writeFlow('all', {
    nodes: [
      {
        id: 'a',
        type: 'action',
        connection: 'gitea',
        operation: 'issueListIssues',
        arguments: listing,
        all_pages: true,
      },
    ],
  })
  expect((await app.json('run', 'all')).data.map(({ number }) => number).sort()).toEqual([1, 2, 3, 4])
})
