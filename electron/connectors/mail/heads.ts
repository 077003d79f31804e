import { hash } from 'node:crypto'
import type { FetchMessageObject, ImapFlow, SearchObject } from 'imapflow'
import PostalMime from 'postal-mime'
import type { MailKey } from '#shared/mail/message.ts'
import { MAILER } from './composing.ts'

const BATCH = 200
const DAY = 86_400
const HASHED_BYTES = 65_536
const HEADERS = ['message-id', 'references', 'in-reply-to', 'x-mailer', 'auto-submitted']

/** What is known of a mail without its body. `uid` holds only while its folder stays open. Times are in seconds. */
export interface MailHead extends MailKey {
  uid: number
  sent: number | undefined
  size: number
  flags: Set<string>
  from: string
  replyTo: string | null
  subject: string
  messageId: string | null
  references: string[]
  /** Set if Stepwell sent it, here or elsewhere. */
  sentByStepwell: 'reply' | 'mail' | undefined
}

const secondsOf = (time: Date | string | undefined): number => Math.floor(new Date(time ?? '').getTime() / 1000) || 0

export function mailText({ subject, from }: MailHead): string {
  return `“${subject || 'No subject'}” from ${from || 'nobody'}`
}

/** The library gives `false` for a refusal, which must not pass for no mail. */
export async function searchUids(client: ImapFlow, query: SearchObject): Promise<number[]> {
  const found = await client.search({ ...query, deleted: false }, { uid: true })
  if (!found) throw new Error('it would not search the folder')
  return found
}

async function headOf(client: ImapFlow, fetched: FetchMessageObject): Promise<MailHead> {
  const { uid, envelope = {}, size = 0, flags = new Set<string>() } = fetched
  const { headers } = await PostalMime.parse(fetched.headers ?? '')
  const header = (name: string): string => headers.find(({ key }) => key === name)?.value ?? ''
  const idsIn = (name: string): string[] => header(name).match(/<[^\s<>]+>/g) ?? []
  const [messageId = null] = idsIn('message-id')
  const [from, subject, sent] = [envelope.from?.[0]?.address ?? '', envelope.subject ?? '', secondsOf(envelope.date)]
  // With no Message-ID, only its text tells it from another of the same second.
  const start = !messageId && (await client.fetchOne(uid, { source: { maxLength: HASHED_BYTES } }, { uid: true }))
  const identity = [messageId, from, subject, sent, start ? start.source?.toString('latin1') : '']
  const isReply = header('auto-submitted') === 'auto-replied'
  return {
    uid,
    received: secondsOf(fetched.internalDate),
    hash: hash('sha256', JSON.stringify(identity)).slice(0, 16),
    sent: sent || undefined,
    size,
    flags,
    from,
    replyTo: envelope.replyTo?.[0]?.address || from || null,
    subject,
    messageId,
    references: idsIn(header('references') ? 'references' : 'in-reply-to'),
    sentByStepwell: header('x-mailer') === MAILER ? (isReply ? 'reply' : 'mail') : undefined,
  }
}

/** In the order of `uids`. A mail that has gone meanwhile is left out. */
export async function* headsOf(client: ImapFlow, uids: readonly number[]): AsyncGenerator<MailHead> {
  const wanted = { envelope: true, internalDate: true, size: true, flags: true, headers: HEADERS }
  for (let start = 0; start < uids.length; start += BATCH) {
    const batch = uids.slice(start, start + BATCH)
    // A server may add news of other mails' flags.
    const fetched = (await client.fetchAll(batch, wanted, { uid: true })).filter(({ envelope }) => envelope)
    const byUid = new Map(fetched.map((one) => [one.uid, one]))
    for (const one of batch.flatMap((uid) => byUid.get(uid) ?? [])) yield await headOf(client, one)
  }
}

/** The mails that came in a span of seconds, newest first. IMAP searches by whole days, in the server's own zone. */
export async function uidsReceived(
  client: ImapFlow,
  { from, until = Number.POSITIVE_INFINITY }: { from: number; until?: number },
  query: SearchObject = {},
): Promise<number[]> {
  const uids = await searchUids(client, {
    ...query,
    ...(from > DAY && { since: new Date((from - DAY) * 1000) }),
    ...(until + 2 * DAY < Date.now() / 1000 && { before: new Date((until + 2 * DAY) * 1000) }),
  })
  if (uids.length === 0) return []
  const wanted = new Set(uids)
  const dated = await client.fetchAll(`${uids[0]}:${uids.at(-1)}`, { internalDate: true }, { uid: true })
  return dated
    .filter(({ uid, internalDate }) => wanted.has(uid) && internalDate)
    .map(({ uid, internalDate }) => ({ uid, received: secondsOf(internalDate) }))
    .filter(({ received }) => received >= from && received <= until)
    .sort((a, b) => b.received - a.received || b.uid - a.uid)
    .map(({ uid }) => uid)
}

/** In the open folder. There are several where the same mail came twice at once. */
export async function headsWithKey(client: ImapFlow, { received, hash }: MailKey): Promise<MailHead[]> {
  const uids = await uidsReceived(client, { from: received, until: received })
  return (await Array.fromAsync(headsOf(client, uids))).filter((head) => head.hash === hash)
}
