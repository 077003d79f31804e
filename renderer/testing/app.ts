import fs from 'node:fs'
import path from 'node:path'
import { fireEvent } from '@testing-library/dom'
import type { DOMWindow } from 'jsdom'
import { test as base, expect, onTestFinished, vi } from 'vitest'
import { providers } from '../../electron/agents/providers/registry.ts'
import { listen } from '../../electron/connectors/http/testing/servers.ts'
import { startDesktop } from '../../electron/desktop/desktop.ts'
import { HeldModel } from '../../electron/testing/held-model.ts'
import { TestWorkspace } from '../../electron/testing/workspace.ts'
import { forget, heldAccounts } from '../../electron/workspace/keychain.ts'
import { faults } from './dom.ts'
import { BrowserWindow, clipboard, app as electron, Menu } from './electron.ts'
import { keychain } from './keyring.ts'
import { Keyboard, Locator, textOf } from './locator.ts'
import { unsettled } from './matchers.ts'

const mainWindow = (): BrowserWindow => BrowserWindow.getAllWindows()[0]
const shownDocument = (): Document => mainWindow().page.window.document

/**
 * The whole app in this process: the window in jsdom, and the real main process behind it.
 *
 *     test('a step is given a title', async ({ app }) => {
 *       app.workflow('f', { nodes: [{ id: 'a', type: 'set', value: 1 }] })
 *       await app.open('f')
 *       await app.card('a').click()
 *       await app.field('Title').fill('First')
 *       await expect(app.card('a')).toContainText('First')
 *     })
 */
export class App extends TestWorkspace {
  readonly page = Object.assign(new Locator('page', () => [shownDocument().body]), {
    keyboard: new Keyboard(shownDocument),
  })
  readonly dialog = this.page.getByRole('dialog')
  readonly inspector = this.page.getByRole('complementary', { name: 'Inspector' })
  readonly runPanel = this.page.getByRole('region', { name: 'Run', exact: true })
  readonly runStatus = this.runPanel.locator('.run-headline').getByRole('status')
  readonly #settingsFile = path.join(this.home, 'settings.yaml')

  /** The page's own `window`. */
  get window(): DOMWindow {
    return mainWindow().page.window
  }

  async launch(): Promise<App['page']> {
    startDesktop(this.folder)
    await expect(this.page.locator('nav[aria-label=Views]')).toBeVisible()
    return this.page
  }

  /** Launches it and opens one workflow of the workspace. */
  async open(name: string): Promise<App['page']> {
    await this.launch()
    await this.pick(name)
    return this.page
  }

  async pick(name: string): Promise<void> {
    await this.page.locator(`li:has([aria-label="More for ${name}"])`).getByRole('button').first().click()
    await expect(this.page.getByRole('heading', { level: 1 })).toHaveText(name)
  }

  async reload(): Promise<void> {
    await this.#callsArrived()
    await mainWindow().reload()
    await expect(this.page.locator('nav[aria-label=Views]')).toBeVisible()
  }

  /** Ends the page with no warning, and then the main process. `launch` starts both again. */
  async close(): Promise<void> {
    if (mainWindow()) await this.#callsArrived()
    for (const window of BrowserWindow.getAllWindows()) window.close()
    electron.emit('will-quit')
    electron.removeAllListeners()
  }

  /** Calls are answered in order, so once this one is the rest have arrived. */
  #callsArrived(): Promise<unknown> {
    return this.window.stepwell.call('tasks.count', {})
  }

  /** As when the person comes back from another program. */
  focus(): void {
    electron.emit('browser-window-focus')
  }

  chooseFromMenu(menu: string, item: string): void {
    const { submenu } = Menu.getApplicationMenu().items.find(({ label }) => label === menu)
    submenu.find(({ label }) => label?.startsWith(item)).click()
  }

  /** Says which file the person picks when the page next asks for one. */
  willChoose(file: File): void {
    vi.spyOn(this.window.HTMLInputElement.prototype, 'click').mockImplementationOnce(function () {
      fireEvent.change(this, { target: { files: [file] } })
    })
  }

  /** A file as the page is given one that was chosen or dropped. */
  file(name: string, text: string): File {
    return new this.window.File([text], name)
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true })
  }

  field(label: string): Locator {
    return this.inspector.getByLabel(label, { exact: true })
  }

  card(id: string): Locator {
    return this.page.locator(`.react-flow__node[data-id="${id}"] .card`)
  }

  link(from: string, to: string): Locator {
    return this.page.locator(`.react-flow__edge[data-id="${from}→${to}"] .link`)
  }

  /** Adds a step after the one that is selected. */
  async addStep(label: string, id: string): Promise<void> {
    await this.button('Add a step').click()
    await this.page.getByRole('combobox', { name: 'Add a step' }).fill(label)
    await this.page.keyboard.press('Enter')
    await expect(this.card(id)).toBeVisible()
  }

  /** Runs the open workflow through the Run dialog. */
  async pressRun(input = ''): Promise<void> {
    await this.button('Run').click()
    await this.dialog.getByLabel('Input', { exact: true }).fill(input)
    await this.dialog.getByRole('button', { name: 'Run' }).click()
    await expect(this.dialog).toBeHidden()
  }

  async save(): Promise<void> {
    await this.page.keyboard.press('Control+s')
    await expect(this.button('Save')).toBeDisabled()
  }

  readFlow(name: string): string | undefined {
    return this.read(`.agents/workflows/${name}.flow.yaml`)
  }

  readSettings(): string {
    return fs.readFileSync(this.#settingsFile, 'utf8')
  }

  writeSettings(text: string): void {
    fs.writeFileSync(this.#settingsFile, text)
  }

  async json(...args: string[]) {
    return JSON.parse((await this.command(...args, '--json')).stdout)
  }
}

/** Whatever a test presses, it reaches no real provider, and no model server that the user runs. */
async function standInForProviders(): Promise<void> {
  const { url } = await listen((_, response) => response.writeHead(404).end())
  for (const provider of Object.values(providers)) {
    const { address } = provider
    provider.address &&= url
    onTestFinished(() => void Object.assign(provider, { address }))
  }
  vi.stubEnv('STEPWELL_LOCAL_PORTS', '')
}

export const test = base.extend<{ app: App; model: HeldModel }>({
  async app({ task }, use) {
    // No key of the user's own is found, and nothing is added to their login items.
    for (const name of Object.keys(process.env))
      if (/_API_KEY$|^STEPWELL_SECRET_/.test(name)) vi.stubEnv(name, undefined)
    await standInForProviders()
    const app = new App()
    vi.stubEnv('XDG_CONFIG_HOME', app.home)
    await use(app)
    const notAwaited = [...unsettled]
    unsettled.clear()
    if (task.result?.state === 'fail' && mainWindow()) console.log(`The page says: ${textOf(app.page.element())}`)
    await app.close()
    for (const account of [...heldAccounts(), ...keychain.keys()]) await forget(account)
    clipboard.writeText('')
    expect(faults.splice(0), 'errors in the window').toEqual([])
    expect(notAwaited, 'assertions that were not awaited').toEqual([])
  },

  async model({ app }, use) {
    using model = await HeldModel.start()
    app.settings(model.settings)
    await use(model)
  },
})

export { expect }
