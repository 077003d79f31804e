import { spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { createInterface } from 'node:readline'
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

async function inspect(page, name: string) {
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme })
    await page.screenshot({ path: test.info().outputPath(`form-${name}-${colorScheme}.png`) })
    expect.soft(await axeFindings(page)).toEqual([])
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
  await app.launch()
  const opened = app.electron.waitForEvent('window')
  await app.inMain(({ BrowserWindow }, link) => {
    globalThis.phone = new BrowserWindow({ width: 390, height: 900, webPreferences: { partition: 'phone' } })
    return globalThis.phone.loadURL(link)
  }, `${hooks.address}?token=${SECRET}`)
  const page = await opened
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
