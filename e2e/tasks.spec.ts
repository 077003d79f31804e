import { execFileSync } from 'node:child_process'
import { axeFindings } from './support/axe.ts'
import { card } from './support/canvas.ts'
import { expect, test } from './support/model.ts'

const refund = (wording = 'paid', before = []) => {
  const nodes = [
    ...before,
    { id: 'ask', type: 'human_task', instructions: 'Refund order 7?' },
    { id: 'pay', type: 'set', value: `${wording}: {{ steps.ask.data.note }}` },
  ]
  return { nodes, edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id })) }
}
const closeWindows = (app) =>
  app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows().map((window) => window.close()))
const windowCount = (app) => app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)
const focusedPage = (app) =>
  app.inMain(({ BrowserWindow }) => BrowserWindow.getFocusedWindow()?.webContents.getURL() ?? '')
const chooseFromMenu = (app, id) =>
  app.inMain(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(), id)
const latestRun = async (app) => (await app.json('runs'))[0]

/** The tray's menu is drawn by the system, so it is read as the app hands it over. */
async function watchTrayMenu(app) {
  await app.inMain(({ Tray }) => {
    const { setContextMenu } = Tray.prototype
    Tray.prototype.setContextMenu = function (menu) {
      globalThis.trayMenus = new Set(globalThis.trayMenus).add(menu)
      globalThis.trayLabels = menu.items.filter(({ visible }) => visible).map(({ label }) => label)
      setContextMenu.call(this, menu)
    }
  })
  return () => app.inMain(() => globalThis.trayLabels ?? [])
}

test('with the window closed, a task reaches the tray and is answered from its notification', async ({
  app,
  model,
  desktop: { tray, notifications },
}) => {
  app.writeSettings(model.settings)
  app.writeFlow('refund', refund('paid', [{ id: 'sum-up', type: 'agent', instructions: 'Sum up.' }]))
  await app.open('refund')
  const trayMenu = await watchTrayMenu(app)
  await expect.poll(tray.hasIcon).toBe(true)

  await app.run()
  await expect.poll(trayMenu).toContain('/refund 0/3')
  await closeWindows(app)
  await expect.poll(() => windowCount(app)).toBe(0)
  expect(tray.hasDot()).toBe(false)
  model.finishReplies()

  await expect
    .poll(trayMenu)
    .toEqual(
      expect.arrayContaining([
        '1 workflow task waiting',
        '/refund: Refund order 7?',
        expect.stringMatching(/^Quit \(1 waiting/),
      ]),
    )
  await expect.poll(notifications.count).toBe(1)
  await expect.poll(tray.hasDot).toBe(true)
  const opening = app.electron.waitForEvent('window')
  notifications.clickLatest()
  const small = await opening
  await expect(small.getByRole('heading', { name: 'Refund order 7?' })).toBeVisible()
  await expect(small.getByRole('region', { name: 'Input' })).toContainText('Tea sales are up, and tins are low.')
  await expect(small.getByRole('navigation')).toHaveCount(0)
  expect(await small.evaluate(() => window.stepwell.call('workspaces.list', {}))).toHaveProperty('error')
  await small.getByLabel('Note').fill('fair enough')
  await small.getByRole('button', { name: 'Approve' }).click()

  await expect.poll(() => windowCount(app)).toBe(0)
  await expect.poll(tray.hasDot).toBe(false)
  await expect.poll(() => latestRun(app)).toMatchObject({ status: 'done', output: 'paid: fair enough' })
  expect(await app.inMain(() => globalThis.trayMenus.size), 'Electron never frees a menu').toBe(1)

  // Starting the app again brings the window back.
  const reopening = app.electron.waitForEvent('window')
  await app.command()
  await expect((await reopening).getByRole('navigation')).toBeVisible()
})

test('a form is edited, and the run that waits on it survives a quit and is answered after a restart', async ({
  app,
}) => {
  app.writeFlow('refund', refund())
  await app.open('refund')
  await card(app.page, 'ask').click()
  await app.inspector.getByRole('button', { name: 'Edit', exact: true }).click()
  const dialog = app.page.getByRole('dialog')
  await dialog.getByRole('radio', { name: 'JSON' }).click()
  await dialog
    .locator('.view-line', { hasText: '"label"' })
    .getByText('"Note"', { exact: true })
    .dblclick({ position: { x: 16, y: 8 } })
  await app.page.keyboard.type('Reason')
  await expect(dialog.getByRole('region', { name: 'Preview of the form' }).getByLabel('Reason')).toBeVisible()
  // Monaco's own undo knows nothing of a form that took the place of its text.
  await dialog.getByRole('button', { name: 'Start from' }).click()
  await app.page.getByRole('menuitem', { name: 'An amount' }).click()
  await app.button('Replace').click()
  await dialog.locator('.view-lines').click()
  await app.page.keyboard.press('ControlOrMeta+z')
  await expect(dialog.locator('.view-lines')).toContainText('"note"')
  await expect(dialog.getByRole('region', { name: 'Preview of the form' }).getByLabel('Reason')).toBeVisible()
  await app.button('Done').click()
  await app.run()
  await expect(card(app.page, 'ask')).toContainText('Needs you')
  await app.quit()

  const page = await app.launch()
  await app.button('Waiting 1 task waiting').click()
  await page.getByLabel('Reason').fill('after a restart')
  await app.button('Approve').click()
  await expect(page.getByText('Nothing needs you')).toBeVisible()
  await expect.poll(() => latestRun(app)).toMatchObject({ status: 'done', output: 'paid: after a restart' })
})

test('a failed run and a halted worker are toasts in front, and notifications that lead to them when the window is away', async ({
  app,
  desktop: { notifications },
}) => {
  app.writeFlow('f', { nodes: [{ id: 'load', type: 'read_file', path: '{{ input }}' }] })
  const page = await app.launch()
  await app.command('run', 'f', 'first.md')
  await expect(page.getByRole('log')).toContainText('/f failed')
  await app.button('Open').click()
  await expect(app.runPanel.getByRole('alert')).toContainText('first.md')
  async function haltTrigger(name) {
    const file = `.agents/workers/${name}/WORKER.md`
    app.write(file, '---\nworkflow: f\nwebhook: true\n---\n')
    await app.command('worker', 'on', name)
    app.write(file, '---\nworkflow: f\nwebhook: true\npermissions: [write]\n---\n')
  }
  await haltTrigger('early')
  await expect(page.getByRole('log')).toContainText('The worker early is switched off')
  expect(notifications.count()).toBe(0)

  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].minimize())
  await expect.poll(() => app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isMinimized())).toBe(true)
  await app.command('run', 'f', 'minimized.md')
  await expect.poll(notifications.count).toBe(1)
  notifications.closeAll()

  await closeWindows(app)
  await expect.poll(() => windowCount(app)).toBe(0)
  await app.command('run', 'f', 'second.md')
  await expect.poll(notifications.count).toBe(1)
  const opening = app.electron.waitForEvent('window')
  notifications.clickLatest()
  await expect((await opening).getByRole('alert').first()).toContainText('second.md')

  await closeWindows(app)
  await expect.poll(notifications.count).toBe(0)
  await expect.poll(() => windowCount(app)).toBe(0)
  await haltTrigger('late')
  await expect.poll(notifications.count).toBe(1)
  const reopening = app.electron.waitForEvent('window')
  notifications.clickLatest()
  await expect((await reopening).getByRole('region', { name: 'late' })).toContainText('changed outside the app')
})

test('where the system shows no notification, a small window of our own does', async ({ app }) => {
  test.skip(process.platform !== 'linux', 'Its notifications fail because the tests’ desktop has no daemon for them.')
  app.writeFlow('refund', refund())
  app.writeFlow('f', { nodes: [{ id: 'load', type: 'read_file', path: '{{ input }}' }] })
  await app.launch()
  await closeWindows(app)
  await expect.poll(() => windowCount(app)).toBe(0)
  const [own] = await Promise.all([app.electron.waitForEvent('window'), app.command('run', 'refund')])
  const notices = own.getByRole('article')
  await expect(notices).toHaveText([/\/refund needs you.*Refund order 7\?/])
  await expect.poll(() => app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isVisible())).toBe(true)
  expect(await focusedPage(app)).toBe('')
  expect(await own.evaluate(() => window.stepwell.call('workspaces.list', {}))).toHaveProperty('error')

  await app.inMain(({ Notification }) => {
    Notification.isSupported = () => false
  })
  await app.command('run', 'f', 'tea & <tins>.md')
  await expect(notices).toHaveText([/\/f failed.*tea & <tins>\.md/, /\/refund needs you/])
  for (const colorScheme of ['light', 'dark'] as const) {
    await own.emulateMedia({ colorScheme })
    expect(await axeFindings(own)).toEqual([])
  }

  await app.command('answer', (await app.json('tasks'))[0].id, 'approve')
  await expect(notices).toHaveText([/\/f failed/])
  const opening = app.electron.waitForEvent('window')
  // With the real pointer, since a window that takes no focus might not take a click either.
  await expect.poll(() => own.evaluate(() => innerHeight)).toBeLessThan(150)
  const box = await own.getByRole('button', { name: 'Open' }).boundingBox()
  const { x, y } = await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())
  const middle = [x + box.x + box.width / 2, y + box.y + box.height / 2].map((at) => at.toFixed())
  execFileSync('xdotool', ['mousemove', ...middle, 'click', '1', 'mousemove', 'restore'])
  await expect((await opening).getByRole('alert').first()).toContainText('<tins>.md')
  await expect.poll(() => windowCount(app)).toBe(1)
})

test('a task is shown at once if the settings say so, in three small windows at most', async ({ app }) => {
  app.writeFlow('refund', refund())
  const page = await app.launch()
  await app.button('Settings').click()
  await page.getByRole('radio', { name: 'Show the task at once' }).click()
  await expect.poll(() => app.readSettings()).toContain('workflow_tasks: show')
  const opening = app.electron.waitForEvent('window')
  await app.command('run', 'refund')
  const small = await opening
  await expect(small.getByRole('heading', { name: 'Refund order 7?' })).toBeVisible()

  // On macOS the menu is the whole app's, and its keys reach it from any window.
  await expect.poll(() => focusedPage(app)).toContain('?task=')
  await small.getByLabel('Note').fill('fine')
  await chooseFromMenu(app, 'edit.undo')
  await expect(small.getByLabel('Note')).toHaveValue('')
  await chooseFromMenu(app, 'edit.redo')
  await expect(small.getByLabel('Note')).toHaveValue('fine')

  for (const windows of [3, 4]) {
    await app.command('run', 'refund')
    await expect.poll(() => windowCount(app)).toBe(windows)
  }
  await app.command('run', 'refund')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Tasks')
  expect(await windowCount(app)).toBe(4)
})
