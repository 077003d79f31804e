import { text } from './schema/schemas.ts'

export const chatId = text
  .transform((typed) => typed.trim())
  .refine((id) => /^-?\d+$/.test(id), 'needs a chat’s id, which is a number such as 123456789, and not its name.')

/** A bot's name, and the chats that have lately written to it, the latest first. */
export interface BotChats {
  bot: string
  chats: { id: string; name: string }[]
}
