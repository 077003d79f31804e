import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from './support/model.ts'

/** Notes what the system is asked to open, in place of starting an editor. */
async function watchOpened(app) {
  await app.inMain(({ shell }) => {
    globalThis.opened = []
    shell.openPath = async (file) => void globalThis.opened.push(file)
  })
  return () => app.inMain(() => globalThis.opened)
}

/** Playwright cannot reach a page again once it has crashed. */
const inWindow = (app, code) =>
  app.inMain(({ BrowserWindow }, code) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    return webContents.isCrashed() || webContents.isLoading() ? '' : webContents.executeJavaScript(code)
  }, code)

test('a damaged database is told of once, and old runs are deleted only after a yes', async ({ app }) => {
  app.write(path.join(app.home, 'stepwell.db'), 'Not a database. '.repeat(100))
  app.writeFlow('f', { nodes: [{ id: 'a', type: 'set', value: 1 }] })
  app.writeFlow('ask', { nodes: [{ id: 'a', type: 'human_task' }] })
  const page = await app.launch()
  await expect(page.getByRole('dialog')).toContainText(`moved to ${path.join(app.home, 'damaged')}`)
  await app.button('Continue').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await page.reload()

  await page.evaluate(async (workspace) => {
    for (const name of ['ask', 'ask', 'f', 'f', 'f'])
      await window.stepwell.call('runs.start', { workspace, name, input: '', inputs: {} })
  }, app.workspace)
  await app.button('Settings').click()
  const history = page.getByRole('region', { name: 'History' })
  await expect(history).toContainText(/5 runs, [\d.]+ [KM]B on disk/)
  await expect(history).toContainText('A damaged database was set aside')
  await app.inMain(() => {
    const now = Date.now
    Date.now = () => now() + 40 * 86_400_000
  })

  const keep = history.getByLabel('Keep runs that have ended')
  await keep.selectOption('For 90 days')
  await expect.poll(() => app.readSettings()).toContain('keep_days: 90')
  await keep.selectOption('For 30 days')
  await app.button('Cancel').click()
  await expect(keep).toHaveValue('90')
  await keep.selectOption('For 30 days')
  await page.getByRole('dialog', { name: 'Delete 2 runs?' }).getByRole('button', { name: 'Delete' }).click()
  await expect(history).toContainText('3 runs')
  expect((await app.json('runs')).map(({ status }) => status)).toEqual(['done', 'waiting', 'waiting'])
})

test('a crash of the window loses no run and no edit, Help opens its log, and a closed window has no renderer', async ({
  app,
  model,
}) => {
  const secret = 'plain-words-nobody-guesses'
  Object.assign(app.env, { STEPWELL_SECRET_SHOP: secret })
  app.writeSettings(model.settings)
  app.writeFlow('f', { nodes: [{ id: 'sum-up', type: 'agent', instructions: 'Sum up.' }] })
  const page = await app.open('f')
  await app.run()
  await expect.poll(() => model.requests).toHaveLength(1)
  await app.field('Description').pressSequentially('Never saved')
  await page.evaluate((secret) => console.error(`A fault with ${secret} in it`), secret)
  await page.evaluate(() => window.stepwell.call('tasks.count', {}))
  expect(app.faults.splice(0)).toHaveLength(1)

  const renderer = await app.inMain(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getOSProcessId(),
  )
  const log = path.join(app.home, 'logs/stepwell.log')
  process.kill(renderer, 'SIGKILL')
  await expect.poll(() => app.read(log)).toContain('The window ended')
  model.finishReplies()
  await expect
    .poll(() => inWindow(app, `[...document.querySelectorAll('input, textarea')].map(({ value }) => value)`))
    .toContain('Never saved')
  await expect.poll(() => app.json('runs')).toMatchObject([{ status: 'done', output: model.halves.join('') }])
  expect(model.requests).toHaveLength(1)

  const opened = await watchOpened(app)
  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())
  const kinds = () => app.inMain(({ app }) => app.getAppMetrics().map(({ type }) => type))
  await expect.poll(kinds).not.toContain('Tab')
  await app.inMain(({ Menu }) => {
    const help = Menu.getApplicationMenu().items.find(({ role }) => role === 'help')
    help.submenu.items.find(({ label }) => label === 'Open the log').click()
  })
  await expect.poll(opened).toEqual([log])
  expect(fs.readFileSync(log, 'utf8')).toContain('In the window: A fault with [secret] in it')
})
