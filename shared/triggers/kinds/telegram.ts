import { z } from 'zod'
import { group, plainText, required, textList } from '../../schema/setting.ts'
import { BOOLEAN, listOf, NUMBER, orNull, recordOf, type Shape, STRING, UNKNOWN } from '../../schema/shape.ts'
import { chatId } from '../../telegram.ts'
import { counted } from '../../wording.ts'
import { defineTriggerKind } from '../definition.ts'

/** What a person can send in place of text. A message with none of these is Telegram's own, as when someone joins. */
export const TELEGRAM_MEDIA = [
  'photo',
  'document',
  'voice',
  'audio',
  'video',
  'video_note',
  'sticker',
  'location',
  'contact',
]

const MAYBE = orNull(STRING)
const NAMES = { id: NUMBER, first_name: MAYBE, last_name: MAYBE, username: MAYBE }
const withOthers = (fields: Record<string, Shape>): Shape => ({ kind: 'record', fields, others: UNKNOWN })

/** An empty list is for a template, whose worker cannot be switched on as it is. */
const chats = z.preprocess(
  (value) => (value === undefined ? value : [value].flat()),
  z.array(chatId, 'needs at least one chat, since anyone can write to a bot.'),
)

export const telegram = defineTriggerKind({
  label: 'A Telegram bot',
  description: 'Starts it for each chat message to your bot.',
  icon: 'message',
  keys: {
    telegram: group(
      { label: 'Telegram' },
      {
        connection: required(plainText({ label: 'Bot' }, 'connection')),
        chats: required({ ...textList({ label: 'Chats' }), schema: chats }),
      },
    ),
  },
  form: 'bot',
  missing: 'Choose the bot, and the chats that it listens to.',
  awaited: 'When a message comes',
  input: 'event',
  shape: recordOf({
    text: STRING,
    message_id: NUMBER,
    message_thread_id: orNull(NUMBER),
    date: NUMBER,
    chat: withOthers({ ...NAMES, type: STRING, title: MAYBE }),
    from: withOthers({ ...NAMES, is_bot: BOOLEAN, language_code: MAYBE }),
    reply_to_message: UNKNOWN,
    entities: orNull(listOf(UNKNOWN)),
    caption: MAYBE,
    ...Object.fromEntries(TELEGRAM_MEDIA.map((name) => [name, UNKNOWN])),
  }),
  read: ({ telegram }) => telegram,
  needs: ({ connection }) => ({ connections: [connection] }),
  describe: ({ connection, chats }) =>
    chats.length === 0
      ? 'No chat is chosen yet'
      : `When ${connection} gets a message, in ${counted(chats.length, 'chat')}`,
})
