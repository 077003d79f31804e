import { expect, test, vi } from 'vitest'
import { startServer } from '../electron/connectors/http/testing/servers.ts'
import { BOT_TOKEN, startBot } from '../electron/connectors/messengers/testing/telegram.ts'
import { TestWorkspace } from '../electron/testing/workspace.ts'

async function made(template): Promise<TestWorkspace> {
  const space = new TestWorkspace()
  await space.service.workflows.create(space.folder, 'mine', '', 'bypass', template)
  space.settings({ mode: 'bypass', web: { allow_private: true } })
  return space
}

test('a feed’s entries are told once', async () => {
  const space = await made('watch-a-feed')
  const site = await startServer(({ method }, response) =>
    response.end(method === 'GET' ? space.read('samples/feed.xml') : ''),
  )
  const inputs = { address: `${site.url}/feed`, tell_url: `${site.url}/topic` }
  const { output, error } = await space.run('mine', { inputs })
  expect(output, `${error}`).toContain('- Prices rise in April https://example.com/news/prices\n- Recycled')
  expect(await space.run('mine', { inputs })).toMatchObject({ status: 'done', quiet: true })
  expect(await space.run('mine')).toMatchObject({ status: 'done', quiet: true })
  expect([space.read('news.md'), site.requests.flatMap(({ body }) => body || [])]).toEqual([output, [output]])
})

test('of a page, only what comes after the first run is told', async () => {
  const space = await made('watch-a-feed')
  let page = '<!DOCTYPE html><h1>Jobs</h1><p>None today.</p>'
  const site = await startServer((_, response) => response.setHeader('content-type', 'text/html').end(page))
  const inputs = { address: site.url }
  expect(await space.run('mine', { inputs })).toMatchObject({ status: 'done', quiet: true })
  page = page.replace('None today.', 'A binder is wanted.')
  await space.run('mine', { inputs })
  expect(space.read('news.md')).toMatch(/^## [\d-]+\n\n- A binder is wanted\.\n$/)
})

test('the bot answers in the chat and remembers it, once it has one', async () => {
  const [space, bot] = [await made('documents-bot'), await startBot()]
  const model = await space.model(() => 'Until 14:00. (shop.md)')
  const { triggers } = space.service
  expect(await space.run('mine', { input: 'When is the shop open?' })).toMatchObject({
    output: 'Until 14:00. (shop.md)',
  })
  await expect(triggers.switchOn(space.folder, 'mine')).rejects.toThrow('no chat yet')

  vi.stubEnv('STEPWELL_SECRET_TELEGRAM_TOKEN', BOT_TOKEN)
  const [connection, worker] = ['.agents/connections/telegram.yaml', '.agents/workers/mine/WORKER.md']
  space.write(connection, `${space.read(connection)}base_url: ${bot.url}\n`)
  space.write(worker, `${space.read(worker)}`.replace('chats: []', 'chats: [7]'))
  await triggers.switchOn(space.folder, 'mine')
  triggers.scheduler.start()
  bot.say(7, 'Is the shop open on Saturdays?')
  bot.say(7, undefined, { sticker: {} })
  bot.say(7, 'And can goods be returned?')
  await vi.waitFor(() => expect(bot.sent).toHaveLength(3), 20_000)
  expect(bot.sent.map(({ chat, text }) => `${chat.id} ${text.slice(0, 10)}`)).toEqual([
    '7 Until 14:0',
    '7 I can only',
    '7 Until 14:0',
  ])
  expect(JSON.stringify(model.requests.at(-1))).toContain('Is the shop open on Saturdays?')
})
