import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { listPackage } from '@electron/asar'
import { FuseV1Options, FuseVersion, flipFuses, getCurrentFuseWire } from '@electron/fuses'
import { ROOT } from '../support/app.ts'
import { card, dragFromPalette, dragLink } from '../support/canvas.ts'
import { expectCommandWorks } from '../support/installed.ts'
import { expect, test } from '../support/model.ts'

const unpacked = path.join(ROOT, 'dist/linux-unpacked')
const packaged = path.join(unpacked, 'stepwell-app')
const archive = path.join(unpacked, 'resources/app.asar')

test.skip(process.platform !== 'linux', 'Only the Linux package is tested.')

/** Playwright comes in through Node's inspector, so that one fuse is turned back on in a copy. */
async function inspectableCopy(app) {
  const copy = path.join(app.root, 'a copy', path.basename(packaged))
  fs.cpSync(unpacked, path.dirname(copy), { recursive: true })
  await flipFuses(copy, { version: FuseVersion.V1, [FuseV1Options.EnableNodeCliInspectArguments]: true })
  return copy
}

test('the fuses are hardened, but for runAsNode, and only the needed files are packed', async () => {
  const wire = await getCurrentFuseWire(packaged)
  const expected = {
    RunAsNode: '1',
    EnableCookieEncryption: '1',
    EnableNodeOptionsEnvironmentVariable: '0',
    EnableNodeCliInspectArguments: '0',
    EnableEmbeddedAsarIntegrityValidation: '1',
    OnlyLoadAppFromAsar: '1',
    GrantFileProtocolExtraPrivileges: '0',
  }
  const states = Object.keys(expected).map((name) => [name, String.fromCharCode(wire[FuseV1Options[name]])])
  expect(Object.fromEntries(states)).toEqual(expected)

  const files = listPackage(archive, { isPack: false })
  const within = (folder) => files.filter((file) => path.dirname(file) === folder).map((file) => path.basename(file))
  expect(within('/').sort().join(' ')).toBe('LICENSE apps assets node_modules out package.json workflows')
  expect(within('/node_modules').sort().join(' ')).toBe('@napi-rs better-sqlite3 playwright-core')
  expect(within('/node_modules/better-sqlite3/prebuilds')).toEqual([`linux-${process.arch}.node`])
  expect(files.filter((file) => /\.(map|test\.ts)$/.test(file))).toEqual([])
})

test('the unpacked app takes 430 MB at most', () => {
  const sizes = fs
    .readdirSync(unpacked, { recursive: true })
    .map((name) => fs.lstatSync(path.join(unpacked, name)).size)
  expect(sizes.reduce((sum, size) => sum + size) / 1e6).toBeLessThanOrEqual(430)
})

test('the packaged app runs the starter, opens files, and has a workflow built and run with a model', async ({
  app,
  model,
}) => {
  app.writeSettings(model.settings)
  app.write('notes.md', 'Thé vert.')
  app.writeFlow('brief', 'mode: accept-edits\nnodes: []\nedges: []\n')
  const copy = await inspectableCopy(app)
  const page = await app.launch({ folder: null, packaged: copy })
  expect(await app.inMain((electron) => electron.app.isPackaged)).toBe(true)
  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  expect(fs.readdirSync(path.join(app.home, 'Starter/reports'))).toHaveLength(1)
  await page.getByRole('radio', { name: 'YAML' }).click()
  await expect(page.locator('.view-lines')).toContainText('read_file')

  const openFromOutside = (file) =>
    execFileSync(path.join(path.dirname(copy), 'resources/bin/stepwell'), [file], {
      cwd: app.workspace,
      env: app.env,
      stdio: 'ignore',
    })
  openFromOutside('.agents/workflows/brief.flow.yaml')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('brief')
  await dragFromPalette(page, 'Read a file', 150, 80)
  await app.field('File').fill('notes.md')
  await dragFromPalette(page, 'Agent', 200, 280)
  await app.field('Instructions').fill('Write a brief.')
  await dragFromPalette(page, 'Save to a file', 540, 320)
  await app.field('File').fill('brief.md')
  await dragLink(page, 'read', 'agent')
  await dragLink(page, 'agent', 'save')
  await app.run()
  await expect(card(page, 'agent')).toHaveAttribute('data-status', 'running')
  model.finishReplies()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.read('brief.md')).toBe(model.halves.join(''))

  app.write('../From a friend.flow.yaml', { nodes: [{ id: 'greet', type: 'set', value: 'hello' }] })
  await app.inMain(({ dialog }) => {
    dialog.showMessageBox = async ({ buttons }) => ({ response: buttons.indexOf('Add a copy') })
  })
  openFromOutside('../From a friend.flow.yaml')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('from-a-friend')
  expect(app.readFlow('from-a-friend')).toContain('hello')
})

test('install.sh gives the command and the file type to the app as it is packed, and takes them away', async ({
  app,
}) => {
  Object.assign(app.env, { HOME: app.root, XDG_DATA_HOME: path.join(app.root, 'data') })
  const said = (command, ...args) =>
    execFileSync(command, args, { cwd: app.workspace, env: app.env, encoding: 'utf8', stdio: 'pipe' })
  const typeOf = (file) => said('gio', 'info', '--attributes=standard::content-type', file)
  const command = path.join(app.root, '.local/bin/stepwell')
  said(path.join(unpacked, 'install.sh'))
  await expectCommandWorks(app, command)

  app.write('other.yaml', 'a: 1')
  expect(typeOf('.agents/workflows/sum.flow.yaml')).toContain('application/x-stepwell-flow')
  expect(typeOf('other.yaml')).not.toContain('stepwell-flow')
  expect(app.read('../data/applications/stepwell.desktop')).toContain(`Exec="${packaged}" %f`)

  said(path.join(unpacked, 'install.sh'), '--remove')
  expect([fs.existsSync(command), typeOf('.agents/workflows/sum.flow.yaml').includes('stepwell-flow')]).toEqual([
    false,
    false,
  ])
})

test('the packaged commands find their worker thread and the browser’s driver inside the archive', ({ app }) => {
  app.write(
    'numbers.json',
    Array.from({ length: 1000 }, (_, index) => index),
  )
  const square = '{{ size(incoming.data.filter(a, incoming.data.exists(b, b == a * a))) }}'
  app.writeFlow('f', {
    nodes: [
      { id: 'read', type: 'read_file', path: 'numbers.json' },
      { id: 'squares', type: 'set', value: square },
    ],
    edges: [{ from: 'read', to: 'squares' }],
  })
  const env = { ...app.env, ELECTRON_RUN_AS_NODE: '1' }
  const options = { cwd: app.workspace, env, encoding: 'utf8', stdio: 'pipe' } as const
  expect(execFileSync(path.join(unpacked, 'resources/bin/stepwell'), ['run', 'f'], options)).toBe('32\n')
  const driver = `require(${JSON.stringify(path.join(archive, 'node_modules/playwright-core'))}).chromium.name()`
  expect(execFileSync(packaged, ['-p', driver], options)).toBe('chromium\n')
})
