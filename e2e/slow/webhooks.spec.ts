import { spawn } from 'node:child_process'
import { once } from 'node:events'
import net from 'node:net'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { _electron } from '@playwright/test'
import { expect, ROOT, test } from '../support/app.ts'
import { axeFindings } from '../support/axe.ts'
import { startGitea, USER } from '../support/servers.js'

const SECRET = 'hook-3c1d7e55'

/** `serve` with the worker `job` on. */
async function serve(app, front: string) {
  app.write('.agents/workers/job/WORKER.md', `---\nworkflow: f\n${front}\n---\n`)
  await app.json('worker', 'on', 'job')
  const args = [path.join(ROOT, 'scripts/stepwell.js'), 'serve', '--hooks-port', '0']
  const child = spawn(process.execPath, args, { cwd: app.workspace, env: { ...app.env, STEPWELL_SECRET_HOOK: SECRET } })
  for await (const line of createInterface(child.stderr)) {
    const [, address] = /job is at (\S+)/.exec(line) ?? []
    if (address) return { address, [Symbol.asyncDispose]: () => child.kill() && once(child, 'exit') }
  }
  throw new Error('serve ended.')
}

async function inspect(page, name: string, within = 'body') {
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    await page.screenshot({ path: test.info().outputPath(`${name}-${colorScheme}.png`) })
    expect.soft(await axeFindings(page, within)).toEqual([])
  }
}

test('a real Gitea’s signed webhook starts one run, and one with another secret none', async ({ app }) => {
  const value = '{{ trigger.headers["x-github-event"] }}: {{ incoming.data.issue.title }}'
  app.writeFlow('f', { nodes: [{ id: 'say', type: 'set', value }] })
  await using gitea = await startGitea()
  await using hooks = await serve(app, 'webhook: {verify: github, secret: "{secrets:hook}"}')
  await gitea.api('POST', '/user/repos', { name: 'shop' })
  for (const secret of [SECRET, 'another-secret']) {
    const config = { url: hooks.address, content_type: 'json', secret }
    await gitea.api('POST', `/repos/${USER}/shop/hooks`, { type: 'gitea', active: true, events: ['issues'], config })
  }
  await gitea.api('POST', `/repos/${USER}/shop/issues`, { title: 'Zoë’s order is late' })

  const outcomes = async () => (await app.json('worker', 'list'))[0].deliveries.map(({ outcome }) => outcome).sort()
  await expect
    .poll(outcomes, { timeout: 30_000 })
    .toEqual(['It started a run.', expect.stringContaining('signature does not match')])
  expect(await app.json('runs')).toMatchObject([{ status: 'done', output: 'issues: Zoë’s order is late' }])
})

test('a form is sent with a file from a browser the size of a phone, and a reload starts nothing', async ({ app }) => {
  app.writeFlow('f', {
    description: 'Claim what you paid for work. The answer comes at once.',
    inputs: [
      { name: 'who', label: 'Your name' },
      { name: 'amount', type: 'number', unit: 'EUR' },
      { name: 'team', options: ['Sales', 'Operations'], default: 'Sales' },
      { name: 'receipt', type: 'file', description: 'A photo will do.' },
      { name: 'note', optional: true },
      { name: 'urgent', type: 'boolean', default: false },
    ],
    nodes: [{ id: 'answer', type: 'reply', body: 'Thank you, {{ inputs.who }}. We have {{ inputs.receipt.name }}.' }],
  })
  await using hooks = await serve(app, 'form: {secret: "{secrets:hook}"}')
  // The app's own windows reach no address, so a bare Electron is the browser.
  const window = 'new BrowserWindow({ width: 390, height: 900 }).loadURL(process.argv.at(-1))'
  app.write('browser.cjs', `const { app, BrowserWindow } = require('electron'); app.on('ready', () => ${window})`)
  const profile = `--user-data-dir=${path.join(app.workspace, 'profile')}`
  await using browser = await _electron.launch({
    executablePath: process.env.STEPWELL_ELECTRON,
    args: [path.join(app.workspace, 'browser.cjs'), profile, `${hooks.address}?token=${SECRET}`],
  })
  const page = await browser.firstWindow()
  await page.getByLabel('Your name').fill('<b>Zoë</b>')
  for (const amount of ['ten', '10']) {
    await inspect(page, amount)
    await page.getByLabel('Amount').fill(amount)
    await page
      .getByLabel('Receipt')
      .setInputFiles({ name: 'taxi.txt', mimeType: 'text/plain', buffer: Buffer.from('10') })
    await page.getByRole('button', { name: 'Send' }).click()
    await expect(page.getByRole('main')).toContainText(amount === 'ten' ? 'This needs a number' : 'Sent')
  }
  await page.reload()
  await expect(page.getByRole('main')).toContainText('Thank you, <b>Zoë</b>. We have taxi.txt.')
  await inspect(page, 'reply')
  expect(await app.json('runs')).toHaveLength(1)
})

test('the dialogs of a webhook and a form, and their settings', async ({ app }) => {
  const { port } = await new Promise<net.AddressInfo>((resolve) => {
    const server = net.createServer().listen(0, '127.0.0.1', () => {
      const address = server.address()
      server.close(() => resolve(address))
    })
  })
  app.writeSettings({ hooks: { enabled: true, port, public_url: 'https://hooks.example.com' } })
  app.writeFlow('triage', { nodes: [{ id: 'answer', type: 'reply', body: 'Thanks' }] })
  const page = await app.open('triage')
  async function add(kind) {
    await app.button('Add a worker…').last().click()
    await page
      .getByRole('menuitem', { name: kind })
      .or(page.getByRole('option', { name: kind }))
      .click()
  }
  await add('A webhook')
  await page.getByLabel('Sender').selectOption('github')
  await app.button('Make one').click()
  await app.button('Hold it until I quit').click()
  await app.button('Listen for one').click()
  await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}/hooks/triage-webhook`)).status).toBe(401)
  await expect(page.getByRole('dialog')).toContainText('X-Hub-Signature-256')
  await inspect(page, 'webhook', '[role=dialog]')
  await app.button('Add').click()
  await add('A form')
  await inspect(page, 'dialog', '[role=dialog]')
  await page.keyboard.press('Escape')
  await app.button('Settings').click()
  await page.getByLabel('Public address').scrollIntoViewIfNeeded()
  await inspect(page, 'settings', '[aria-label="Webhooks and forms"]')
})
