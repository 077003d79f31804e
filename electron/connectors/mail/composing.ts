import { micromark } from 'micromark'
import { gfm, gfmHtml } from 'micromark-extension-gfm'
import type { SendMailOptions } from 'nodemailer'
import { Refusal } from '#shared/errors.ts'
import { type MailAccount, UNUSABLE_ACCOUNT } from './account.ts'
import { type Mailbox, parseMailboxes, type Recipients } from './recipients.ts'

/** In `X-Mailer`, by which a worker knows the mail that we sent. */
export const MAILER = 'Stepwell'

export type Mail = {
  to: Recipients
  cc?: Recipients
  bcc?: Recipients
  subject: string
  body: string
  isMarkdown?: boolean
  /** The Message-IDs of the thread that it goes on with. The last is the mail that it answers. */
  thread?: string[]
  attachments?: { name: string; bytes: Uint8Array }[]
}

export function senderOf({ from, user }: MailAccount): Mailbox {
  const typed = from ?? user ?? ''
  const [sender, another] = typed.includes('@') ? parseMailboxes(typed) : []
  if (!sender || another)
    throw new Refusal('The mail account needs one address as its "from". Set it in Settings.', UNUSABLE_ACCOUNT)
  return sender
}

/** HTML in the text stays text. A line break is kept, as a signature needs. */
function htmlOf(markdown: string): string {
  const html = micromark(markdown, { extensions: [gfm()], htmlExtensions: [gfmHtml()] })
  return html.replace(/<p>.*?<\/p>/gs, (paragraph) => paragraph.replace(/(<br \/>)?\r?\n/g, '<br />\n'))
}

export function compose(account: MailAccount, mail: Mail): SendMailOptions {
  const { subject, body, thread = [] } = mail
  const to = parseMailboxes(mail.to)
  if (to.length === 0) throw new Refusal('The mail has nobody to go to: "to" is empty.')
  return {
    from: senderOf(account),
    to,
    cc: parseMailboxes(mail.cc ?? []),
    bcc: parseMailboxes(mail.bcc ?? []),
    subject: thread.length > 0 ? subject.replace(/^(re: *){2,}/i, 'Re: ') : subject,
    text: body,
    ...(mail.isMarkdown && { html: htmlOf(body) }),
    ...(thread.length > 0 && { inReplyTo: thread.at(-1), references: thread }),
    attachments: mail.attachments?.map(({ name, bytes }) => ({ filename: name, content: Buffer.from(bytes) })),
    disableFileAccess: true,
    disableUrlAccess: true,
  }
}
