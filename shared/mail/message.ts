import type { FileRecord } from '../files/record.ts'
import { FILE } from '../files/shape.ts'
import { matchesGlob } from '../permissions/glob.ts'
import { BOOLEAN, listOf, orNull, recordOf, STRING } from '../schema/shape.ts'
import { isObject, type Json } from '../value.ts'

export const INBOX = 'INBOX'

/** A mail in a mailbox, as steps get it. */
export type MailMessage = {
  id: string
  from: string | null
  from_name: string | null
  reply_to: string | null
  to: string[]
  cc: string[]
  subject: string
  date: string
  text: string
  attachments: FileRecord[]
  unread: boolean
  flagged: boolean
  message_id: string | null
  references: string[]
}

export const MAIL_MESSAGE = recordOf({
  id: STRING,
  from: orNull(STRING),
  from_name: orNull(STRING),
  reply_to: orNull(STRING),
  to: listOf(STRING),
  cc: listOf(STRING),
  subject: STRING,
  date: STRING,
  text: STRING,
  attachments: listOf(FILE),
  unread: BOOLEAN,
  flagged: BOOLEAN,
  message_id: orNull(STRING),
  references: listOf(STRING),
})

/**
 * A mail is known by the second in which it came and a hash of its headers. The server's own number for it is not
 * kept, since that may come to mean another mail.
 */
export type MailKey = { received: number; hash: string }
export type MailPlace = MailKey & { account: string; folder: string }

export function mailId({ account, folder, received, hash }: MailPlace): string {
  return `${encodeURIComponent(account)}/${folder}/${received}-${hash}`
}

/** Takes a mail or its id. */
export function placeOfMail(mail: Json): MailPlace | undefined {
  const id = isObject(mail) ? mail.id : mail
  const [, account, folder, received, hash] =
    (typeof id === 'string' && /^([^/]+)\/(.+)\/(-?\d+)-([\da-f]{16})$/.exec(id.trim())) || []
  if (!account || !folder || !hash) return undefined
  return { account: decodeURIComponent(account), folder, received: Number(received), hash }
}

/** IMAP takes the inbox's name in any case. */
export function folderName(typed = INBOX): string {
  const name = typed.trim().replace(/^\/+|\/+$/g, '')
  return name === '' || name.toUpperCase() === INBOX ? INBOX : name
}

export const SENDERS_HELP = 'needs addresses or domains, such as ann@example.com or example.com.'

export function sendersIn(lines: readonly string[] = []): string[] {
  return lines.flatMap((line) => line.toLowerCase().split(/[\s,;]+/)).filter(Boolean)
}

export function isSender(sender: string): boolean {
  return /^[^<>]*[@.][^<>]+$/.test(sender)
}

/** By the whole address or its domain, and never by the name, which anyone can choose. */
export function isFromOneOf(senders: readonly string[], address: string): boolean {
  const glob = (sender: string): string => (/.@/.test(sender) ? sender : `*@${sender.replace('@', '')}`)
  return senders.length === 0 || senders.some((sender) => matchesGlob(glob(sender), address.toLowerCase()))
}
