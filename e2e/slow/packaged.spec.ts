import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, ROOT, test } from '../support/app.ts'

const unpacked = path.join(ROOT, 'dist/linux-unpacked')
const packaged = path.join(unpacked, 'stepwell')

test.skip(process.platform !== 'linux', 'Only the Linux package is tested.')

test('the packaged app runs the starter workflow', async ({ app }) => {
  const page = await app.launch({ folder: null, packaged })
  expect(await app.inMain((electron) => electron.app.isPackaged)).toBe(true)
  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  expect(fs.readdirSync(path.join(app.home, 'Starter/reports'))).toHaveLength(1)
  await page.getByRole('radio', { name: 'YAML' }).click()
  await expect(page.locator('.view-lines')).toContainText('read_file')
})

test('the packaged commands find their worker thread inside the archive', ({ app }) => {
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
  const options = {
    cwd: app.workspace,
    env: { ...app.env, ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
    stdio: 'pipe',
  } as const
  expect(
    execFileSync(packaged, [path.join(unpacked, 'resources/app.asar/out/main/cli.cjs'), 'run', 'f'], options),
  ).toBe('32\n')
})
