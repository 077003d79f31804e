import path from 'node:path'
import { _electron } from '@playwright/test'
import { root } from '../../scripts/setup/project.js'
import { ELECTRON } from './measuring.js'

/** @typedef {{ app: import('@playwright/test').ElectronApplication, page: import('@playwright/test').Page, startMs: number }} Opened */

/**
 * @template T
 * @param {import('./measuring.js').Place} place
 * @param {(opened: Opened) => Promise<T>} use
 */
export async function withApp({ home, folder }, use) {
  const env = { ...process.env, STEPWELL_HOME: home, XDG_CONFIG_HOME: path.join(home, 'config') }
  const began = performance.now()
  const app = await _electron.launch({ executablePath: ELECTRON, args: [root, folder], env })
  try {
    const page = await app.firstWindow()
    // Playwright's own waiting looks again at ever longer intervals, which would show in the figure.
    await page.waitForFunction(() => document.querySelector('nav button'))
    return await use({ app, page, startMs: performance.now() - began })
  } finally {
    await app.close()
  }
}
