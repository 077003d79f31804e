import { expect, test } from 'vitest'
import { imapServerOf, smtpServerOf } from '#shared/mail/account.ts'
import { isFromOneOf, mailId, placeOfMail } from '#shared/mail/message.ts'
import { findRule, parseRule } from '#shared/permissions/effects.ts'
import { startMailServer } from '../connectors/mail/testing/server.ts'
import { chain } from './testing/spaces.ts'

// What needs an IMAP server is in e2e/slow/mail.spec.ts. These steps stop before they connect.
const email = { work: { user: 'me@shop.test', password: 'mail-password', imap: { host: '127.0.0.1' } } }
const PLACE = { account: 'work', folder: 'Clients/A-1', received: 1_800_000_000, hash: '0123456789abcdef' }
const MAIL = { id: mailId(PLACE), subject: 'Order', from: 'ann@shop.test', message_id: '<2@a>', references: ['<1@a>'] }

test.each([
  [{ type: 'read_mail', folder: 'inbox' }, 'Read your mail in INBOX?'],
  [{ type: 'update_mail', message: MAIL, read: false }, 'Mark mail?'],
  [{ type: 'update_mail', message: MAIL.id, move_to: 'Done/Paid' }, 'Move mail to Done/Paid?'],
  [{ type: 'email', to: 'ann@shop.test', subject: 'Hi', draft: true }, 'Save a draft in your mailbox?'],
])('%j asks first, and names the account', async (step, title) => {
  const { tasks } = await chain([step], 'ask', { email }).run('flow', { input: 'Hi' })
  expect(tasks).toMatchObject([{ title }])
  expect(tasks[0].details[0].text).toBe('work (me@shop.test)')
})

test.each([
  [{ type: 'update_mail', message: [MAIL], read: true }, 'Repeat the step for each'],
  [{ type: 'update_mail', message: 7, read: true }, 'needs one mail'],
  [{ type: 'read_mail', since: '{{ "last week" }}' }, '"since" needs a date'],
  [{ type: 'read_mail', from: '{{ input }}' }, '"from" needs addresses'],
  [{ type: 'read_mail', folder: 'Private/Bank' }, 'The rule mailbox(read:private/**) denies it'],
  [{ type: 'email', to: 'ann@shop.test', subject: 'Hi', body: 'Hi', in_reply_to: 'Order' }, '"in_reply_to" needs'],
  [{ type: 'email', to: 'ann@shop.test', bcc: 'eve@other.test', subject: 'Hi', body: 'Hi' }, 'The rule email('],
  [{ type: 'email', to: 'ann@shop.test', subject: 'Hi', body: 'Hi' }, 'has no SMTP server'],
])('%j is refused', async (step, words) => {
  const permissions = { deny: ['mailbox(read:private/**)', 'email(other.test)'] }
  expect((await chain([step], 'bypass', { email, permissions }).run('flow')).error).toContain(words)
})

test('a reply in Markdown joins its thread and hides its blind copy, by TLS from the start on any port', async () => {
  const server = await startMailServer({ secure: true })
  const body = '**Yes** <b>\nAnn'
  const step = { type: 'email', to: 'ann@shop.test', bcc: 'bo@shop.test', subject: 'Re: Re: Order', body }
  const work = { ...server.account, tls: 'implicit' }
  const space = chain([{ ...step, format: 'markdown', in_reply_to: MAIL }], 'bypass', { email: { other: {}, work } })
  expect((await space.run('flow')).error).toBe(null)
  const [{ to, source }] = server.mails
  expect([to, source.includes('bo@')]).toEqual([['ann@shop.test', 'bo@shop.test'], false])
  for (const part of ['In-Reply-To: <2@a>', 'References: <1@a> <2@a>', 'Subject: Re: Order', '**Yes** <b>'])
    expect(source).toContain(part)
  expect(source).toContain('<strong>Yes</strong> &lt;b&gt;<br />')
})

test('an id names its account and folder, whatever they are called', () => {
  const place = { ...PLACE, account: 'a/b ü' }
  expect(placeOfMail({ id: mailId(place) })).toEqual(place)
})

test('a sender is matched by its whole address or domain', () => {
  const senders = ['ann@shop.test', 'mill.test']
  const addresses = ['Ann@Shop.test', 'x@mill.test', 'joann@shop.test', 'ann@shop.test.example', 'x@sawmill.test']
  expect(addresses.filter((address) => isFromOneOf(senders, address))).toEqual(addresses.slice(0, 2))
})

test('a rule for reading allows no change, and one that could never match is an error', () => {
  const targets = ['read:A/B', 'mark', 'move:A', 'draft']
  const covered = (rule) => targets.filter((target) => findRule([rule], { kind: 'mailbox', target }))
  expect([covered('mailbox(read)'), covered('mailbox(move:*)'), covered('mailbox(*)')]).toEqual([
    ['read:A/B'],
    ['move:A'],
    targets,
  ])
  expect(parseRule('mailbox(INBOX)')).toBeUndefined()
})

test('a port has its usual encryption, and what an account says wins over its preset', () => {
  expect([smtpServerOf({ host: 'a' }), smtpServerOf({ preset: 'gmail', port: 587 })]).toEqual([
    { host: 'a', port: 587, tls: 'starttls' },
    { host: 'smtp.gmail.com', port: 587, tls: 'starttls' },
  ])
  expect(imapServerOf({ imap: { host: 'a' } })).toEqual({ host: 'a', port: 993, tls: 'implicit' })
})
