import type { BotChats } from '../telegram.ts'
import { gives, text, workspace } from './call.ts'

export const PHONE_CALLS = {
  /** Sends a message, and makes sure that an answer could come back. */
  'phone.test': gives<void>()({}),
  /** Why the phone cannot be reached just now. */
  'phone.fault': gives<string | null>()({}),
  /** Of the bot whose token is being typed, or else of the one in the settings. */
  'phone.chats': gives<BotChats>()({ token: text.optional() }),
  'connections.chats': gives<BotChats>()({ workspace, name: text }),
}
