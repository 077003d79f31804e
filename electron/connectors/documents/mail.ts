import PostalMime, { type Address } from 'postal-mime'
import { Refusal } from '#shared/errors.ts'
import type { FileRecord } from '#shared/files/record.ts'
import type { Reader } from './define.ts'

function addressesOf(list: readonly Address[] = []): string[] {
  return list.flatMap((one) => (one.group ? addressesOf(one.group) : one.address || []))
}

export const readMail: Reader = async (source) => {
  const raw = source.bytes()
  // With nothing but carriage returns, all of it would pass for one header.
  const lines = raw.includes('\n') ? raw : raw.map((byte) => (byte === 13 ? 10 : byte))
  const mail = await PostalMime.parse(lines, { attachmentEncoding: 'arraybuffer' })
  if (!mail.from && mail.subject === undefined && !mail.date)
    throw new Refusal(
      `${source.name} is not a mail, since it has no From, Subject or Date. Save the mail as an .eml file.`,
    )
  const attachments: FileRecord[] = []
  for (const { filename, mimeType, content } of mail.attachments) {
    const bytes = [new Uint8Array(content as ArrayBuffer)]
    attachments.push(await source.keep({ name: filename || 'attachment', type: mimeType, bytes }))
  }
  const fromHtml = async (html: string): Promise<string> =>
    (await import('./markup/page.ts')).pageMarkdown(html, source)
  const data = {
    id: mail.messageId ?? null,
    from: addressesOf(mail.from && [mail.from])[0] ?? null,
    from_name: mail.from?.name || null,
    to: addressesOf(mail.to),
    cc: addressesOf(mail.cc),
    subject: mail.subject ?? '',
    date: mail.date?.replace('.000Z', 'Z') ?? null,
    text: mail.text?.trim() || (await fromHtml(mail.html ?? '')),
    attachments,
  }
  const head = {
    From: data.from_name ? `${data.from_name} <${data.from}>` : data.from,
    To: data.to.join(', '),
    Cc: data.cc.join(', '),
    Date: data.date,
    Subject: data.subject,
    Attachments: attachments.map(({ name }) => name).join(', '),
  }
  const headers = Object.entries(head).flatMap(([label, value]) => (value ? `${label}: ${value}` : []))
  return { text: `${headers.join('\n')}\n\n${data.text}`, data }
}
