import fs from 'node:fs'
import path from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { ImapFlow } from 'imapflow'
import { Refusal } from '#shared/errors.ts'
import type { RunFiles } from '#shared/files/access.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { isFromOneOf, type MailMessage, mailId } from '#shared/mail/message.ts'
import { scratchFolder } from '../../workspace/scratch.ts'
import { readDocument } from '../documents/read-document.ts'
import { headsOf, type MailHead, mailText, uidsReceived } from './heads.ts'
import { openFolder } from './imap.ts'

/** Trying again would not help with this mail, and the others are not affected. */
export class UnreadableMail extends Refusal {}

export interface Reading {
  account: string
  folder: string
  files: RunFiles
  signal: AbortSignal
}

/** The whole mail, with its attachments stored. `text` has its headers too. */
export async function readMessage(
  client: ImapFlow,
  head: MailHead,
  { account, folder, files, signal }: Reading,
): Promise<{ text: string; message: MailMessage }> {
  const name = `The mail ${mailText(head)}`
  if (head.size > LIMITS.outputBytes)
    throw new UnreadableMail(`${name} is larger than the ${megabytes(LIMITS.outputBytes)} that can be read.`)
  const file = path.join(scratchFolder(), 'mail.eml')
  try {
    const { content } = await client.download(head.uid, undefined, { uid: true, chunkSize: 1024 * 1024 })
    if (!content && !client.usable) throw new Error('it closed the connection')
    if (!content) throw new UnreadableMail(`${name} was moved or deleted before it could be read.`)
    await pipeline(content, fs.createWriteStream(file), { signal })
    const { text, data } = await readDocument({ file, name, as: 'mail' }, signal, files).catch((error: unknown) => {
      throw error instanceof Refusal ? new UnreadableMail(error.message) : error
    })
    if (text.length > LIMITS.fileBytes)
      throw new UnreadableMail(`${name} has more than the ${megabytes(LIMITS.fileBytes)} of text that can be read.`)
    const parsed = data as MailMessage
    const message: MailMessage = {
      ...parsed,
      id: mailId({ ...head, account, folder }),
      date: new Date((head.sent ?? head.received) * 1000).toISOString().replace('.000Z', 'Z'),
      reply_to: head.replyTo,
      unread: !head.flags.has('\\Seen'),
      flagged: head.flags.has('\\Flagged'),
      message_id: head.messageId,
      references: head.references,
    }
    return { text, message }
  } finally {
    await fs.promises.rm(path.dirname(file), { recursive: true, force: true, maxRetries: 3 })
  }
}

export type MailQuery = { unread?: boolean; since?: number; senders: string[]; limit: number }
export type FoundMail = { messages: MailMessage[]; unreadable: string[]; hasMore: boolean }

/** Newest first. */
export async function readMessages(client: ImapFlow, query: MailQuery, reading: Reading): Promise<FoundMail> {
  const { unread, since = 0, senders, limit } = query
  await openFolder(client, reading.folder)
  // The server looks for a part of the whole header, which only narrows the search.
  const narrows = senders.length > 0 && !senders.some((sender) => /[*?{]/.test(sender))
  const uids = await uidsReceived(
    client,
    { from: Math.floor(since / 1000) },
    { ...(unread && { seen: false }), ...(narrows && { or: senders.map((from) => ({ from })) }) },
  )
  const found: FoundMail = { messages: [], unreadable: [], hasMore: false }
  for await (const head of headsOf(client, uids)) {
    if (!isFromOneOf(senders, head.from)) continue
    if (found.messages.length === limit) return { ...found, hasMore: true }
    try {
      found.messages.push((await readMessage(client, head, reading)).message)
    } catch (error) {
      if (!(error instanceof UnreadableMail)) throw error
      found.unreadable.push(error.message)
    }
  }
  return found
}
