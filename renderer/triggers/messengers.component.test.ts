import { vi } from 'vitest'
import { startServer } from '../../electron/connectors/http/testing/servers.ts'
import { BOT_TOKEN, startBot } from '../../electron/connectors/messengers/testing/telegram.ts'
import { expect, test } from '../testing/app.ts'

const FLOW = { nodes: [{ id: 'say', type: 'set', value: '{{ input }}' }] }

async function addWorker(app, kind): Promise<void> {
  await app.button('Add a worker…').click()
  await app.page.getByRole('menuitem', { name: kind }).click()
}

test('a bot’s chat is found by writing to it, and an alert’s workflows are chosen', async ({ app }) => {
  const bot = await startBot()
  vi.stubEnv('STEPWELL_SECRET_BOT', BOT_TOKEN)
  app.settings({ web: { allow_private: true } })
  app.write('.agents/connections/bot.yaml', `app: telegram\nbase_url: ${bot.url}\nauth: {token: "{secrets:bot}"}`)
  for (const name of ['f', 'nightly']) app.workflow(name, FLOW)
  await app.open('f')
  const field = (label) => app.dialog.getByLabel(label, { exact: true })

  await addWorker(app, 'A Telegram bot')
  await expect(field('Bot')).toContainText('bot')
  await field('Bot').selectOption('bot')
  await app.button('Add').click()
  await expect(field('Chats')).toHaveAccessibleDescription('Add at least one chat.')
  await app.button('Find the chat').click()
  await expect(app.dialog).toContainText('send any message to @shop_bot')
  bot.say(7, 'Hello')
  await app.button('Use Person 7').click()
  await app.button('Add').click()
  await expect(app.inspector.getByRole('switch', { name: 'When bot gets a message, in 1 chat' })).toBeChecked()

  await addWorker(app, 'A failure')
  await expect(field('When this fails')).toContainText('/nightly')
  await field('When this fails').selectOption('nightly')
  await app.button('Add').click()
  await expect(app.inspector.getByRole('switch', { name: 'When /nightly fails' })).toBeChecked()
  expect(app.service.runs.heads(app.folder)).toEqual([])
  bot.say(7, 'Again')
  await expect.poll(() => app.service.runs.heads(app.folder), { timeout: 20_000 }).toHaveLength(1)
})

test('a bot and a mail account are made from the worker’s dialog, which then has them chosen', async ({ app }) => {
  app.workflow('f', { nodes: [{ id: 'mails', type: 'read_mail' }] })
  await app.open('f')
  const field = (label) => app.dialog.getByLabel(label, { exact: true })

  await addWorker(app, 'A Telegram bot')
  await app.button('New connection').click()
  await expect(field('Name')).toBeFocused()
  await field('Token').fill(BOT_TOKEN)
  await app.dialog.getByRole('button', { name: 'Save' }).click()
  await expect(field('Bot')).toHaveValue('telegram')
  await expect(app.button('New connection')).toBeVisible()
  await app.button('Cancel').click()

  await expect(app.button('1 problem')).toBeVisible()
  await addWorker(app, 'New mail')
  await app.button('New mail account').click()
  await expect(field('Name')).toBeFocused()
  await field('IMAP server').fill('127.0.0.1')
  await field('User').fill('me@example.com')
  await app.dialog.getByRole('button', { name: 'Save' }).click()
  await expect(app.button('New mail account')).toBeVisible()
  await expect(field('Account')).toHaveValue('work')
  await app.button('Cancel').click()
  await expect(app.button('1 problem')).toBeHidden()
})

test('the phone is set up with a topic that is hard to guess, tested, and removed', async ({ app }) => {
  const ntfy = await startServer((_, response) => response.end('{"id": "a", "event": "open", "topic": "t"}\n'))
  app.workflow('f', FLOW)
  await app.open('f')
  await app.button('Settings').click()
  await app.button('Set up your phone').click()
  await app.dialog.getByLabel('Server', { exact: true }).fill(ntfy.url)
  await app.button('Save and test').click()
  await expect(app.page.getByRole('region', { name: 'Phone' })).toContainText('A message is on its way')
  const sent = ntfy.requests.find(({ url }) => url === '/')
  expect(JSON.parse(`${sent?.body}`).topic).toMatch(/^stepwell-\w{20}$/)
  await app.button('Remove the phone').click()
  await app.button('Remove').click()
  await expect(app.button('Set up your phone')).toBeVisible()
})
