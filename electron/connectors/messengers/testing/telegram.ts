import type { ServerResponse } from 'node:http'
import type { JsonObject } from '#shared/value.ts'
import { startServer } from '../../http/testing/servers.ts'

export const BOT_TOKEN = '4242:AAbot-token-for-tests'

export type SentMessage = {
  message_id: number
  chat: { id: number }
  text: string
  reply_markup?: { inline_keyboard: { text: string; callback_data: string }[][] }
}

export interface TestBot {
  url: string
  sent: SentMessage[]
  /** What presses were told. */
  toasts: string[]
  /** How often a reader was thrown out by another. */
  conflicts: number
  /** Set it to have every request answered with that status. */
  status?: number
  /** While this is set, offsets confirm nothing, as when the reader is killed first. */
  forgetsOffsets?: boolean
  nextId: number
  unconfirmed: JsonObject[]
  say(chat: number, text: string | undefined, more?: JsonObject): void
  press(chat: number, data: string): void
}

/** The Bot API as its documentation has it: updates stay until an offset passes them, and a second reader ends the first. */
export async function startBot(): Promise<TestBot> {
  let waiting: ServerResponse | undefined
  const give = (response: ServerResponse, result: unknown): unknown =>
    response.end(JSON.stringify({ ok: true, result }))
  const refuse = (response: ServerResponse, status: number): unknown =>
    response.writeHead(status).end(JSON.stringify({ ok: false, error_code: status, description: 'No' }))

  const { url } = await startServer(({ url: path, body }, response) => {
    const [, token, method] = /^\/bot([^/]*)\/(\w+)/.exec(decodeURIComponent(path)) ?? []
    const asked = JSON.parse(body || '{}')
    if (token !== BOT_TOKEN || bot.status) return refuse(response, bot.status ?? 401)
    if (method === 'getMe') return give(response, { id: 4242, is_bot: true, username: 'shop_bot' })
    if (method === 'answerCallbackQuery') return give(response, bot.toasts.push(asked.text) > 0)
    if (method === 'editMessageReplyMarkup') return give(response, delete bot.sent[asked.message_id - 1]?.reply_markup)
    if (method === 'sendMessage') {
      const { chat_id, text, reply_markup } = asked
      bot.sent.push({ message_id: bot.sent.length + 1, chat: { id: Number(chat_id) }, text, reply_markup })
      return give(response, bot.sent.at(-1))
    }
    if (method !== 'getUpdates') return refuse(response, 404)
    if (waiting) {
      bot.conflicts += 1
      refuse(waiting, 409)
      waiting = undefined
    }
    const due = bot.unconfirmed.filter(({ update_id }) => Number(update_id) >= (asked.offset ?? 0))
    if (!bot.forgetsOffsets) bot.unconfirmed = due
    if (due.length > 0 || !asked.timeout) return give(response, due.slice(0, 100))
    waiting = response
    response.on('close', () => {
      if (waiting === response) waiting = undefined
    })
  })

  function deliver(content: JsonObject): void {
    const update = { update_id: bot.nextId++, ...content }
    bot.unconfirmed.push(update)
    if (waiting) give(waiting, [update])
    waiting = undefined
  }
  const person = (id: number): JsonObject => ({ id, first_name: `Person ${id}` })
  const bot: TestBot = {
    url,
    sent: [],
    toasts: [],
    conflicts: 0,
    nextId: 5000,
    unconfirmed: [],
    say(chat, text, more) {
      const message = { message_id: bot.nextId, date: 1, chat: person(chat), from: person(chat) }
      deliver({ message: { ...message, ...(text !== undefined && { text }), ...more } })
    },
    press: (chat, data) =>
      deliver({ callback_query: { id: 'q', from: person(chat), message: { chat: person(chat) }, data } }),
  }
  return bot
}
