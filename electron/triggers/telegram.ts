import { z } from 'zod'
import { Refusal } from '#shared/errors.ts'
import { TELEGRAM_MEDIA, telegram } from '#shared/triggers/kinds/telegram.ts'
import type { Feed } from '#shared/triggers/records.ts'
import type { ConfigOf } from '#shared/triggers/registry.ts'
import { type JsonObject, toText } from '#shared/value.ts'
import { botFeed, chatOf, messageIn, taskCodeOf } from '../connectors/messengers/telegram.ts'
import type { TriggerContext } from './context.ts'
import { defineTrigger } from './define.ts'

/** The token is not read from the keychain at every poll. */
const FEED_KEPT_MS = 30_000

/** In the inbox, all up to `after` is dealt with. A chat that has got ahead of a busy one is in `ahead`. */
const place = z.object({ after: z.number(), ahead: z.record(z.string(), z.number()) })
type Context = TriggerContext<ConfigOf<'telegram'>, z.output<typeof place>>

async function feedOf({ config, endpoint }: Context): Promise<Feed> {
  return botFeed(await endpoint(config.connection))
}

async function skipAll(context: Context): Promise<() => void> {
  const { inbox, state } = context
  await inbox.catchUp(await feedOf(context))
  return () => state.advance({ after: inbox.latest(), ahead: {} })
}

/** A reply to a task on the phone is a note for that task. */
function startsRun(message: JsonObject): boolean {
  return ['text', ...TELEGRAM_MEDIA].some((key) => key in message) && taskCodeOf(message) === undefined
}

export const telegramTrigger = defineTrigger(telegram, {
  state: place,
  stateKey: ({ connection }) => connection,
  waiting: 'Its messages are waiting.',
  memory: (): { feed?: Feed; at: number } => ({ at: 0 }),
  prepare({ config }) {
    if (config.chats.length === 0)
      throw new Refusal('This worker listens to no chat yet. Click its card, and press Find the chat.')
  },
  skipExisting: skipAll,
  async edited(context, before) {
    // A bot that cannot be reached does not keep the file from being saved. Its poll says what is wrong.
    const isNewBot = before?.connection !== context.config.connection
    return (isNewBot && (await skipAll(context).catch(() => undefined))) || (() => undefined)
  },
  async *poll(context, memory) {
    const { config, inbox, state, isRunning } = context
    if (!memory.feed || Math.abs(Date.now() - memory.at) > FEED_KEPT_MS) {
      memory.feed = await feedOf(context)
      memory.at = Date.now()
    }
    const { feed } = memory
    const fault = inbox.listen(feed)

    let { after, ahead } = state.value ?? { after: inbox.latest(), ahead: {} }
    /** The chats that have a message waiting its turn. */
    const busy = new Set<string>()
    for (const { key, body } of inbox.after(feed, after)) {
      const message = messageIn(body)
      const chat = chatOf(message)
      if (message && config.chats.includes(chat) && startsRun(message) && key > (ahead[chat] ?? 0)) {
        if (busy.has(chat) || isRunning('chat.id', Number(chat))) {
          busy.add(chat)
          continue
        }
        ahead = { ...ahead, [chat]: key }
        const [next, text] = [{ after, ahead }, toText(message.text ?? message.caption ?? '')]
        let isClaimed = false
        const claim = (): boolean => {
          isClaimed = state.advance(next)
          return isClaimed
        }
        yield { input: text, trigger: { ...message, text }, claim }
        if (!isClaimed) return
      }
      if (busy.size === 0) after = key
    }
    state.advance({ after, ahead: busy.size > 0 ? ahead : {} })
    if (!fault) return
    memory.feed = undefined
    throw fault
  },
})
