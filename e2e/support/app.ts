import { execFile } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { _electron, test as base, type ElectronApplication, expect, type Page } from '@playwright/test'

export const ROOT = path.resolve(import.meta.dirname, '../..')

/** The built app, with a home and a workspace of its own. */
export class App {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'stepwell-')))
  readonly home = path.join(this.root, 'home')
  readonly workspace = path.join(this.root, 'shop')
  readonly faults: string[] = []
  readonly env = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/_API_KEY$|^STEPWELL_SECRET_|^ELECTRON_RUN_AS_NODE$/.test(name)),
    ),
    STEPWELL_HOME: this.home,
    XDG_CONFIG_HOME: path.join(this.root, 'config'),
  }
  electron: ElectronApplication
  page: Page

  constructor() {
    fs.mkdirSync(this.workspace)
  }

  /** Anything but text is written as JSON, which is YAML too. */
  write(name, content) {
    const file = path.resolve(this.workspace, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content))
  }

  read(name) {
    const file = path.resolve(this.workspace, name)
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined
  }

  writeFlow(name, content) {
    this.write(`.agents/workflows/${name}.flow.yaml`, content)
  }

  readFlow(name) {
    return this.read(`.agents/workflows/${name}.flow.yaml`)
  }

  writeSettings(content) {
    this.write(path.join(this.home, 'settings.yaml'), content)
  }

  readSettings() {
    return this.read(path.join(this.home, 'settings.yaml'))
  }

  /** With `folder: null` it opens wherever it would by itself. `packaged` is the path of a packaged app. */
  async launch({ folder = this.workspace, packaged = undefined } = {}) {
    this.electron = await _electron.launch({
      executablePath: packaged ?? process.env.STEPWELL_ELECTRON,
      args: [...(packaged ? [] : [ROOT]), ...(folder ? [folder] : [])],
      env: this.env,
      colorScheme: null,
    })
    this.electron
      .process()
      .stderr.on('data', (said) => String(said).includes('Uncaught:') && this.faults.push(String(said)))
    const watch = (page) => {
      page.on('pageerror', (error) => this.faults.push(error.stack ?? error.message))
      page.on('console', (message) => message.type() === 'error' && this.faults.push(message.text()))
    }
    await this.electron.firstWindow()
    // A run that goes on at the start may bring a small window up first.
    const main = () => this.electron.windows().find((page) => /^\w+:\/\/(?!.*[?&](notices|task)\b)/.test(page.url()))
    await expect.poll(main, { timeout: 30_000, intervals: [20] }).toBeDefined()
    this.page = main()
    this.electron.context().setDefaultTimeout(20_000)
    watch(this.page)
    this.electron.on('window', watch)
    await this.page.getByRole('navigation', { name: 'Views', includeHidden: true }).waitFor()
    return this.page
  }

  /** Playwright's own `evaluate` breaks into whatever the main process is doing, even a query. This waits its turn. */
  inMain(work, argument = undefined) {
    const inTurn = new Function(
      'electron',
      'argument',
      `return new Promise((turn) => setTimeout(turn)).then(() => (${work})(electron, argument))`,
    )
    return this.electron.evaluate(inTurn, argument)
  }

  /** Launches it and opens one workflow of the workspace. */
  async open(name) {
    const page = await this.launch()
    await this.pick(name)
    return page
  }

  async pick(name) {
    await this.page
      .getByRole('listitem')
      .filter({ has: this.button(`More for ${name}`) })
      .getByRole('button')
      .first()
      .click()
    await expect(this.page.getByRole('heading', { level: 1 })).toHaveText(name)
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true })
  }

  get inspector() {
    return this.page.getByRole('complementary', { name: 'Inspector' })
  }

  field(label) {
    return this.inspector.getByLabel(label, { exact: true })
  }

  get runPanel() {
    return this.page.getByRole('region', { name: 'Run', exact: true })
  }

  get runStatus() {
    return this.runPanel.locator('.run-headline').getByRole('status')
  }

  async run(input = '') {
    await this.button('Run').click()
    const dialog = this.page.getByRole('dialog')
    await dialog.getByLabel('Input', { exact: true }).fill(input)
    await dialog.getByRole('button', { name: 'Run' }).click()
    await expect(dialog).toBeHidden()
  }

  async save() {
    await this.page.keyboard.press('ControlOrMeta+s')
    await expect(this.button('Save')).toBeDisabled()
  }

  clipboard() {
    return this.inMain(({ clipboard }) => clipboard.readText())
  }

  async quit() {
    // Playwright's `close` breaks in too, to call `quit`.
    if (this.electron?.process().exitCode === null) {
      await this.inMain(({ app }) => {
        const quit = app.quit.bind(app)
        app.quit = () => setTimeout(quit)
      })
    }
    await this.electron?.close()
    this.electron = undefined
  }

  async kill() {
    const child = this.electron.process()
    const pid = await this.inMain(() => process.pid)
    process.kill(pid, 'SIGKILL')
    await once(child, 'exit')
    this.electron = undefined
  }

  /** Runs the `stepwell` command in the workspace. */
  command(...args): Promise<{ code; stdout; stderr }> {
    return new Promise((resolve) => {
      const options = { cwd: this.workspace, env: this.env }
      execFile(process.execPath, [path.join(ROOT, 'scripts/stepwell.js'), ...args], options, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      )
    })
  }

  async json(...args) {
    return JSON.parse((await this.command(...args, '--json')).stdout)
  }
}

export const test = base.extend<{ app: App }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async app({}, use, { expectedStatus, outputDir }) {
    const app = new App()
    await use(app)
    if (test.info().status !== expectedStatus)
      await app.page?.screenshot({ path: path.join(outputDir, 'failure.png'), timeout: 5000 }).catch(() => undefined)
    await app.quit()
    fs.rmSync(app.root, { recursive: true, force: true, maxRetries: 5 })
    expect(app.faults, 'errors in the window or the main process').toEqual([])
  },
})

export { expect }
