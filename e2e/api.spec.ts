import { once } from 'node:events'
import net from 'node:net'
import { expect, test } from './support/app.ts'
import { axeFindings } from './support/axe.ts'

test('the HTTP API is switched on in Settings, past a port in use, and its token is copied and renewed', async ({
  app,
}) => {
  const other = net.createServer().listen(0, '127.0.0.1').unref()
  await once(other, 'listening')
  const { port } = other.address()
  app.writeSettings({ api: { port } })
  app.writeFlow('refund', { nodes: [{ id: 'ask', type: 'human_task', instructions: 'Refund it?' }] })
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
    await app.inMain(({ clipboard }) => clipboard.clear())
    await app.button(`Copy the ${what}`).click()
    await expect.poll(() => app.clipboard()).not.toBe('')
    return app.clipboard()
  }
  const [address, token] = [await copied('address'), await copied('token')]
  expect(address).toBe(`http://127.0.0.1:${port}`)
  expect(await page.content()).not.toContain(token)
  expect(await axeFindings(page, '[aria-label="HTTP API"]')).toEqual([])

  async function start(bearer) {
    const request = { method: 'POST', headers: { authorization: `Bearer ${bearer}` }, body: '{"workflow": "refund"}' }
    return (await fetch(`${address}/v1/runs`, request)).status
  }
  expect(await start(token)).toBe(202)
  await expect(page.getByText('/refund needs you')).toBeVisible()
  await app.button('Tasks').click()
  await page.getByRole('main').getByRole('button', { name: 'Approve' }).click()
  await expect(page.getByText('Nothing needs you')).toBeVisible()
  // Well before it would go by itself.
  await expect(page.getByText('/refund needs you')).toBeHidden({ timeout: 3000 })
  await app.button('Settings').click()

  await app.button('Renew the token').click()
  await app.button('Renew').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  const renewed = (await app.command('token')).stdout.trim()
  await expect(section).toContainText(`•${renewed.slice(-4)}`)
  expect([await start(token), await start(renewed)]).toEqual([401, 202])

  await section.getByRole('switch').click()
  await expect.poll(() => start(renewed).catch(() => 'closed')).toBe('closed')
})
