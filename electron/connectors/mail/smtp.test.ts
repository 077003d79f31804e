import { expect, test, vi } from 'vitest'
import { Refusal } from '#shared/errors.ts'
import { failureOf, listen, resolveToLoopback, testCall } from '../http/testing/servers.ts'
import { parseRecipients } from './recipients.ts'
import { sendMail, testMailAccount } from './smtp.ts'
import { startMailServer } from './testing/server.ts'

const MAIL = { to: 'ann@shop.test', subject: 'Hi', body: 'Hello' }

test('parses recipients', () => {
  expect(parseRecipients(['"Li, Bo" <bo@a.test>; ann@a.test,\ncy+1@a.test', 'ann@a.test', ' '])).toEqual([
    'bo@a.test',
    'ann@a.test',
    'cy+1@a.test',
  ])
  for (const wrong of ['ann', 'a@a.test b@a.test', 'a@a.test\r\nBcc: b@a.test', 'a@', 'a@b@a.test']) {
    expect(() => parseRecipients(wrong), wrong).toThrow(Refusal)
  }
})

test('sends with copies and attachments, and line breaks in headers stay text', async () => {
  const { account, mails } = await startMailServer()
  const attachments = [{ name: 'a\r\nX-Evil: 1.bin', bytes: new Uint8Array([0, 255, 1]) }]
  const subject = 'Hi\r\nBcc: eve@shop.test'
  await sendMail(account, { ...MAIL, cc: ['Bo <bo@shop.test>'], subject, attachments }, testCall())
  expect(mails).toEqual([{ to: ['ann@shop.test', 'bo@shop.test'], source: expect.stringMatching(/Hello[\s\S]*AP8B/) }])
  expect(mails[0]?.source).not.toMatch(/^(Bcc|X-Evil)/m)
})

test('tests an account, and hides a password that is echoed', async () => {
  const { account, mails } = await startMailServer()
  await testMailAccount(account, testCall())
  const wrong = testMailAccount({ ...account, password: 'wrong-password' }, testCall())
  await expect(wrong).rejects.toThrow(/refused the user or password.*Wrong: \[secret\]/)
  await expect(testMailAccount({ ...account, from: undefined }, testCall())).rejects.toThrow('"from"')
  expect(mails).toEqual([])
})

test('names the recipients that were refused', async () => {
  const { account } = await startMailServer()
  await expect(sendMail(account, { ...MAIL, to: 'nobody@shop.test' }, testCall())).rejects.toThrow('refused nobody@')
  const partly = await failureOf(sendMail(account, { ...MAIL, cc: 'nobody@shop.test' }, testCall()))
  expect([partly instanceof Refusal, partly.message]).toEqual([
    true,
    expect.stringMatching(/went to ann.*refused nobody/),
  ])
})

test('a password goes in the clear to this machine only', async () => {
  const plain = await startMailServer({ disabledCommands: ['STARTTLS'] })
  const selfSigned = await startMailServer()
  resolveToLoopback()
  await expect(sendMail({ ...plain.account, host: 'mail.test' }, MAIL, testCall())).rejects.toThrow(
    'password was not sent',
  )
  await expect(sendMail({ ...selfSigned.account, host: 'mail.test' }, MAIL, testCall())).rejects.toThrow('certificate')
  expect([...plain.logins, ...selfSigned.logins]).toEqual([])
  await sendMail(plain.account, MAIL, testCall())
  expect(plain.mails).toHaveLength(1)
})

test.each(['send', 'test'])('Stop closes the connection of a %s', async (kind) => {
  const [call, onClose] = [testCall(), vi.fn()]
  const { account } = await startMailServer({ onAuth: () => call.stop(), onClose })
  const error = await failureOf(kind === 'send' ? sendMail(account, MAIL, call) : testMailAccount(account, call))
  expect(error).toBe(call.signal.reason)
  await expect.poll(() => onClose).toHaveBeenCalled()
})

test('a server that hangs up, or is not there, says so', async () => {
  const { server, port, close } = await listen(() => undefined)
  server.on('connection', (socket) => socket.destroy())
  const account = { host: '127.0.0.1', port, from: 'me@shop.test' }
  await expect(sendMail(account, MAIL, testCall())).rejects.toThrow(/closed/)
  close()
  await expect(sendMail(account, MAIL, testCall())).rejects.toThrow('nothing is listening')
})
