import { present } from '#shared/errors.ts'
import { NTFY_SERVER, type PhoneSettings, TELEGRAM_SERVER } from '#shared/phone.ts'
import type { Guard } from '../../connectors/http/guard.ts'
import type { Messenger } from '../../connectors/messengers/messenger.ts'
import { ntfyMessenger } from '../../connectors/messengers/ntfy.ts'
import type { Endpoint } from '../../connectors/messengers/requests.ts'
import { telegramMessenger } from '../../connectors/messengers/telegram.ts'
import { reveal, spelledOutIn } from '../../connectors/revealing.ts'

/** The settings under `web` are for workflows. This address is the user's own choice, as a mail server's is. */
const guard: Guard = {
  web: { enabled: true, allow_private: true, allow_domains: [], deny_domains: [] },
  permit: async () => undefined,
}

export async function botEndpoint(written: { token: string; server?: string }): Promise<Endpoint> {
  const { value, mask } = await reveal(written.token, spelledOutIn(written.token))
  mask.add(value.trim())
  const server = (written.server ?? TELEGRAM_SERVER).replace(/\/+$/, '')
  return { site: { url: `${server}/bot${value.trim()}` }, guard, mask }
}

export async function openMessenger({ ntfy, telegram }: PhoneSettings): Promise<Messenger> {
  if (telegram) return telegramMessenger(await botEndpoint(telegram), telegram.chat)
  const { server: url = NTFY_SERVER, topic, token: written = '' } = present(ntfy)
  const { value: token, mask } = await reveal(written, spelledOutIn(written))
  return ntfyMessenger({ site: { url, ...(token && { auth: { type: 'bearer', token } }) }, guard, mask }, topic)
}
