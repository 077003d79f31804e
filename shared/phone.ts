import { z } from 'zod'
import { flag, group, text } from './schema/schemas.ts'
import { mentionsIn } from './secrets.ts'
import { chatId } from './telegram.ts'

export const NTFY_SERVER = 'https://ntfy.sh'
export const TELEGRAM_SERVER = 'https://api.telegram.org'

const server = (example: string): z.ZodType<string | undefined> =>
  z.url({ protocol: /^https?$/, error: `needs an address such as ${example}.` }).optional()

const token = text.refine(
  (written) => mentionsIn(written, []).length > 0,
  'needs the name of a secret, as in "{secrets:phone_token}", and never the secret itself.',
)

/** ntfy takes 64 characters, and the topic for answers has a longer name. */
const topic = text.refine(
  (name) => /^[\w-]{1,56}$/.test(name),
  'needs up to 56 letters, digits, hyphens or underscores.',
)

export const phoneSettings = group({
  ntfy: group({ server: server(NTFY_SERVER), topic, token: token.optional() }).optional(),
  telegram: group({ server: server(TELEGRAM_SERVER), token, chat: chatId }).optional(),
  /** What a task shows, and a failure's error, go to the phone too. */
  details: flag.optional(),
}).refine(({ ntfy, telegram }) => !ntfy !== !telegram, 'needs one of "ntfy" and "telegram".')

export type PhoneSettings = z.output<typeof phoneSettings>
