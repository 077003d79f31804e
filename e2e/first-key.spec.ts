import { once } from 'node:events'
import { FutureProvider, RIGHT_KEY } from '../electron/testing/provider.ts'
import { expect, test } from './support/model.ts'

test('a pasted key leads to a streamed answer, from a provider that has none of today’s models', async ({
  app,
  keychain: _,
}) => {
  using provider = await FutureProvider.start()
  const rest = new AbortController()
  provider.pause = once(rest.signal, 'abort')
  provider.reply = () => 'Tea sales are up, and tins are low.'
  app.writeSettings(provider.settings)
  app.writeFlow('brief', { nodes: [{ id: 'draft', type: 'agent', instructions: 'Write.' }] })
  const page = await app.open('brief')

  await app.button('Settings').click()
  await page.getByLabel('Key for Groq', { exact: true }).fill(RIGHT_KEY)
  await page.keyboard.press('Enter')
  await expect(page.getByText(/groq\/heron-8 answered in [\d,]+ ms, and is your model now/)).toBeVisible()
  await expect(page.getByLabel('Model', { exact: true })).toHaveValue('groq/heron-8')
  expect(provider.called).toEqual(['heron-9', 'heron-8'])

  await app.button('Studio').click()
  await app.run()
  await app.runPanel.getByRole('tab', { name: 'Stream' }).click()
  const answer = app.runPanel.getByRole('article').getByRole('paragraph')
  await expect(answer).toHaveText('Tea sales are up,')
  rest.abort()
  await expect(app.runStatus).toHaveText('Done')
  await expect(answer).toHaveText('Tea sales are up, and tins are low.')
})
