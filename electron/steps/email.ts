import path from 'node:path'
import { Refusal } from '#shared/errors.ts'
import { fileOf, filesIn, filesInText, filesOfValue, safeName, withFileNames } from '#shared/files/record.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { placeOfMail } from '#shared/mail/message.ts'
import { filesDetail } from '#shared/run/details.ts'
import { excerpt } from '#shared/wording.ts'
import { mailAccount } from '../connectors/mail/account.ts'
import { fileInWorkspace } from '../workspace/paths.ts'
import type { Executor } from './executor.ts'
import { permitMailbox, threadOf } from './mailbox.ts'
import { readBytes } from './read-file.ts'
import { withSignIn } from './signing-in.ts'

export const email: Executor<'email'> = async (
  context,
  { to, cc = [], bcc = [], subject, body: written, format, attachments = [], in_reply_to: answered, draft, account },
) => {
  const { signal } = context
  const { value: sender, mask } = await mailAccount(
    context.settings(),
    account ?? placeOfMail(answered ?? null)?.account,
  )
  const thread = answered ? await threadOf(context, answered) : undefined
  // A file that stands in the text is of use only as an attachment.
  const inText = written === undefined ? filesOfValue(context.input) : filesInText(written)
  const records = filesIn([filesInText(...attachments), inText.filter(context.files.has)])
  const leftBehind = fileOf(context.input)
  if (leftBehind && context.files.has(leftBehind) && records.length === 0 && attachments.length === 0)
    throw new Refusal(
      `The mail would go without ${safeName(leftBehind.name)}, which is the step’s input. To attach it, put {{ incoming.data }} in "attachments". To leave it out, give the step another "input".`,
    )
  const content = attachments.find((name) => name.trim().includes('\n') && filesInText(name).length === 0)
  if (content)
    throw new Refusal(
      `An attachment is a file or a path, and "${excerpt(content)}" is a text. Put Save to a file before this step, and attach its path.`,
    )
  const stored = await Promise.all(records.map(context.files.open))
  const body = withFileNames(written ?? context.input.text)
  const files = attachments
    .filter((name) => !['', '[]'].includes(name.trim()) && filesInText(name).length === 0)
    .map((name) => ({ name, ...fileInWorkspace(context.workspace, name) }))
  for (const { target, via } of files) await context.permit({ kind: 'read', target, via })

  const { parseRecipients } = await import('../connectors/mail/recipients.ts')
  const recipients = parseRecipients([...to, ...cc])
  const hidden = parseRecipients(bcc).filter((address) => !recipients.includes(address))
  const heading = [
    `${draft ? 'Draft to' : 'To'}: ${recipients.join(', ')}`,
    ...(hidden.length > 0 ? [`Blind copy: ${hidden.join(', ')}`] : []),
    `Subject: ${subject}`,
    ...files.map(({ target }) => `Attached: ${target}`),
    ...stored.map(({ name }) => `Attached: ${name}`),
  ].join('\n')
  const details = [{ label: 'The mail', text: `${heading}\n\n${body}` }, ...filesDetail('Attached', records)]
  if (draft) await permitMailbox(context, sender, 'draft', details)
  else
    for (const target of [...recipients, ...hidden])
      await context.permit({ kind: 'email', target }, async () => details)

  // Read first, so that a missing file is a plain failure and never a mail that may have gone.
  const attached = await Promise.all(
    files.map(async ({ name, file, ...place }) => {
      const bytes = await readBytes(file, name, signal)
      context.checkRead(place, bytes)
      return { name: path.basename(place.target), bytes }
    }),
  )
  const sizes = [...attached.map(({ bytes }) => bytes.length), ...stored.map(({ size }) => size)]
  if (sizes.reduce((sum, size) => sum + size, 0) > LIMITS.outputBytes) {
    throw new Refusal(`The attachments are larger than the ${megabytes(LIMITS.outputBytes)} that one mail can have.`)
  }
  for (const { name, path: file } of stored) attached.push({ name, bytes: await readBytes(file, name, signal) })
  const send = draft
    ? (await import('../connectors/mail/changing.ts')).saveDraft
    : (await import('../connectors/mail/smtp.ts')).sendMail
  const mail = { to, cc, bcc, subject, body, isMarkdown: format === 'markdown', thread, attachments: attached }
  await withSignIn(context, () => context.recordOnce('send', heading, () => send(sender, mail, { mask, signal })))
  return context.input
}
