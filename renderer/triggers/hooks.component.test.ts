import { createHmac } from 'node:crypto'
import { once } from 'node:events'
import net from 'node:net'
import { expect, test } from '../testing/app.ts'
import { clipboard } from '../testing/electron.ts'

async function freePort() {
  const server = net.createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  await new Promise((resolve) => server.close(resolve))
  return port
}

async function openDialogFor(app, kind, flow) {
  app.settings({ hooks: { port: await freePort() } })
  app.workflow('f', flow)
  const page = await app.open('f')
  await app.button('Add a worker…').click()
  await page.getByRole('menuitem', { name: kind }).click()
  await app.button('Open it').click()
  await expect(app.button('Open it')).toBeHidden()
  return async (what) => {
    await app.button(`Copy the ${what}`).click()
    await expect(page.getByText(`Copied the ${what}`)).toBeVisible()
    return clipboard.readText()
  }
}

test('a webhook gets its secret in the dialog, which lists a refusal and listens for one', async ({ app }) => {
  const copy = await openDialogFor(app, 'A webhook', { nodes: [{ id: 'a', type: 'set', value: 1 }] })
  const { dialog } = app
  await app.button('Add').click()
  await expect(dialog).toContainText('Give it a secret.')
  await dialog.getByLabel('Sender').selectOption('github')
  await app.button('Make one').click()
  const [secret, address] = [await copy('secret'), await copy('address')]
  await expect(dialog).not.toContainText(secret)
  async function send(key) {
    const headers = { 'x-hub-signature-256': `sha256=${createHmac('sha256', key).update('{"n": 1}').digest('hex')}` }
    return (await fetch(address, { method: 'POST', body: '{"n": 1}', headers })).status
  }

  await app.button('Listen for one').click()
  await expect.poll(() => send('wrong')).toBe(401)
  await send(secret)
  await expect(dialog).toContainText('Its signature does not match.')
  await expect(dialog).toContainText('One came.')
  await app.button('Add').click()
  await expect(dialog).toBeHidden()
  expect(app.read('.agents/workers/f-webhook/WORKER.md')).toMatch(
    /verify: github,\s+secret: .\{secrets:hook_f_webhook\}/,
  )
  expect(await send(secret)).toBe(202)
})

test('a form needs no values for the workflow’s inputs, and its copied link opens the page', async ({ app }) => {
  const flow = { inputs: [{ name: 'scan', type: 'file' }], nodes: [{ id: 'a', type: 'set', value: 1 }] }
  const copy = await openDialogFor(app, 'A form', flow)
  await app.button('Make one').click()
  const link = await copy('link')
  await app.button('Add').click()
  await expect(app.dialog).toBeHidden()
  expect(await (await fetch(link)).text()).toContain('name="scan"')
})
