// The project's npm scripts: `node scripts/tasks.js <task>… [arguments for the last one]`.
import { packAll, packFolder } from './packaging.js'
import { ensurePackages, prepare } from './setup/prepare.js'
import { giveUp, must, say } from './setup/project.js'
import { ensureServers } from './setup/servers.js'
import { ensureBrowser, ensureOffice, ensureProbes, ensureTestDesktop } from './setup/system.js'

const electron = prepare()
const env = { ...process.env, STEPWELL_ELECTRON: electron.executable }

/** @param {string[]} args */
function node(...args) {
  must(process.execPath, args, { stdio: 'inherit', env })
}

/** @param {string[]} args */
function electronAsNode(...args) {
  must(electron.executable, args, { stdio: 'inherit', env: { ...env, ELECTRON_RUN_AS_NODE: '1' } })
}

/**
 * On Linux the window gets a display and a session bus of its own, so it never meets the user's tray or keychain.
 * @param {string[]} args
 */
function nodeOnDesktop(...args) {
  if (process.platform !== 'linux') return node(...args)
  ensureTestDesktop()
  const desktop = ['-a', '-s', '-screen 0 1440x900x24', 'dbus-run-session', '--config-file=e2e/support/bus.conf', '--']
  must('xvfb-run', [...desktop, process.execPath, ...args], { stdio: 'inherit', env: { ...env, WAYLAND_DISPLAY: '' } })
}

const PLAYWRIGHT = ['node_modules/@playwright/test/cli.js', 'test']

/** @param {string[]} args */
function vitest(...args) {
  electronAsNode('node_modules/vitest/vitest.mjs', 'run', ...args)
}

/** @type {Record<string, (...args: string[]) => void>} */
const tasks = {
  build: () => say('The build is up to date.'),
  lint() {
    node('scripts/import-rules.js', '--check')
    node('node_modules/@biomejs/biome/bin/biome', 'check', '--error-on-warnings')
  },
  types() {
    for (const project of ['electron', 'renderer']) node('node_modules/typescript/bin/tsc', '-p', project)
  },
  unit: vitest,
  fixture() {
    Object.assign(env, { MAKE_FIXTURE: '1' })
    vitest('fixtures/make')
  },
  live(...args) {
    // Its own variables, and those without which a process cannot run. No other key, address or home gets through.
    const needed = /^(STEPWELL_LIVE_.*|PATH|TMPDIR|TEMP|TMP|SYSTEMROOT|LD_LIBRARY_PATH)$/i
    for (const name of Object.keys(env)) if (!needed.test(name)) Reflect.deleteProperty(env, name)
    vitest('--config', 'e2e/live/vitest.config.ts', ...args)
  },
  e2e: (...args) => nodeOnDesktop(...PLAYWRIGHT, '--project=window', ...args),
  slow(...args) {
    ensureBrowser()
    ensureProbes()
    ensureOffice()
    Object.assign(env, ensureServers())
    nodeOnDesktop(...PLAYWRIGHT, '--project=slow', ...args)
  },
  pack: (...args) => packFolder(electron, args),
  dist: (...args) => packAll(electron, args),
  bench(...args) {
    ensurePackages('e2e/bench/peers')
    Object.assign(env, ensureServers())
    nodeOnDesktop('e2e/bench/bench.js', ...args)
  },
}

const words = process.argv.slice(2)
const firstArgument = words.findIndex((word) => !Object.hasOwn(tasks, word))
const names = firstArgument < 0 ? words : words.slice(0, firstArgument)
if (names.length === 0) giveUp(`Name a task: ${Object.keys(tasks).join(', ')}.`)
for (const [index, name] of names.entries()) {
  tasks[name]?.(...(index === names.length - 1 ? words.slice(names.length) : []))
}
