import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from '../support/desktop.ts'

test('the entry that Start at login writes starts the app in the tray, with no window', async ({
  app,
  desktop: { tray },
}) => {
  const page = await app.launch()
  const windows = () => String(spawnSync('xdotool', ['search', '--onlyvisible', '--name', 'Stepwell']).stdout)
  await expect.poll(windows).not.toBe('')
  await app.button('Settings').click()
  await page.getByRole('switch', { name: 'Start at login' }).click()
  await expect(page.getByRole('switch', { name: 'Start at login' })).toBeChecked()
  await app.quit()
  await expect.poll(tray.hasIcon).toBe(false)

  const entry = path.join(app.env.XDG_CONFIG_HOME, 'autostart/stepwell.desktop')
  const lock = path.join(app.home, 'window/SingletonLock')
  const isRunning = () => fs.lstatSync(lock, { throwIfNoEntry: false }) !== undefined
  execFileSync('gio', ['launch', entry], { env: app.env, stdio: 'ignore' })
  try {
    // A window would have been opened before the icon.
    await expect.poll(tray.hasIcon, { timeout: 60_000 }).toBe(true)
    expect(windows()).toBe('')
  } finally {
    if (isRunning()) process.kill(Number(fs.readlinkSync(lock).split('-').at(-1)))
    await expect.poll(isRunning).toBe(false)
  }
})
