import { vi } from 'vitest'
import { expect, test } from '../testing/app.ts'
import { Tray } from '../testing/electron.ts'

const ASK = { id: 'ask', type: 'human_task', instructions: 'Refund it?' }

test('failures that come together are one message, which leads to them all', async ({ app }) => {
  app.workflow('f', { nodes: [{ id: 'read', type: 'read_file', path: '{{ input }}' }] })
  const page = await app.launch()
  const messages = page.locator('.toast')
  for (const input of ['a.txt', 'b.txt', 'c.txt']) await app.command('run', 'f', input)
  await expect(messages).toHaveText([/^3 runs of \/f failed.*c\.txt, b\.txt, a\.txt/])
  await messages.getByRole('button', { name: 'Show' }).click()
  await expect(page.getByRole('table', { name: 'Runs' }).locator('tbody tr')).toHaveCount(3)

  await app.command('run', 'f', 'd.txt')
  await expect(messages).toHaveText([/^\/f failed.*d\.txt/])
})

test('the message of a failure goes when its run is opened', async ({ app }) => {
  app.workflow('f', { nodes: [{ id: 'read', type: 'read_file', path: '{{ input }}' }] })
  const page = await app.launch()
  // It would go by itself after a while.
  const { setTimeout } = app.window
  vi.spyOn(app.window, 'setTimeout').mockImplementation((work, ms) => (ms > 10_000 ? 0 : setTimeout(work, ms)))
  await app.button('Runs').click()
  await app.command('run', 'f', 'a.txt')
  await expect(page.locator('.toast')).toHaveText([/^\/f failed/])
  await app.button('a.txt').click()
  await expect(app.runStatus).toHaveText('Failed')
  await expect(page.locator('.toast')).toHaveCount(0)
})

test('tasks are one message too, and the tray has each with its subject', async ({ app }) => {
  const setMenu = vi.spyOn(Tray.prototype, 'setContextMenu')
  const labels = () => setMenu.mock.lastCall[0].items.filter(({ visible }) => visible).map(({ label }) => label)
  app.workflow('refund', { subject: 'Order {{ input }}', nodes: [ASK] })
  const page = await app.launch()
  for (const input of ['A-7', 'Tea & tins']) await app.command('run', 'refund', input)
  await expect(page.locator('.toast')).toHaveText([/^2 new tasks.*Order Tea & tins, Order A-7/])
  await vi.waitFor(
    () =>
      expect(labels().filter((label) => label.startsWith('/'))).toEqual([
        '/refund: Order A-7 · Refund it?',
        '/refund: Order Tea && tins · Refund it?',
      ]),
    10_000,
  )
  await page.locator('.toast').getByRole('button', { name: 'Answer' }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Tasks')
})
