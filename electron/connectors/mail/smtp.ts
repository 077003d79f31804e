import type { Socket } from 'node:net'
import { createTransport, type Transporter } from 'nodemailer'
import { type Cause, codeOf, isWithoutEffect, Refusal, StepwellError, withoutEffect } from '#shared/errors.ts'
import type { UserSettings } from '#shared/settings.ts'
import { trustSystemCertificates } from '../certificates.ts'
import { isThisMachine } from '../http/addresses.ts'
import { dial } from '../http/dial.ts'
import { networkFault } from '../http/faults.ts'
import { type Mask, withMaskedErrors } from '../masking.ts'
import { untilAborted } from '../waiting.ts'
import { type Mailbox, parseMailboxes, type Recipients } from './recipients.ts'

/** With its password filled in. */
export type MailAccount = UserSettings['email'][string]

export type Mail = {
  to: Recipients
  cc?: Recipients
  subject: string
  body: string
  attachments?: { name: string; bytes: Uint8Array }[]
}

export type MailCall = { mask: Mask; signal: AbortSignal }

const UNUSABLE_ACCOUNT: Cause = { code: 'mail_account_unusable', details: {} }
const SUBMISSION_PORT = 587
const TLS_PORT = 465

export function sendMail(account: MailAccount, mail: Mail, call: MailCall): Promise<{ messageId: string }> {
  let isHandedOver = false
  return withServer(account, call, async (transporter) => {
    // A server takes a mail only once it has had the end of it.
    transporter.use('stream', ({ message }, next) => {
      message.processFunc((source) =>
        source.once('end', () => {
          isHandedOver = true
        }),
      )
      next()
    })
    const [to, cc] = [parseMailboxes(mail.to), parseMailboxes(mail.cc ?? [])]
    if (to.length === 0) throw new Refusal('The mail has nobody to go to: "to" is empty.')
    const {
      messageId,
      accepted = [],
      rejected = [],
    } = await transporter.sendMail({
      from: senderOf(account),
      to,
      cc,
      subject: mail.subject,
      text: mail.body,
      attachments: mail.attachments?.map(({ name, bytes }) => ({ filename: name, content: Buffer.from(bytes) })),
      signal: call.signal,
    })
    // A refusal, since another try would send it to the others twice.
    if (rejected.length > 0) {
      throw new Refusal(`The mail went to ${accepted.join(', ')}, but ${account.host} refused ${rejected.join(', ')}.`)
    }
    return { messageId }
  }).catch((error: unknown) => Promise.reject(withoutEffect(error, isWithoutEffect(error) || !isHandedOver)))
}

/** Connects and logs in, and sends nothing. */
export function testMailAccount(account: MailAccount, call: MailCall): Promise<void> {
  return withServer(account, call, async (transporter) => {
    senderOf(account)
    await transporter.verify()
  })
}

function senderOf({ from, user }: MailAccount): Mailbox {
  const typed = from ?? user ?? ''
  const [sender, another] = typed.includes('@') ? parseMailboxes(typed) : []
  if (!sender || another)
    throw new Refusal('The mail account needs one address as its "from". Set it in Settings.', UNUSABLE_ACCOUNT)
  return sender
}

function withServer<T>(account: MailAccount, call: MailCall, work: (to: Transporter) => Promise<T>): Promise<T> {
  return withMaskedErrors(call, async () => {
    const { user, password = '', port = SUBMISSION_PORT } = account
    const host = account.host.trim()
    call.mask.add(password)
    if (!user !== !password) {
      throw new Refusal(
        `The mail account has ${user ? 'a user but no password' : 'a password but no user'}. Set it in Settings.`,
        UNUSABLE_ACCOUNT,
      )
    }
    // A password too short to hide alone is still hidden as it is sent.
    if (user) call.mask.add(Buffer.from(`\0${user}\0${password}`).toString('base64'))

    const isLocal = isThisMachine(host)
    if (!isLocal) trustSystemCertificates()
    let socket: Socket | undefined
    const transporter = createTransport({
      host,
      port,
      secure: port === TLS_PORT,
      auth: user ? { user, pass: password } : undefined,
      requireTLS: Boolean(user) && !isLocal,
      // Bridges and relays on this machine sign their own certificates.
      tls: { rejectUnauthorized: !isLocal },
      disableFileAccess: true,
      disableUrlAccess: true,
      // The socket is ours, so that Stop can cut it at any stage.
      getSocket: (_options, answer) => {
        dial({ host, port }, call.signal).then((connection) => {
          socket = connection
          answer(null, { connection })
        }, answer)
      },
    })
    try {
      return await untilAborted(work(transporter), call.signal)
    } catch (error) {
      throw explain(error, `The mail server ${host}:${port}`, Boolean(user))
    } finally {
      socket?.destroySoon()
    }
  })
}

function explain(error: unknown, subject: string, hasLogin: boolean): unknown {
  if (error instanceof Refusal || !(error instanceof Error)) return error
  if (!('responseCode' in error && 'response' in error)) return new Error(`${subject} failed: ${networkFault(error)}.`)
  // In SMTP a 4xx answer means "later", and a 5xx "never".
  const Failure = Number(error.responseCode) >= 500 ? Refusal : StepwellError
  const said = `It said: ${String(error.response)}`
  if (codeOf(error) === 'ETLS') {
    return new Failure(
      `${subject} offers no encryption${hasLogin ? ', so the password was not sent' : ''}. Try port 465 or 587. ${said}`,
    )
  }
  if (codeOf(error) === 'EAUTH')
    return new Failure(`${subject} refused the user or password. Check them in Settings. ${said}`, UNUSABLE_ACCOUNT)
  const refused = 'rejected' in error && Array.isArray(error.rejected) ? error.rejected.join(', ') : 'the mail'
  return withoutEffect(new Failure(`${subject} refused ${refused}. ${said}`))
}
