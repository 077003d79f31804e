import path from 'node:path'
import { Refusal } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { mailAccount } from '../connectors/mail/account.ts'
import { fileInWorkspace } from '../workspace/paths.ts'
import type { Executor } from './executor.ts'
import { readBytes } from './read-file.ts'

export const email: Executor<'email'> = async (
  context,
  { to, cc = [], subject, body = context.input.text, attachments = [], account },
) => {
  const { signal } = context
  const { value: sender, mask } = await mailAccount(context.settings(), account)
  const files = attachments
    .filter((name) => name.trim() !== '')
    .map((name) => ({ name, ...fileInWorkspace(context.workspace, name) }))
  for (const { target, via } of files) await context.permit({ kind: 'read', target, via })

  const { parseRecipients } = await import('../connectors/mail/recipients.ts')
  const recipients = parseRecipients([...to, ...cc])
  const heading = [
    `To: ${recipients.join(', ')}`,
    `Subject: ${subject}`,
    ...files.map(({ target }) => `Attached: ${target}`),
  ].join('\n')
  for (const target of recipients)
    await context.permit({ kind: 'email', target }, async () => [{ label: 'The mail', text: `${heading}\n\n${body}` }])

  // Read first, so that a missing file is a plain failure and never a mail that may have gone.
  const attached = await Promise.all(
    files.map(async ({ name, file, ...place }) => {
      const bytes = await readBytes(file, name, signal)
      context.checkRead(place, bytes)
      return { name: path.basename(place.target), bytes }
    }),
  )
  if (attached.reduce((size, { bytes }) => size + bytes.length, 0) > LIMITS.outputBytes) {
    throw new Refusal(`The attachments are larger than the ${megabytes(LIMITS.outputBytes)} that one mail can have.`)
  }
  const { sendMail } = await import('../connectors/mail/smtp.ts')
  await context.recordOnce('send', heading, () =>
    sendMail(sender, { to, cc, subject, body, attachments: attached }, { mask, signal }),
  )
  return context.input
}
