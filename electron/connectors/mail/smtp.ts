import type { Socket } from 'node:net'
import { createTransport, type Transporter } from 'nodemailer'
import type SMTPTransport from 'nodemailer/lib/smtp-transport'
import { codeOf, isWithoutEffect, Refusal, StepwellError, withoutEffect } from '#shared/errors.ts'
import { type MailServer, smtpServerOf } from '#shared/mail/account.ts'
import { trustSystemCertificates } from '../certificates.ts'
import { isThisMachine } from '../http/addresses.ts'
import { dial } from '../http/dial.ts'
import { networkFault } from '../http/faults.ts'
import { withMaskedErrors } from '../masking.ts'
import { untilAborted } from '../waiting.ts'
import { type Login, LoginRefused, type MailAccount, type MailCall, UNUSABLE_ACCOUNT, withLogin } from './account.ts'
import { compose, MAILER, type Mail, senderOf } from './composing.ts'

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
    // Out-of-office replies leave such a mail unanswered.
    const headers = { 'X-Mailer': MAILER, ...(mail.thread && { 'Auto-Submitted': 'auto-replied' }) }
    const {
      messageId,
      accepted = [],
      rejected = [],
    } = await transporter.sendMail({ ...compose(account, mail), headers, signal: call.signal })
    // A refusal, since another try would send it to the others twice.
    if (rejected.length > 0) {
      throw new Refusal(
        `The mail went to ${accepted.join(', ')}, but ${smtpServerOf(account)?.host} refused ${rejected.join(', ')}.`,
      )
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

function withServer<T>(account: MailAccount, call: MailCall, work: (to: Transporter) => Promise<T>): Promise<T> {
  return withMaskedErrors(call, async () => {
    const server = smtpServerOf(account)
    if (!server)
      throw new Refusal(`The mail account "${account.name}" has no SMTP server. Set it in Settings.`, UNUSABLE_ACCOUNT)
    return withLogin(account, call, (login) => withTransporter(server, login, call.signal, work))
  })
}

async function withTransporter<T>(
  { host, port, tls }: MailServer,
  login: Login | undefined,
  signal: AbortSignal,
  work: (to: Transporter) => Promise<T>,
): Promise<T> {
  const isLocal = isThisMachine(host)
  if (!isLocal) trustSystemCertificates()
  let socket: Socket | undefined
  const options: SMTPTransport.Options = {
    host,
    port,
    secure: tls === 'implicit',
    auth: login && 'accessToken' in login ? { type: 'OAuth2' as const, ...login } : login,
    requireTLS: login !== undefined && !isLocal,
    // Bridges and relays on this machine sign their own certificates.
    tls: { rejectUnauthorized: !isLocal },
    disableFileAccess: true,
    disableUrlAccess: true,
    // The socket is ours, so that Stop can cut it at any stage.
    getSocket: (_options, answer) => {
      dial({ host, port }, signal).then((connection) => {
        socket = connection
        answer(null, { connection })
      }, answer)
    },
  }
  try {
    return await untilAborted(work(createTransport(options)), signal)
  } catch (error) {
    throw explain(error, `The mail server ${host}:${port}`, login)
  } finally {
    socket?.destroySoon()
  }
}

function explain(error: unknown, subject: string, login: Login | undefined): unknown {
  if (error instanceof Refusal || !(error instanceof Error)) return error
  if (!('responseCode' in error && 'response' in error)) return new Error(`${subject} failed: ${networkFault(error)}.`)
  // In SMTP a 4xx answer means "later", and a 5xx "never".
  const Failure = Number(error.responseCode) >= 500 ? Refusal : StepwellError
  const said = `It said: ${String(error.response)}`
  if (codeOf(error) === 'ETLS') {
    return new Failure(
      `${subject} offers no encryption${login ? ', so the password was not sent' : ''}. Try port 465 or 587. ${said}`,
    )
  }
  if (codeOf(error) === 'EAUTH')
    return Failure === Refusal
      ? new LoginRefused(subject, login, said)
      : new Failure(`${subject} cannot check the login just now. ${said}`, UNUSABLE_ACCOUNT)
  const refused = 'rejected' in error && Array.isArray(error.rejected) ? error.rejected.join(', ') : 'the mail'
  return withoutEffect(new Failure(`${subject} refused ${refused}. ${said}`))
}
