import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from '../support/model.ts'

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
