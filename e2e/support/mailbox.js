// A user's mailbox on a Dovecot, seen and changed by Dovecot's own tool.
import { randomUUID } from 'node:crypto'
import { PASSWORD } from './servers.js'

/** @param {Awaited<ReturnType<typeof import('./servers.js').startDovecot>>} dovecot */
export function newMailbox({ doveadm, host, tlsPort }) {
  const user = `${randomUUID().slice(0, 8)}@shop.test`
  const fetch = (fields, folder) =>
    JSON.parse(doveadm(['-f', 'json', 'fetch', '-u', user, fields, 'mailbox', folder]) || '[]')
  const deliverRaw = (source, folder = 'INBOX') => doveadm(['save', '-u', user, '-m', folder], source)
  return {
    user,
    account: { user, password: PASSWORD, imap: { host, port: tlsPort, tls: 'implicit' } },
    deliverRaw,
    deliver(subject, { from = 'Ann <ann@client.test>', headers = [], body = 'Hello', folder = 'INBOX' } = {}) {
      const id = `<${randomUUID()}@client.test>`
      const head = [`From: ${from}`, `To: ${user}`, `Subject: ${subject}`, `Date: ${new Date().toUTCString()}`]
      deliverRaw([...head, `Message-ID: ${id}`, ...headers, '', body, ''].join('\r\n'), folder)
      return id
    },
    /** Each mail's subject, with its flags after it. */
    list: (folder = 'INBOX') =>
      fetch('hdr.subject flags', folder).map((mail) =>
        `${mail['hdr.subject']} ${mail.flags.replace('\\Recent', '')}`.trim(),
      ),
    sources: (folder) => fetch('text', folder).map(({ text }) => text),
    move: (subject, from, to) => doveadm(['move', '-u', user, to, 'mailbox', from, 'subject', subject]),
  }
}

/** What `deliver` takes for a mail with attachments, each a name, a content type and its content. */
export function withAttachments(...files) {
  const parts = files.flatMap(([name, type, content]) => [
    ...['--b', `Content-Type: ${type}`, `Content-Disposition: attachment; filename="${name}"`],
    ...['Content-Transfer-Encoding: base64', ''],
    ...Buffer.from(content)
      .toString('base64')
      .match(/.{1,76}/g),
  ])
  return {
    headers: ['MIME-Version: 1.0', 'Content-Type: multipart/mixed; boundary=b'],
    body: ['--b', '', 'See the file', ...parts, '--b--'].join('\r\n'),
  }
}

export function withAttachment(name, content) {
  return withAttachments([name, 'text/csv', content])
}
