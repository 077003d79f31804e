import { expect, test, vi } from 'vitest'
import { startServer } from '../connectors/http/testing/servers.ts'
import { BOT_TOKEN, startBot, type TestBot } from '../connectors/messengers/testing/telegram.ts'
import type { Service } from '../service/service.ts'
import { TriggerWorkspace } from '../service/triggers/testing/trigger-workspace.ts'

const SAY = { nodes: [{ id: 'say', type: 'set', value: '{{ trigger.chat.id }} {{ trigger.text }}' }] }
const FRONT = 'telegram: {connection: bot, chats: [1, -2]}\npermissions: [web]'

async function withBot(f: object = SAY): Promise<{ space: TriggerWorkspace; bot: TestBot }> {
  const [space, bot] = [new TriggerWorkspace({ f }), await startBot()]
  vi.stubEnv('STEPWELL_SECRET_BOT', BOT_TOKEN)
  space.settings({ web: { allow_private: true } })
  space.write('.agents/connections/bot.yaml', `base_url: ${bot.url}/bot{secrets:bot}`)
  return { space, bot }
}

const inputs = (space: TriggerWorkspace, worker = 'job'): string[] =>
  space.runs.filter((run) => run.worker === worker).map(({ input }) => input)

function until(space: TriggerWorkspace, check: () => unknown, services: Service[] = [space.service]): Promise<unknown> {
  return vi.waitFor(
    async () => {
      await Promise.all(services.map((service) => space.tick(service)))
      check()
    },
    { timeout: 20_000, interval: 20 },
  )
}

test('only new messages from its chats start runs', async () => {
  const { space, bot } = await withBot()
  bot.say(1, 'before')
  await space.enable(FRONT)
  bot.say(9, 'a stranger')
  bot.say(-2, undefined, { new_chat_members: [] })
  bot.say(1, 'hello')
  bot.say(-2, undefined, { photo: [], caption: 'a receipt' })
  await until(space, () => expect(space.runs.map(({ output }) => output)).toEqual(['1 hello', '-2 a receipt']))
  expect(JSON.stringify(space.runs)).not.toContain(BOT_TOKEN)
})

test('two workers in two processes share one reader, and each gets each message once', async () => {
  const { space, bot } = await withBot()
  await space.enable(FRONT)
  await space.enable(FRONT, '', 'second')
  const texts = ['a', 'b', 'c', 'd']
  for (const text of texts) bot.say(1, text)
  await until(space, () => expect([inputs(space), inputs(space, 'second')]).toEqual([texts, texts]), [
    space.service,
    space.another(),
  ])
  expect([bot.conflicts, bot.unconfirmed]).toEqual([0, []])
})

test('what is delivered again after a restart runs no second time, and ids may begin anew', async () => {
  const { space, bot } = await withBot()
  await space.enable(FRONT)
  bot.forgetsOffsets = true
  bot.say(1, 'once')
  await until(space, () => expect(space.runs).toMatchObject([{ status: 'done' }]))
  space.quit()
  bot.nextId = 7
  bot.say(1, 'meanwhile')
  await until(space, () => expect(inputs(space)).toEqual(['once', 'meanwhile']))
})

test('a chat’s next message waits for its run, through a change of the chats, and holds up no other chat', async () => {
  const held: (() => unknown)[] = []
  const slow = await startServer(({ url }, response) =>
    url === '/first' ? held.push(() => response.end()) : response.end(),
  )
  const { space, bot } = await withBot({ nodes: [{ id: 'get', type: 'api_call', url: `${slow.url}/{{ input }}` }] })
  await space.enable(FRONT)
  bot.say(1, 'first')
  bot.say(1, 'second')
  bot.say(-2, 'other')
  await until(space, () => expect([inputs(space), held.length]).toEqual([['first', 'other'], 1]))
  const text = space.read('.agents/workers/job/WORKER.md') ?? ''
  await space.service.triggers.save(space.folder, 'job', text.replace('-2]', '-2, 3]'), text)
  await space.tick()
  expect(inputs(space)).toHaveLength(2)
  held[0]?.()
  await until(space, () => expect(inputs(space)).toEqual(['first', 'other', 'second']))
})

test('a bot that something else reads is told of, and a wrong token keeps the worker off', async () => {
  const { space, bot } = await withBot()
  await space.enable(FRONT)
  bot.status = 409
  await until(space, () => expect(space.notices).toMatchObject([{ message: expect.stringContaining('only one') }]))
  bot.status = undefined
  vi.stubEnv('STEPWELL_SECRET_BOT', '1:wrong-token')
  await expect(space.enable(FRONT, '', 'second')).rejects.toThrow('does not know the bot’s token')
})

test('an edit to its connection from outside switches it off', async () => {
  const { space, bot } = await withBot()
  await space.enable(FRONT)
  space.write('.agents/connections/bot.yaml', `base_url: ${bot.url}/other{secrets:bot}`)
  expect(space.listed()).toMatchObject({ enabled: false, notice: expect.stringContaining('bot.yaml was changed') })
})

test.each([
  ['{connection: bot}', 'at least one chat'],
  ['{connection: bot, chats: ["@ann"]}', 'not its name'],
  ['{connection: bott, chats: 1}', 'Did you mean "bot"?'],
])('%s is refused', async (keys, reason) => {
  const { space } = await withBot()
  await expect(space.enable(`telegram: ${keys}`)).rejects.toThrow(reason)
})

test('the chats that have written are found by name', async () => {
  const { space, bot } = await withBot()
  for (const chat of [1, 2, 1]) bot.say(chat, 'hi')
  expect(await space.service.phone.chatsThrough(space.folder, 'bot')).toEqual({
    bot: 'shop_bot',
    chats: [1, 2].map((id) => ({ id: `${id}`, name: `Person ${id}` })),
  })
})
