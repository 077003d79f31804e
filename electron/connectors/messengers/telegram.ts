import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { Refusal } from '#shared/errors.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import type { BotChats } from '#shared/telegram.ts'
import type { Feed, Inbox } from '#shared/triggers/records.ts'
import { isObject, type Json, type JsonObject, jsonOf, toText } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import type { HttpReply } from '../http/client.ts'
import { CODE_LENGTH, type Messenger, type PhoneAct, TOKEN } from './messenger.ts'
import { addressAt, type Endpoint, exchange, idOf } from './requests.ts'

const WAIT_S = 25
/** A server that does not wait must not be asked without a pause. */
const PAUSE_MS = 250

const outcome = z.object({ ok: z.boolean(), result: z.json().optional(), description: z.string().optional() })
const updates = z.array(z.looseObject({ update_id: z.number() }))

async function resultOf(reply: HttpReply): Promise<Json> {
  const { readText } = await import('../http/body.ts')
  const { status, url } = reply
  const { ok, result = null, description } = outcome.safeParse(jsonOf(await readText(reply))).data ?? {}
  if (ok) return result
  if (status === 401 || status === 404)
    throw new Refusal('Telegram does not know the bot’s token. Copy it from @BotFather again.', {
      code: 'credentials_refused',
      details: {},
    })
  if (status === 409)
    throw new Refusal(
      'Another program, another computer or a webhook takes this bot’s messages, and Telegram allows only one. Stop that, or make another bot.',
    )
  const message = `${url.host} answered with status ${status}${description ? `: ${excerpt(description, 200)}` : ''}.`
  throw status === 429 || status >= 500 ? new Error(message) : new Refusal(message)
}

function callBot(bot: Endpoint, method: string, json: JsonObject, signal: AbortSignal): Promise<Json> {
  const patience = (Number(json.timeout ?? 0) + 20) * 1000
  return exchange(bot, { path: method, json, patience, read: resultOf }, signal)
}

/** The address has the token in it, so only those who have that share the feed. */
export function botFeed(bot: Endpoint): Feed {
  return {
    id: idOf(addressAt(bot, '')),
    async read(keep, signal, waits) {
      // An offset confirms the updates before it. It is used once and never stored, since ids begin anew after a quiet week.
      let confirming = {}
      for (;;) {
        const asked = { ...confirming, timeout: waits ? WAIT_S : 0, allowed_updates: [] }
        const batch = updates.parse(await callBot(bot, 'getUpdates', asked, signal))
        keep(batch.map((update) => ({ id: String(update.update_id), body: update as JsonObject })))
        const last = batch.at(-1)
        confirming = last ? { offset: last.update_id + 1 } : {}
        if (!last && !waits) return
        if (!last) await sleep(PAUSE_MS, undefined, { signal })
      }
    },
  }
}

export function messageIn({ message, channel_post }: JsonObject): JsonObject | undefined {
  return [message, channel_post].find(isObject)
}

export function chatOf(message: Json | undefined): string {
  return toText(valueAt(message ?? null, ['chat', 'id']) ?? '')
}

/** Set where a message replies to one of Stepwell's tasks. */
export function taskCodeOf(message: JsonObject): string | undefined {
  const token = valueAt(message, ['reply_to_message', 'reply_markup', 'inline_keyboard', 0, 0, 'callback_data'])
  return typeof token === 'string' && TOKEN.test(token) ? token.slice(0, CODE_LENGTH) : undefined
}

function nameOf(named: Json | undefined): string {
  const { title, first_name, last_name, username } = isObject(named) ? named : ({} as JsonObject)
  return excerpt([title, first_name, last_name, username && `@${username}`].filter(Boolean).join(' '))
}

export async function chatsOf(bot: Endpoint, inbox: Inbox): Promise<BotChats> {
  const feed = botFeed(bot)
  const me = await callBot(bot, 'getMe', {}, new AbortController().signal)
  await inbox.catchUp(feed)
  const messages = inbox
    .after(feed, 0)
    .map(({ body }) => messageIn(body))
    .filter((message) => message !== undefined)
  const names = new Map(messages.reverse().map((message) => [chatOf(message), nameOf(message.chat)]))
  return { bot: toText(valueAt(me, ['username']) ?? ''), chats: Array.from(names, ([id, name]) => ({ id, name })) }
}

export function telegramMessenger(bot: Endpoint, chat: string): Messenger {
  const feed = botFeed(bot)
  const from = (person: Json | undefined): string => ['Telegram', nameOf(person)].filter(Boolean).join(', ')
  // With no parse_mode it is plain text. A preview would have Telegram fetch any address in it.
  const say = (text: string, more: JsonObject, signal: AbortSignal): Promise<Json> =>
    callBot(bot, 'sendMessage', { chat_id: chat, text, link_preview_options: { is_disabled: true }, ...more }, signal)

  function pressOf({ id = '', data, message, from: person }: JsonObject): PhoneAct | undefined {
    if (chatOf(message) !== chat || typeof data !== 'string' || !TOKEN.test(data)) return undefined
    return {
      token: data,
      from: from(person),
      // The first stops the button's spinner, and is refused if the press was long ago.
      reply: (text, signal) =>
        callBot(
          bot,
          'answerCallbackQuery',
          { callback_query_id: id, text: excerpt(text, 190), show_alert: true },
          signal,
        ).catch(() => say(text, {}, signal)),
    }
  }

  return {
    id: idOf(feed.id, chat),
    feed,
    mostButtons: 8,
    noteHelp: () => 'To add a note, reply to this message first.',
    async send({ title, lines, buttons = [] }, signal) {
      const inline_keyboard = buttons.map(({ label, token }) => [{ text: label, callback_data: token }])
      const more: JsonObject = buttons.length > 0 ? { reply_markup: { inline_keyboard } } : {}
      return toText(valueAt(await say([title, ...lines].join('\n'), more, signal), ['message_id']) ?? '')
    },
    withdraw: (message, signal) =>
      callBot(
        bot,
        'editMessageReplyMarkup',
        { chat_id: chat, message_id: Number(message), reply_markup: { inline_keyboard: [] } },
        signal,
      ),
    actOf(update) {
      if (isObject(update.callback_query)) return pressOf(update.callback_query)
      const message = messageIn(update)
      const code = message && taskCodeOf(message)
      if (!code || chatOf(message) !== chat || typeof message.text !== 'string') return undefined
      return { code, note: message.text, from: from(message.from), reply: (text, signal) => say(text, {}, signal) }
    },
  }
}
