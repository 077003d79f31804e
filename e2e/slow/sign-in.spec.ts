import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT } from '../support/app.ts'
import { expect, test } from '../support/desktop.ts'
import { catchBrowser, consentAtGitea, giteaAuth } from '../support/gitea.ts'
import { startGitea, USER } from '../support/servers.js'

const TOKEN_SECONDS = 4

async function connectAtTerminal(app) {
  const args = [path.join(ROOT, 'scripts/stepwell.js'), 'connect', 'gitea', '--no-browser']
  const child = spawn(process.execPath, args, { cwd: app.workspace, env: app.env })
  const ended = once(child, 'close')
  for await (const line of createInterface(child.stderr)) if (line.startsWith('http')) await consentAtGitea(line)
  return (await ended)[0]
}

test('a real Gitea: its sign-in, its rotation across processes, and a sign-in that it refuses', async ({
  app,
  keychain: _,
}) => {
  await using gitea = await startGitea({ tokenSeconds: TOKEN_SECONDS })
  const auth = await giteaAuth(gitea)
  app.writeSettings({ mode: 'bypass', web: { allow_private: true } })
  app.writeFlow('me', { mode: 'bypass', nodes: [{ id: 'get', type: 'api_call', connection: 'gitea', url: '/user' }] })
  const page = await app.launch()
  const nextOpened = await catchBrowser(app)
  await app.button('Connections').click()
  await app.button('Add a connection').click()
  await page.getByRole('button', { name: 'An API' }).click()
  await page.getByLabel('Sign in with').selectOption('OAuth')
  await page.getByText('More', { exact: true }).click()
  const typed = {
    Name: 'gitea',
    Address: `${gitea.url}/api/v1`,
    'Sign-in address': auth.authorization_url,
    'Token address': auth.token_url,
    'Client id': auth.client_id,
    'Path to test': '/user',
  }
  for (const [label, text] of Object.entries(typed)) await page.getByLabel(label, { exact: true }).fill(text)
  await app.button('Save and sign in').click()
  await consentAtGitea(await nextOpened(), false)
  await expect(page.getByRole('alert')).toContainText(/connection "gitea".*refused/)
  await app.button('Sign in').click()
  expect(await consentAtGitea(await nextOpened())).toContain('is signed in')
  await expect(app.button('Sign out')).toBeVisible()

  // Gitea refuses a refresh token that has been used, so a second renewal at once would end the sign-in.
  for (let round = 0; round < 3; round += 1) {
    await sleep(TOKEN_SECONDS * 1000)
    const [first, second] = await Promise.all([
      app.json('run', 'me'),
      app.json('run', 'me'),
      app.button('Test').click(),
    ])
    expect([first, second].map(({ data, error }) => error ?? data?.body.login)).toEqual([USER, USER])
    await expect(page.getByText('It works')).toBeVisible()
  }

  // Deleting the client revokes its tokens.
  const [{ id }] = await gitea.api('GET', '/user/applications/oauth2')
  await gitea.api('DELETE', `/user/applications/oauth2/${id}`)
  const waiting = [await app.json('run', 'me'), await app.json('run', 'me')]
  expect(await app.json('tasks')).toMatchObject([{ kind: 'sign_in' }])
  app.write('.agents/connections/gitea.yaml', { base_url: typed.Address, auth: await giteaAuth(gitea) })
  expect(await connectAtTerminal(app)).toBe(0)
  await expect
    .poll(async () => (await app.json('runs')).slice(0, waiting.length).map(({ status }) => status))
    .toEqual(['done', 'done'])

  const files = fs.readdirSync(app.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const withToken = files.filter(({ parentPath, name }) =>
    /eyJhbGciOi/.test(fs.readFileSync(path.join(parentPath, name), 'latin1')),
  )
  expect(withToken).toEqual([])
})
