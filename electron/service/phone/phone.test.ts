import { expect, test, vi } from 'vitest'
import { READY_FORMS } from '#shared/forms/ready-forms.ts'
import { receiptMarkdown } from '#shared/run/receipt-text.ts'
import type { JsonObject } from '#shared/value.ts'
import { BOT_TOKEN, type SentMessage, startBot, type TestBot } from '../../connectors/messengers/testing/telegram.ts'
import { TriggerWorkspace } from '../triggers/testing/trigger-workspace.ts'

const CHAT = 77
const ASK = { id: 'ask', type: 'human_task', instructions: 'Pay it?', input: 'The account is 555-0199' }
const asking = (more = {}): object => ({ nodes: [{ ...ASK, ...more }] })
const formCalled = (name: string): object | undefined => READY_FORMS.find(({ label }) => label === name)?.form

async function withPhone(f: object, more: JsonObject = {}): Promise<{ space: TriggerWorkspace; bot: TestBot }> {
  const [space, bot] = [new TriggerWorkspace({ f }), await startBot()]
  vi.stubEnv('STEPWELL_SECRET_PHONE', BOT_TOKEN)
  space.settings({ phone: { telegram: { server: bot.url, token: '{secrets:phone}', chat: CHAT }, ...more } })
  await space.service.phone.tick()
  return { space, bot }
}

function until(space: TriggerWorkspace, check: () => unknown): Promise<unknown> {
  return vi.waitFor(() => space.service.phone.tick().then(check), { timeout: 20_000, interval: 20 })
}

function buttonsOf(message: SentMessage | undefined): Record<string, string> {
  const buttons = message?.reply_markup?.inline_keyboard.flat() ?? []
  return Object.fromEntries(buttons.map(({ text, callback_data }) => [text, callback_data]))
}

test('a task goes out once with only its title and subject, and is answered with a note', async () => {
  const { space, bot } = await withPhone(asking())
  const { run } = await space.run('f', { input: 'Invoice 12' })
  await Promise.all([space.service.phone.tick(), space.another().phone.tick()])
  space.quit()
  await space.service.phone.tick()
  expect(bot.sent).toMatchObject([
    { text: '/f needs you\nInvoice 12\nPay it?\nTo add a note, reply to this message first.', chat: { id: CHAT } },
  ])
  bot.say(CHAT, 'Only this once', { reply_to_message: JSON.parse(JSON.stringify(bot.sent[0])) })
  bot.press(CHAT, buttonsOf(bot.sent[0]).Approve)
  await until(space, () => expect(bot.toasts).toEqual(['Answered: Approve']))
  const receipt = await space.rest(run)
  expect(receipt).toMatchObject({ status: 'done', data: { action: 'approve', note: 'Only this once' } })
  expect(receiptMarkdown(receipt)).toContain('ask: The answer "approve" came from the phone (Telegram, Person 77).')
  expect([buttonsOf(bot.sent[0]), bot.conflicts]).toEqual([{}, 0])
})

test('a made-up or used button, and a stranger’s press, answer nothing and learn nothing', async () => {
  const { space, bot } = await withPhone({
    nodes: [ASK, { ...ASK, id: 'again' }],
    edges: [{ from: 'ask', to: 'again' }],
  })
  const { run } = await space.run('f')
  await space.service.phone.tick()
  const { Approve, Reject } = buttonsOf(bot.sent[0])
  bot.press(9, Reject)
  bot.press(CHAT, Reject.slice(0, 5) + '0'.repeat(32))
  bot.press(CHAT, Approve)
  await until(space, () => expect(bot.toasts).toHaveLength(2))
  await space.rest(run)
  space.clock.pass(60_000)
  bot.press(CHAT, Approve)
  await until(space, () => expect(bot.toasts).toHaveLength(3))
  expect(bot.toasts).toEqual(['That button no longer works.', 'Answered: Approve', 'That button no longer works.'])
  expect(await space.rest(run)).toMatchObject({ status: 'waiting', tasks: [{ step: 'again' }] })
})

test('the answer is checked like any other, and its button works once it would pass', async () => {
  const { space, bot } = await withPhone(asking({ form: formCalled('A note') }))
  const { run } = await space.run('f')
  await space.service.phone.tick()
  const { Send } = buttonsOf(bot.sent[0])
  bot.press(CHAT, Send)
  await until(space, () => expect(bot.toasts).toEqual([expect.stringContaining('Not taken')]))
  bot.say(CHAT, 'Here it is', { reply_to_message: JSON.parse(JSON.stringify(bot.sent[0])) })
  bot.press(CHAT, Send)
  await until(space, () => expect(bot.toasts).toHaveLength(2))
  expect((await space.rest(run)).data).toEqual({ action: 'send', note: 'Here it is' })
})

test('a task whose workflow has changed is not answered from there', async () => {
  const { space, bot } = await withPhone(asking())
  await space.run('f')
  await space.service.phone.tick()
  space.workflow('f', asking({ instructions: 'Pay twice?' }))
  bot.press(CHAT, buttonsOf(bot.sent[0]).Approve)
  await until(space, () => expect(bot.toasts).toEqual([expect.stringContaining('has changed')]))
  expect(space.service.tasks.count()).toBe(1)
})

test.each([
  ['a form that needs a field', { ...ASK, form: formCalled('A choice') }, []],
  ['a script', { id: 'a', type: 'script', skill: 'kit', script: 'go' }, ['Reject']],
  ['a new host', { id: 'a', type: 'api_call', url: 'http://127.0.0.1:9/' }, ['Reject']],
  ['a save over a script', { id: 'a', type: 'save_file', path: '.agents/skills/kit/scripts/go.mjs' }, ['Reject']],
  ['a save', { id: 'a', type: 'save_file', path: 'out.txt' }, ['Approve', 'Reject']],
])('the buttons for %s', async (_, step, labels) => {
  const { space, bot } = await withPhone({ mode: 'ask', nodes: [step] })
  space.settings({ web: { allow_private: true } })
  space.write('.agents/skills/kit/SKILL.md', '---\ndescription: A kit\n---\nA kit')
  space.write('.agents/skills/kit/scripts/go.mjs', 'console.log(1)')
  expect(await space.run('f', { input: 'x' })).toMatchObject({ status: 'waiting' })
  await space.service.phone.tick()
  expect(bot.sent.map((message) => Object.keys(buttonsOf(message)))).toEqual([labels])
})

test('wrong settings are the phone’s fault only where there is one', async () => {
  const without = new TriggerWorkspace()
  without.settings({ mode: 'nonsense' })
  await without.service.phone.tick()
  expect(without.service.phone.fault).toBeNull()
  const { space } = await withPhone(asking())
  space.settings({ mode: 'nonsense' })
  await space.service.phone.tick()
  expect(space.service.phone.fault).toContain('settings.yaml')
})

test('details go only when they are asked for', async () => {
  const { space, bot } = await withPhone(asking(), { details: true })
  await space.run('f')
  await space.service.phone.tick()
  expect(bot.sent[0]?.text).toContain('555-0199')
})

test('what is to be approved comes whole, before the long item that it was made from', async () => {
  const entry = { title: 'Tea is up', date: null, text: 'A dry spring. '.repeat(100) }
  const nodes = [
    { id: 'each', type: 'group', for_each: JSON.stringify([entry]) },
    { ...ASK, parent: 'each', input: 'Tea costs more.' },
  ]
  const { space, bot } = await withPhone({ nodes }, { details: true })
  await space.run('f')
  await space.service.phone.tick()
  expect(bot.sent[0]?.text).toContain('Pay it?\nTea costs more.\n\ntitle: Tea is up\ntext: A dry spring.')
})

test('of many tasks ten go out and the rest are counted, and each answer brings the next', async () => {
  const { space, bot } = await withPhone(asking())
  for (let number = 1; number <= 13; number += 1) await space.run('f', { input: `n${number}` })
  await space.service.phone.tick()
  expect(bot.sent.slice(10)).toMatchObject([
    { text: expect.stringContaining('3 workflow tasks waiting: n11, n12, n13') },
  ])
  bot.press(CHAT, buttonsOf(bot.sent[0]).Approve)
  await until(space, () => expect(bot.sent.slice(11)).toMatchObject([{ text: expect.stringContaining('\nn11\n') }]))
})

test('a failure is told once without its error, when the messenger is back', async () => {
  const { space, bot } = await withPhone({ nodes: [{ id: 'load', type: 'read_file', path: 'private.md' }] })
  bot.status = 502
  await space.run('f', { input: 'order 7' })
  await space.service.phone.tick()
  expect(space.service.phone.fault).toContain('502')
  bot.status = undefined
  space.clock.pass(30_000)
  await space.service.phone.tick()
  await space.run('f', { input: 'order 8' })
  await space.service.phone.tick()
  expect([bot.sent.map(({ text }) => text), space.service.phone.fault]).toEqual([['/f failed\norder 7'], null])
})

test('the buttons that went to an earlier chat stop working', async () => {
  const { space, bot } = await withPhone(asking())
  await space.run('f')
  await space.service.phone.tick()
  space.settings({ phone: { telegram: { server: bot.url, token: '{secrets:phone}', chat: 78 } } })
  await space.service.phone.tick()
  expect(bot.sent.map(({ chat }) => chat.id)).toEqual([CHAT, 78])
  bot.press(78, buttonsOf(bot.sent[0]).Approve)
  await until(space, () => expect(bot.toasts).toEqual(['That button no longer works.']))
})

test('a worker shares the phone’s bot, and a note starts no run', async () => {
  const { space, bot } = await withPhone(asking())
  vi.stubEnv('STEPWELL_SECRET_BOT', BOT_TOKEN)
  space.settings({ web: { allow_private: true } })
  space.write('.agents/connections/bot.yaml', `base_url: ${bot.url}/bot{secrets:bot}/`)
  await space.enable(`telegram: {connection: bot, chats: ${CHAT}}`)
  bot.say(CHAT, 'one')
  await until(space, () => space.tick().then(() => expect(bot.sent).toHaveLength(1)))
  bot.say(CHAT, 'a note', { reply_to_message: JSON.parse(JSON.stringify(bot.sent[0])) })
  bot.say(CHAT, 'two')
  await until(space, () =>
    space.tick().then(() => expect(space.runs.map(({ input }) => input)).toEqual(['one', 'two'])),
  )
  expect(bot.conflicts).toBe(0)
})

test('a worker that cannot start its run is told of once, without the reason', async () => {
  const { space, bot } = await withPhone(asking())
  vi.stubEnv('STEPWELL_SECRET_BOT', BOT_TOKEN)
  space.settings({ web: { allow_private: true } })
  space.write('.agents/connections/bot.yaml', `base_url: ${bot.url}/bot{secrets:bot}/`)
  await space.enable(`telegram: {connection: bot, chats: ${CHAT}}`)
  vi.stubEnv('STEPWELL_SECRET_BOT', undefined)
  await Promise.all([space.tick(), space.tick(space.another())])
  await space.service.phone.tick()
  space.clock.pass(3_600_000)
  await space.service.phone.tick()
  expect(bot.sent.map(({ text }) => text)).toEqual(['The worker job could not start its run'])
})

test('a trial’s task stays at the desk, and takes no real task’s turn', async () => {
  const { space, bot } = await withPhone(asking())
  for (let number = 1; number <= 12; number += 1) await space.run('f', { input: 'tried', trial: true })
  await space.run('f', { input: 'real' })
  await space.service.phone.tick()
  bot.press(CHAT, buttonsOf(bot.sent[0]).Approve)
  await until(space, () => expect(bot.toasts).toEqual(['Answered: Approve']))
  expect(bot.sent.map(({ text }) => text.split('\n')[1])).toEqual(['real'])
})
