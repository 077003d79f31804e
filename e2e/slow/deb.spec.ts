import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { packDeb } from '../../scripts/deb.js'
import { expect, ROOT, test } from '../support/app.ts'
import { expectReadsDocuments, expectWindowRuns } from '../support/installed.ts'

const NOBODY = { uid: 65534, gid: 65534 }
const INSTALLED = ['/opt/stepwell', '/usr/bin/stepwell', '/usr/share/applications/stepwell.desktop']

const present = () => INSTALLED.filter((file) => fs.lstatSync(file, { throwIfNoEntry: false }))
const dpkg = (...args) => execFileSync('dpkg', args, { stdio: 'pipe' })

test.skip(process.getuid?.() !== 0 || !fs.existsSync('/usr/bin/dpkg'), 'It installs a package, which takes root.')
test.skip(() => present().length > 0, 'It would remove the Stepwell that is installed here.')

function descendantsOf(pid) {
  const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []
  return children.flatMap((child) => [child, ...descendantsOf(child)])
}

/** Its command line may still be that of the process that it was forked from. */
function drawsPage(pid) {
  const threads = fs.readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}/comm`)
  return spawnSync('grep', ['-qsx', 'Compositor', ...threads]).status === 0
}

/** What the kernel says of the app's main process, and of the one that draws its page. */
function confinement(app) {
  const main = fs.readlinkSync(path.join(app.home, 'window/SingletonLock')).split('-').at(-1)
  const page = descendantsOf(main).find(drawsPage)
  const [ofMain, ofPage] = [main, page].map((pid) => {
    const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8')
    const isApart = (kind) => fs.readlinkSync(`/proc/${pid}/ns/${kind}`) !== fs.readlinkSync(`/proc/self/ns/${kind}`)
    return {
      uid: Number(/^Uid:\s+(\d+)/m.exec(status)[1]),
      filters: Number(/^Seccomp_filters:\s+(\d+)/m.exec(status)[1]),
      namespaces: ['net', 'pid', 'user'].filter(isApart),
      seesFiles: fs.existsSync(`/proc/${pid}/root/etc`),
    }
  })
  return { ofMain, ofPage }
}

function expectSandboxed(app, namespaces) {
  const { ofMain, ofPage } = confinement(app)
  expect(ofMain).toMatchObject({ uid: NOBODY.uid, namespaces: [], seesFiles: true })
  expect(ofPage).toEqual({ uid: NOBODY.uid, filters: ofMain.filters + 1, namespaces, seesFiles: false })
}

test('the .deb installs, works in Chromium’s sandbox for a user who is not root, and is removed', async ({ app }) => {
  test.slow()
  const file = path.join(app.root, 'stepwell.deb')
  packDeb(path.join(ROOT, 'dist/linux-unpacked'), file, 'none')
  const typeOf = (name) =>
    String(execFileSync('gio', ['info', '-a', 'standard::content-type', name], { cwd: app.root }))
  app.write('../a.flow.yaml', 'nodes: []')

  // The user gets the display, and not the session bus, which is root's.
  fs.copyFileSync(process.env.XAUTHORITY, path.join(app.root, 'display'))
  Object.assign(app.env, {
    HOME: app.root,
    XAUTHORITY: path.join(app.root, 'display'),
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
  })
  execFileSync('chown', ['-R', `${NOBODY.uid}:${NOBODY.gid}`, app.root])
  try {
    dpkg('--force-unsafe-io', '--install', file)
    expect(present()).toEqual(INSTALLED)
    expect(typeOf('a.flow.yaml')).toContain('application/x-stepwell-flow')
    await expectReadsDocuments(app, '/usr/bin/stepwell', NOBODY)

    await expectWindowRuns(app, '/usr/bin/stepwell', {
      user: NOBODY,
      whileOpen: () => expectSandboxed(app, expect.arrayContaining(['net', 'pid'])),
    })
    // As on Ubuntu, which allows no user namespace: the helper that root owns makes the others.
    const [, fromMenu] = /^Exec=(\S+) %f$/m.exec(fs.readFileSync(INSTALLED[2], 'utf8'))
    await expectWindowRuns(app, '/usr/bin/stepwell', {
      opener: [fromMenu, '--disable-namespace-sandbox'],
      user: NOBODY,
      whileOpen: () => expectSandboxed(app, ['net', 'pid']),
    })
  } finally {
    dpkg('--purge', 'stepwell')
  }
  expect(present()).toEqual([])
  expect(typeOf('a.flow.yaml')).not.toContain('stepwell-flow')
})
