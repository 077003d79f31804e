import { afterEach, expect, test, vi } from 'vitest'
import { startMailServer } from '../connectors/mail/testing/server.ts'
import { inLine } from '../testing/flows.ts'
import { chain, stored } from './testing/spaces.ts'

afterEach(() => void vi.unstubAllEnvs())

async function mailing(settings, { mode = 'bypass', password = 'mail-password', options = {} } = {}) {
  vi.stubEnv('STEPWELL_SECRET_SMTP', password)
  const server = await startMailServer(options)
  const email = { work: { ...server.account, password: '{secrets:smtp}' } }
  const step = { type: 'email', to: 'ann@shop.test', subject: 'Order {{ input }}', ...settings }
  return { server, space: chain([step], mode, { email, web: { enabled: false } }) }
}

test('asks about each recipient, then sends once with its attachment, and passes its input on', async () => {
  const { server, space } = await mailing(
    { cc: 'Bo <bo@shop.test>', attachments: ['out/{{ input }}.txt'] },
    { mode: 'ask' },
  )
  space.write('out/7.txt', 'attached')
  const first = await space.run('flow', { input: '7' })
  const second = await space.answer(first.tasks[0], 'approve')
  expect([second.tasks[0].title, server.mails]).toEqual(['Send mail to bo@shop.test?', []])
  expect((await space.answer(second.tasks[0], 'approve')).output).toBe('7')
  expect(server.mails).toEqual([
    {
      to: ['ann@shop.test', 'bo@shop.test'],
      source: expect.stringMatching(/Subject: Order 7.*filename=7\.txt.*YXR0YWNoZWQ=/s),
    },
  ])
})

test.each([
  [{ attachments: ['gone.txt'] }, 'there is no such file'],
  [{ attachments: ['../home/settings.yaml'] }, 'outside the workspace'],
  [{ attachments: ['private.txt'] }, 'The rule read(private.txt)'],
  [{ to: '{{ "ann@shop.test, eve@other.test" }}' }, 'The rule email(*@other.test)'],
  [{ account: 'home' }, 'no mail account "home"'],
])('%j sends nothing', async (settings, words) => {
  const { server, space } = await mailing(settings)
  space.settings({ permissions: { deny: ['read(private.txt)', 'email(*@other.test)'] } })
  expect([(await space.run('flow')).error, server.mails]).toEqual([expect.stringContaining(words), []])
})

test('a password that the server repeats is not kept', async () => {
  const { space } = await mailing({}, { password: 'not-the-password' })
  expect((await space.run('flow')).error).toContain('[secret]')
  expect(stored(space)).not.toContain('not-the-password')
})

test('Stop hangs up', async () => {
  const [begun, closed] = [Promise.withResolvers(), Promise.withResolvers()]
  const { space } = await mailing({}, { options: { onRcptTo: begun.resolve, onClose: closed.resolve } })
  const run = await space.start('flow')
  await begun.promise
  space.service.runs.stop(run)
  await closed.promise
  expect((await space.rest(run)).status).toBe('stopped')
})

test.each([
  [{}, 'a.png'],
  [{ body: 'Hello', attachments: '{{ [incoming.data] }}' }, 'Hello'],
  [{ body: 'See {{ incoming.data }}', attachments: ['{{ incoming.data }}'] }, 'See a.png'],
])('with %j a file is attached once', async (settings, text) => {
  const { server, space } = await mailing({})
  const mail = { id: 'mail', type: 'email', to: 'ann@shop.test', subject: 'Scan', ...settings }
  space.workflow('flow', inLine({ id: 'read', type: 'read_file', path: 'a.png' }, mail))
  space.write('a.png', Buffer.from([0, 255]))
  await space.run('flow')
  expect(server.mails[0].source.match(/filename=a\.png\s+AP8=/g)).toHaveLength(1)
  expect(server.mails[0].source).toContain(`\r\n\r\n${text}\r\n`)
})

test.each([
  [{ body: 'Here it is' }, 'would go without a.png', 0],
  [{ attachments: '{{ "a,b\\n1,2" }}' }, 'is a text. Put Save to a file', 0],
  [{ body: 'It has come', input: '{{ incoming.data.name }}' }, null, 1],
])('after a file, %j gives the error %j', async (settings, words, sent) => {
  const { server, space } = await mailing({})
  const mail = { id: 'mail', type: 'email', to: 'ann@shop.test', subject: 'Scan', ...settings }
  space.workflow('flow', inLine({ id: 'read', type: 'read_file', path: 'a.png' }, mail))
  space.write('a.png', Buffer.from([0, 255]))
  expect([(await space.run('flow')).error, server.mails.length]).toEqual([
    words && expect.stringContaining(words),
    sent,
  ])
})
