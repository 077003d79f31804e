import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { SMTPServer, type SMTPServerOptions } from 'smtp-server'
import { onTestFinished } from 'vitest'
import type { MailAccountSettings } from '#shared/mail/account.ts'

export type TestMailServer = {
  account: MailAccountSettings
  logins: string[]
  mails: { to: string[]; source: string }[]
}

/** It takes the password of `account`, and mail for anyone but `nobody@…`. */
export async function startMailServer(options: SMTPServerOptions = {}): Promise<TestMailServer> {
  const seen: Omit<TestMailServer, 'account'> = { logins: [], mails: [] }
  const server = new SMTPServer({
    disableReverseLookup: true,
    allowInsecureAuth: true,
    closeTimeout: 100,
    onAuth({ username, password = '' }, _session, answer) {
      seen.logins.push(password)
      answer(password === 'mail-password' ? null : new Error(`Wrong: ${password}`), { user: username })
    },
    onRcptTo: ({ address }, _session, answer) =>
      answer(address.startsWith('nobody@') ? new Error('No such user') : null),
    async onData(stream, { envelope }, answer) {
      seen.mails.push({ to: envelope.rcptTo.map(({ address }) => address), source: await text(stream) })
      answer()
    },
    ...options,
  })
  server.on('error', () => undefined)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => new Promise<void>((resolve) => server.close(resolve)))
  const { port } = server.server.address() as AddressInfo
  return {
    ...seen,
    account: { host: '127.0.0.1', port, user: 'me', password: 'mail-password', from: 'Me <me@shop.test>' },
  }
}
