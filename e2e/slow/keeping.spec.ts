import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from '../support/model.ts'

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
