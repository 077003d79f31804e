import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from './support/model.ts'

const KEY = 'key-that-stays-out-of-files'
const draft = { nodes: [{ id: 'draft', type: 'agent', instructions: 'Write.' }] }

function everythingStored(app) {
  const files = fs.readdirSync(app.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return files.map(({ parentPath, name }) => fs.readFileSync(path.join(parentPath, name), 'latin1')).join('\n')
}

async function saveKey(app) {
  await app.button('Settings').click()
  // The system's menu is out of Playwright's reach, so its Paste is chosen as it opens.
  await app.inMain(({ BrowserWindow, clipboard, Menu }, key) => {
    clipboard.writeText(key)
    const [window] = BrowserWindow.getAllWindows()
    Menu.prototype.popup = function () {
      this.items.find(({ role }) => role === 'paste').click(undefined, window, window.webContents)
    }
  }, KEY)
  const field = app.page.getByLabel('Key for local', { exact: true })
  await field.click({ button: 'right' })
  await expect(field).toHaveValue(KEY)
  await app.button('Save the key for local').click()
}

test('a key goes to the system keychain, where the commands find it too, and leaves with its server', async ({
  app,
  model,
  keychain: _,
}) => {
  app.writeSettings(model.settings)
  app.writeFlow('f', draft)
  model.finishReplies()
  const page = await app.launch()
  await saveKey(app)
  await expect(page.getByText('The key is in the system keychain')).toBeVisible()
  expect((await app.command('run', 'f')).code).toBe(0)
  expect(everythingStored(app)).not.toContain(KEY)

  await app.button('Remove local').click()
  await app.button('Remove').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(app.readSettings()).not.toContain('local')
  app.writeSettings(model.settings)
  await app.command('run', 'f')
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`, undefined])
})

test('with no keychain it says so, and holds the key until quit', async ({ app, model }) => {
  test.skip(process.platform !== 'linux', 'Other systems always have a keychain.')
  app.writeSettings(model.settings)
  app.writeFlow('f', draft)
  model.finishReplies()
  const page = await app.open('f')
  await saveKey(app)
  await expect(page.getByText('No system keychain took the key')).toBeVisible()
  await app.button('Hold it until I quit').click()
  await expect(page.getByText('The key is held until you quit')).toBeVisible()
  await app.button('Studio').click()
  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  await app.quit()

  await app.command('run', 'f')
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`, undefined])
  expect(everythingStored(app)).not.toContain(KEY)
})

test('the workspace’s mode and the rules are set without losing a comment, and limit its workflows', async ({
  app,
}) => {
  app.writeSettings('# Mine\npermissions:\n  allow: [read] # harmless\n')
  app.writeFlow('f', { mode: 'bypass', nodes: [{ id: 'save', type: 'save_file', path: 'keys/a.md' }] })
  const page = await app.open('f')
  await app.button('Settings').click()
  await page.getByRole('radio', { name: /^Ask Asks/ }).click()
  await page.getByLabel('Deny', { exact: true }).fill('wirte(keys/**)')
  await page.keyboard.press('Enter')
  await expect(page.getByLabel('Deny', { exact: true })).toHaveAccessibleDescription(/needs a rule/)
  await page.getByLabel('Deny', { exact: true }).fill('write(keys/**)')
  await page.keyboard.press('Enter')
  await expect(app.button('Remove write(keys/**)')).toBeVisible()
  expect(app.readSettings()).toContain('# Mine\npermissions:\n  allow: [read] # harmless\n')

  await app.button('Studio').click()
  await expect(app.inspector).toContainText('The workflow asks for bypass, but this workspace is limited to ask.')
  await app.run()
  await expect(app.runPanel.getByRole('alert')).toContainText('The rule write(keys/**) denies it.')
  await expect(app.runPanel).toContainText(/Mode: ask.*The workflow asks for bypass/)
})

test('settings that do not parse are shown at their line', async ({ app }) => {
  app.writeSettings('mode: ask\npermissions:\n  denny: [write]\n')
  const page = await app.launch()
  await app.button('Failed The settings have a problem').click()
  await expect(page.getByRole('alert')).toContainText(/line 3.*Did you mean "deny"/)
  app.writeSettings('mode: ask\n')
  await expect(page.getByRole('heading', { name: 'Models' })).toBeVisible()
})

test('the theme and starting at login are settings', async ({ app }) => {
  test.skip(process.platform !== 'linux', 'It would change the user’s own login items.')
  const page = await app.launch()
  await app.button('Settings').click()
  await page.getByRole('radio', { name: 'Dark' }).click()
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(24, 24, 28)')

  const entry = path.join(app.env.XDG_CONFIG_HOME, 'autostart/stepwell.desktop')
  await page.getByRole('switch', { name: 'Start at login' }).click()
  await expect.poll(() => app.read(entry)).toMatch(/^Exec=".*electron" .* "--in-tray"$/m)
  await expect(page.getByRole('switch', { name: 'Start at login' })).toBeChecked()
  await page.getByRole('switch', { name: 'Start at login' }).click()
  await expect.poll(() => app.read(entry)).toBeUndefined()
})

test('the page has no Node, shows markup as text, and can name no folder that was not opened', async ({ app }) => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>'
  app.writeFlow('f', { nodes: [{ id: 'a', type: 'set', title: markup, value: markup }] })
  const page = await app.open('f')
  await app.run()
  await app.runPanel.getByRole('tab', { name: 'Output' }).click()
  await expect(app.runPanel.getByRole('tabpanel')).toContainText(markup)
  await expect(page.locator('img, b')).toHaveCount(0)

  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined'])
  const ask = (channel, input) =>
    page.evaluate((asked) => window.stepwell.call(asked.channel, asked.input), { channel, input })
  const redirect = { path: ['providers', 'anthropic', 'base_url'], value: 'http://127.0.0.1:9' }
  expect(await ask('settings.set', redirect)).toEqual({ error: expect.stringContaining('only in settings.yaml') })
  expect(await ask('workspaces.files', { workspace: app.root })).toEqual({
    error: expect.stringContaining('has not been opened'),
  })
  expect(await ask('workflows.read', { workspace: app.workspace, name: '../../../f' })).toEqual({
    error: expect.stringContaining('no workflow'),
  })
})
