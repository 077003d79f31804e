import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, ROOT, test } from '../support/app.ts'
import { expectCommandWorks } from '../support/installed.ts'

test.skip(process.platform !== 'linux', 'It drives a Linux desktop.')
test.setTimeout(10 * 60_000)

function npm(cwd, ...args) {
  // What npm tells the script that runs these tests is about the checkout.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(reg|cache))/.test(name)),
  )
  const { status, stdout, stderr } = spawnSync('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], {
    cwd,
    env,
    encoding: 'utf8',
  })
  expect(status, stderr).toBe(0)
  return stdout
}

async function expectInstalls(app, source) {
  const prefix = path.join(app.root, 'installed here')
  npm(app.root, 'install', '--global', '--install-links', '--prefix', prefix, source)
  const installed = fs.realpathSync(path.join(prefix, 'lib/node_modules/stepwell'))
  expect(installed.startsWith(prefix)).toBe(true)
  expect(fs.readdirSync(installed).sort().join(' ')).toBe(
    'CHANGELOG.md CONTRIBUTING.md LICENSE README.md SECURITY.md apps assets docs node_modules out package.json scripts workflows',
  )
  expect(fs.readdirSync(path.join(installed, 'docs'))).toEqual(expect.arrayContaining(['guides', 'pictures']))
  await expectCommandWorks(app, path.join(prefix, 'bin/stepwell'))
  const runner = spawnSync(path.join(prefix, 'bin/stepwell'), ['runner'], { cwd: app.workspace, env: app.env })
  expect(String(runner.stderr)).toMatch(/which is not installed.*npm install .*@temporalio\/worker@/s)
}

test('installed from the tarball of npm pack, stepwell opens the app and runs a workflow', async ({ app }) => {
  const tarball = npm(ROOT, 'pack', '--silent', '--pack-destination', app.root).trim()
  await expectInstalls(app, path.join(app.root, tarball))
})

test('installed from a git URL, stepwell opens the app and runs a workflow', async ({ app }) => {
  const commit = execFileSync('git', ['rev-parse', 'HEAD'], { cwd: ROOT, encoding: 'utf8' }).trim()
  await expectInstalls(app, `git+${pathToFileURL(ROOT)}#${commit}`)
})
