import tls from 'node:tls'
import { ImapFlow, type ImapTransport, type MailboxObject } from 'imapflow'
import { codeOf, Refusal, StepwellError, withoutEffect } from '#shared/errors.ts'
import { imapServerOf, type MailServer } from '#shared/mail/account.ts'
import { suggestion } from '#shared/wording.ts'
import { trustSystemCertificates } from '../certificates.ts'
import { isThisMachine } from '../http/addresses.ts'
import { dial } from '../http/dial.ts'
import { networkFault } from '../http/faults.ts'
import { withMaskedErrors } from '../masking.ts'
import { untilAborted } from '../waiting.ts'
import { type Login, LoginRefused, type MailAccount, type MailCall, UNUSABLE_ACCOUNT, withLogin } from './account.ts'

/** Under the five minutes after which some routers drop a silent connection. */
const LONGEST_IDLE_MS = 240_000

function serverOf(account: MailAccount): MailServer {
  const server = imapServerOf(account)
  if (server && account.user) return server
  const lack = server ? 'user' : 'IMAP server'
  throw new Refusal(`The mail account "${account.name}" has no ${lack}. Set it in Settings.`, UNUSABLE_ACCOUNT)
}

/** Says which server failed, and how. */
export function imapFault(account: MailAccount, error: unknown, login?: Login): unknown {
  if (error instanceof StepwellError || !(error instanceof Error)) return error
  const { host, port } = serverOf(account)
  const subject = `The mail server ${host}:${port}`
  const said = 'responseText' in error ? `It said: ${error.responseText}` : ''
  // A server that cannot check a password just now says so with a code.
  const isLater = 'serverResponseCode' in error && /UNAVAILABLE|LIMIT|INUSE/.test(String(error.serverResponseCode))
  if ('authenticationFailed' in error && !isLater) return new LoginRefused(subject, login, said)
  if (said) return withoutEffect(new StepwellError(`${subject} refused. ${said}`))
  if ('tlsFailed' in error && !codeOf(error))
    return new Refusal(`${subject} offers no encryption, so it was not logged in to. Try port 993.`, UNUSABLE_ACCOUNT)
  if (codeOf(error) === 'GREETING_TIMEOUT')
    return new StepwellError(`${subject} says nothing. If that port starts in TLS, choose that in Settings.`)
  return new StepwellError(`${subject} failed: ${networkFault(error)}.`)
}

async function logIn(
  server: MailServer,
  auth: Login | undefined,
  signal: AbortSignal,
  idles: boolean,
): Promise<ImapFlow> {
  const { host, port } = server
  const [isLocal, secure] = [isThisMachine(host), server.tls === 'implicit']
  if (!isLocal) trustSystemCertificates()
  // The socket is ours, so that it goes through the proxy and the signal cuts it.
  const socket = await dial({ host, port }, signal)
  const upgrade: NonNullable<ImapTransport['upgrade']> = (_plain, { servername }, onSecure) =>
    // Bridges on this machine sign their own certificates.
    tls.connect({ socket, host, servername, rejectUnauthorized: !isLocal }, onSecure)
  const connect: ImapTransport['connect'] = (options, onConnect) => {
    if (secure) return upgrade(socket, options, onConnect)
    setImmediate(onConnect)
    return socket
  }
  const client = new ImapFlow({
    host,
    port,
    secure,
    auth,
    transport: { connect, upgrade },
    ...(!secure && !isLocal && { doSTARTTLS: true }),
    logger: false,
    disableAutoIdle: !idles,
    autoIdleDelay: 100,
    maxIdleTime: LONGEST_IDLE_MS,
  })
  // Whatever is under way fails too, and that is what gets reported.
  client.on('error', () => undefined)
  await untilAborted(client.connect(), signal).catch((error: unknown) => {
    client.close()
    throw error
  })
  return client
}

/** The connection lasts until it is closed, or the signal fires. One that `idles` is told of new mail. */
export async function connectImap(account: MailAccount, call: MailCall, idles = false): Promise<ImapFlow> {
  const server = serverOf(account)
  return withLogin(account, call, (login) =>
    logIn(server, login, call.signal, idles).catch((error) => Promise.reject(imapFault(account, error, login))),
  ).catch((error: unknown) => Promise.reject(withoutEffect(error)))
}

export function withImap<T>(account: MailAccount, call: MailCall, work: (client: ImapFlow) => Promise<T>): Promise<T> {
  return withMaskedErrors(call, async () => {
    const client = await connectImap(account, call)
    try {
      return await untilAborted(work(client), call.signal)
    } catch (error) {
      throw imapFault(account, error)
    } finally {
      client.close()
    }
  })
}

/** Users part a folder from its parent with a slash, whatever the server does. */
export function pathOf(client: ImapFlow, folder: string): string {
  return folder.replaceAll('/', client.namespace?.delimiter || '/')
}

export async function folderNames(client: ImapFlow, leftOut: readonly string[] = []): Promise<string[]> {
  return (await client.list())
    .filter(({ flags, specialUse = '' }) => !flags.has('\\Noselect') && !leftOut.includes(specialUse))
    .map(({ path, delimiter }) => (delimiter ? path.replaceAll(delimiter, '/') : path))
}

/** Undefined if there is no such folder. */
export function tryFolder(client: ImapFlow, folder: string, readOnly = true): Promise<MailboxObject | undefined> {
  return client
    .mailboxOpen(pathOf(client, folder), { readOnly })
    .catch((error: Error) => ('mailboxMissing' in error ? undefined : Promise.reject(error)))
}

/** For reading only, so that nothing is marked. */
export async function openFolder(client: ImapFlow, folder: string): Promise<MailboxObject> {
  const opened = await tryFolder(client, folder)
  if (opened) return opened
  throw new Refusal(`The mail account has no folder "${folder}".${suggestion(folder, await folderNames(client))}`)
}
