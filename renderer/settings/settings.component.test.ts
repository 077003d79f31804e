import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { vi } from 'vitest'
import { stopClock } from '../../electron/testing/clock.ts'
import { expect, test } from '../testing/app.ts'
import { clipboard } from '../testing/electron.ts'

test('the workspace’s mode and the rules are set without losing a comment, and limit its workflows', async ({
  app,
}) => {
  app.writeSettings('# Mine\npermissions:\n  allow: [read] # harmless\n')
  app.workflow('f', { mode: 'bypass', nodes: [{ id: 'save', type: 'save_file', path: 'keys/a.md' }] })
  const page = await app.open('f')
  await app.button('Settings').click()
  await page.getByRole('radio', { name: /^Ask Asks/ }).click()
  await page.getByLabel('Deny', { exact: true }).fill('wirte(keys/**)')
  await page.keyboard.press('Enter')
  await expect(page.getByLabel('Deny', { exact: true })).toHaveAccessibleDescription(/needs a rule/)
  await page.getByLabel('Deny', { exact: true }).fill('write(keys/**)')
  await page.keyboard.press('Enter')
  await expect(app.button('Remove write(keys/**)')).toBeVisible()
  expect(app.readSettings()).toContain('# Mine\npermissions:\n  allow: [read] # harmless\n')

  await app.button('Studio').click()
  await expect(app.inspector).toContainText('The workflow asks for bypass, but this workspace is limited to ask.')
  await app.pressRun()
  await expect(app.runPanel.getByRole('alert')).toContainText('The rule write(keys/**) denies it.')
  await expect(app.runPanel).toContainText(/Mode: ask.*The workflow asks for bypass/)
})

test('settings that do not parse are shown at their line', async ({ app }) => {
  app.writeSettings('mode: ask\npermissions:\n  denny: [write]\n')
  const page = await app.launch()
  await app.button('Failed The settings have a problem').click()
  await expect(page.getByRole('alert')).toContainText(/line 3.*Did you mean "deny"/)
  app.writeSettings('mode: ask\n')
  await expect(page.getByRole('heading', { name: 'Models' })).toBeVisible()
})

test('the HTTP API is switched on in Settings, past a port in use, and its token is copied and renewed', async ({
  app,
}) => {
  const other = net.createServer().listen(0, '127.0.0.1').unref()
  await once(other, 'listening')
  const { port } = other.address()
  app.settings({ api: { port } })
  app.workflow('refund', { nodes: [{ id: 'ask', type: 'human_task', instructions: 'Refund it?' }] })
  const page = await app.launch()
  await app.button('Settings').click()
  const section = page.getByRole('region', { name: 'HTTP API' })
  await section.getByRole('switch').click()
  await expect(section.getByRole('alert')).toContainText(`Port ${port} is in use by another program.`)

  const portField = section.getByLabel('Port')
  await portField.fill('http')
  await portField.press('Enter')
  await expect(section).toContainText('Needs a whole number')
  await expect(portField).toHaveValue('http')
  await portField.press('Escape')

  await once(other.close(), 'close')
  await app.button('Try again').click()
  async function copied(what) {
    clipboard.writeText('')
    await app.button(`Copy the ${what}`).click()
    await expect.poll(() => clipboard.readText()).not.toBe('')
    return clipboard.readText()
  }
  const [address, token] = [await copied('address'), await copied('token')]
  expect(address).toBe(`http://127.0.0.1:${port}`)
  expect(page.element().outerHTML).not.toContain(token)

  async function start(bearer) {
    const request = { method: 'POST', headers: { authorization: `Bearer ${bearer}` }, body: '{"workflow": "refund"}' }
    return (await fetch(`${address}/v1/runs`, request)).status
  }
  // A toast would go by itself after a while, and this one must go because its task has.
  const { setTimeout } = app.window
  vi.spyOn(app.window, 'setTimeout').mockImplementation((work, ms) => (ms > 10_000 ? 0 : setTimeout(work, ms)))
  expect(await start(token)).toBe(202)
  await expect(page.getByText('/refund needs you')).toBeVisible()
  await app.button('Tasks').click()
  await page.getByRole('main').getByRole('button', { name: 'Approve' }).click()
  await expect(page.getByText('Nothing needs you')).toBeVisible()
  await expect(page.getByText('/refund needs you')).toBeHidden()
  await app.button('Settings').click()

  await app.button('Renew the token').click()
  await app.button('Renew').click()
  await expect(app.dialog).toBeHidden()
  const renewed = (await app.command('token')).stdout.trim()
  await expect(section).toContainText(`•${renewed.slice(-4)}`)
  expect([await start(token), await start(renewed)]).toEqual([401, 202])

  await section.getByRole('switch').click()
  await expect.poll(() => start(renewed).catch(() => 'closed')).toBe('closed')
})

test('a damaged database is told of once, and old runs are deleted only after a yes', async ({ app }) => {
  fs.writeFileSync(path.join(app.home, 'stepwell.db'), 'Not a database. '.repeat(100))
  app.workflow('f', { nodes: [{ id: 'a', type: 'set', value: 1 }] })
  app.workflow('ask', { nodes: [{ id: 'a', type: 'human_task' }] })
  const page = await app.launch()
  await expect(app.dialog).toContainText(`moved to ${path.join(app.home, 'damaged')}`)
  await app.button('Continue').click()
  await expect(app.dialog).toBeHidden()
  await app.reload()

  for (const name of ['ask', 'ask', 'f', 'f', 'f']) await app.command('run', name)
  await app.button('Settings').click()
  const history = page.getByRole('region', { name: 'History' })
  await expect(history).toContainText(/5 runs, [\d.]+ [KM]B on disk/)
  await expect(history).toContainText('A damaged database was set aside')
  stopClock().pass(40 * 86_400_000)

  const keep = history.getByLabel('Keep runs that have ended')
  await keep.selectOption('For 90 days')
  await expect.poll(() => app.readSettings()).toContain('keep_days: 90')
  await keep.selectOption('For 30 days')
  await app.button('Cancel').click()
  await expect(keep).toHaveValue('90')
  await keep.selectOption('For 30 days')
  await page.getByRole('dialog', { name: 'Delete 2 runs?' }).getByRole('button', { name: 'Delete' }).click()
  await expect(history).toContainText('3 runs')
  expect((await app.json('runs')).map(({ status }) => status)).toEqual(['done', 'waiting', 'waiting'])
})
