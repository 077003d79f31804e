import { z } from 'zod'
import type { ChatDraft, ChatListing, SlashCommand, Transcript, Turn } from '../chat.ts'
import { keysAndValues } from '../schema/schemas.ts'
import { gives, run, text, workspace } from './call.ts'

const chat = text
/** Null stands for the conversation that the next message will begin. */
const place = { workspace, chat: chat.nullable() }

export const CHAT_CALLS = {
  /** Latest first. */
  'chats.list': gives<ChatListing[]>()({ workspace }),
  /** The one that was last typed or spoken in. */
  'chats.latest': gives<string | null>()({ workspace }),
  'chats.ofRun': gives<string | null>()({ run }),
  'chats.turns': gives<Turn[]>()({ chat }),
  'chats.transcript': gives<Transcript>()({ run }),
  'chats.commands': gives<SlashCommand[]>()({ workspace }),
  'chats.send': gives<{ chat: string; run: string }>()({ ...place, text, inputs: keysAndValues }),
  'chats.rename': gives<void>()({ chat, title: text }),
  /** Stops its runs, and keeps their receipts. */
  'chats.delete': gives<void>()({ chat }),
  'chats.draft': gives<ChatDraft>()(place),
  'chats.keepDraft': gives<void>()({ ...place, draft: z.strictObject({ text, entries: keysAndValues }) }),
}
