import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { OAuth2Server } from 'oauth2-mock-server'
import { SMTPServer } from 'smtp-server'
import { ROOT } from '../support/app.ts'
import { test as desktopTest, expect } from '../support/desktop.ts'
import { newMailbox, withAttachment } from '../support/mailbox.js'
import { startDovecot } from '../support/servers.js'

let dovecot
desktopTest.beforeAll(async () => {
  dovecot = await startDovecot()
})
desktopTest.afterAll(() => dovecot[Symbol.asyncDispose]())

const test = desktopTest.extend({
  async box({ app }, use) {
    const box = newMailbox(dovecot)
    app.writeSettings({ email: { work: box.account }, permissions: { allow: ['mailbox', 'email', 'write'] } })
    await use(box)
  },
})

const EVENTUALLY = { timeout: 60_000 }

function run(app, steps, ...options) {
  const nodes = steps.map((step, index) => ({ id: `s${index}`, ...step }))
  app.writeFlow('f', { nodes, edges: nodes.slice(1).map(({ id }, index) => ({ from: `s${index}`, to: id })) })
  return app.json('run', 'f', ...options)
}

function stepwell(app, ...args) {
  const env = { ...app.env, ELECTRON_RUN_AS_NODE: '1' }
  const command = [path.join(ROOT, 'out/main/cli.cjs'), ...args]
  const child = spawn(process.env.STEPWELL_ELECTRON, command, { cwd: app.workspace, env })
  const ended = once(child, 'close')
  async function kill() {
    child.kill('SIGKILL')
    await ended
  }
  return { child, ended, kill, [Symbol.asyncDispose]: kill }
}

/** As when the server has lost its index: a new UIDVALIDITY, and numbers from 1 for the mails that are left. */
async function renumber({ user }, meanwhile = () => undefined) {
  await dovecot.stop()
  const maildir = path.join(dovecot.folder, 'mail', user, 'Maildir')
  for (const name of fs.readdirSync(maildir))
    if (/^dovecot(-uidlist|.*index)/.test(name)) fs.rmSync(path.join(maildir, name))
  await meanwhile(maildir)
  await dovecot.start()
}

async function startSmtp(options = {}) {
  const mails = []
  const server = new SMTPServer({
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username }, _session, answer) => answer(null, { user: username }),
    async onData(stream, _session, answer) {
      mails.push(await text(stream))
      answer()
    },
    ...options,
  })
  await once(server.on('error', () => undefined).listen(0, '127.0.0.1'), 'listening')
  const account = { host: '127.0.0.1', port: server.server.address().port }
  return { mails, account, [Symbol.asyncDispose]: () => new Promise((resolve) => server.close(resolve)) }
}

test('reading filters, marks nothing, and gives attachments as files, by TLS or STARTTLS', async ({ app, box }) => {
  box.deliver('=?utf-8?q?Gr=C3=BC=C3=9Fe?=', withAttachment('../rows.csv', 'a,b\n1,2\n'))
  box.deliver('Posing', { from: '"ann@client.test" <eve@client.test.example>' })
  box.deliverRaw('X-Nothing: 1\r\n\r\nno mail')
  box.deliver('Second')
  const save = { type: 'save_file', path: 'out.csv', input: '{{ incoming.data[1].attachments[0] }}' }
  const { error, steps } = await run(app, [{ type: 'read_mail', from: 'client.test', unread: true, since: '1h' }, save])
  expect([error, app.read('out.csv')]).toEqual([null, 'a,b\n1,2\n'])
  expect(steps[0].data).toMatchObject([
    { subject: 'Second', text: 'Hello', from: 'ann@client.test', to: [box.user], unread: true },
    { subject: 'Grüße', attachments: [{ name: 'rows.csv' }] },
  ])
  expect(box.list().join()).not.toContain('Seen')

  const starttls = { ...box.account, imap: { host: dovecot.host, port: dovecot.port } }
  const email = { work: starttls, wrong: { ...starttls, password: 'not-the-password' } }
  app.writeSettings({ email, permissions: { allow: ['mailbox(read:INBOX)', 'mailbox(read:Draft)'] } })
  const all = await run(app, [{ type: 'read_mail', limit: 2 }])
  expect(all.data.map(({ subject }) => subject)).toEqual(['Second', 'Posing'])
  expect(JSON.stringify(all)).toContain('It is left out')
  expect((await run(app, [{ type: 'read_mail', folder: 'Draft' }])).error).toMatch(/no folder "Draft".*Drafts/)
  expect((await run(app, [{ type: 'read_mail', account: 'wrong' }])).error).toContain('refused the user or password')
})

test('an update finds its own mail after the numbers have changed, and a trial changes nothing', async ({
  app,
  box,
}) => {
  for (const subject of ['One', 'Two', 'Three']) box.deliver(subject)
  const [, two, one] = (await run(app, [{ type: 'read_mail' }])).data
  box.move('One', 'INBOX', 'Sent')
  await renumber(box)
  const update = { type: 'update_mail', message: two.id, read: true, flag: true, move_to: 'Done/Paid' }
  expect(JSON.stringify(await run(app, [update], '--trial'))).toContain('Mark as read, flag, move to Done/Paid')
  expect(box.list().sort()).toEqual(['Three', 'Two'])
  const receipt = await run(app, [update, update, { type: 'update_mail', message: one, flag: true }])
  expect([receipt.error, box.list(), box.list('Done.Paid'), box.list('Sent')]).toEqual([
    null,
    ['Three'],
    ['Two \\Flagged \\Seen'],
    ['One \\Flagged'],
  ])
  expect(JSON.stringify((await app.json('show', receipt.run)).changes)).toContain('“One” from ann@client.test')
  dovecot.doveadm(['expunge', '-u', box.user, 'mailbox', 'Sent', 'all'])
  expect((await run(app, [{ type: 'update_mail', message: one, read: true }])).error).toContain('no longer in INBOX')
  expect(box.list()).toEqual(['Three'])
})

test('a server with no MOVE and no UIDPLUS loses no other mail to a move', async ({ app }) => {
  await using old = await startDovecot(['imap_capability = IMAP4rev1 NAMESPACE'])
  const box = newMailbox(old)
  app.writeSettings({ email: { work: box.account }, permissions: { allow: ['mailbox'] } })
  for (const subject of ['Binned', 'Filed']) box.deliver(subject)
  old.doveadm(['flags', 'add', '-u', box.user, '\\Deleted', 'mailbox', 'INBOX', 'subject', 'Binned'])
  const move = { type: 'update_mail', for_each: 'steps.s0.data', move_to: 'Done' }
  expect((await run(app, [{ type: 'read_mail' }, move, move])).error).toBe(null)
  expect([box.list(), box.list('Done')]).toEqual([['Binned \\Deleted', 'Filed \\Deleted'], ['Filed']])
})

test('a draft is in its thread, with its blind copy', async ({ app, box }) => {
  const id = box.deliver('Re: Order', { headers: ['References: <first@client.test>'] })
  const reply = { to: '{{ item.reply_to }}', subject: 'Re: {{ item.subject }}', body: 'Yes', bcc: 'bo@shop.test' }
  const draft = { type: 'email', for_each: 'incoming.data', draft: true, in_reply_to: '{{ item.id }}', ...reply }
  expect((await run(app, [{ type: 'read_mail' }, draft])).error).toBe(null)
  expect(box.list('Drafts')).toEqual(['Re: Order \\Seen \\Draft'])
  const source = box.sources('Drafts')[0].replace(/\r?\n /g, ' ')
  for (const line of [`In-Reply-To: ${id}`, `References: <first@client.test> ${id}`, 'Bcc: bo@shop.test'])
    expect(source).toContain(line)
})

/** A worker that notes each mail's subject. `subjects` are those of its runs, oldest first. */
async function noting(app, mail = {}, more = []) {
  const note = { id: 'note', type: 'save_file', path: 'noted.txt', append: true, input: '{{ trigger.subject }}' }
  app.writeFlow('f', { nodes: [note, ...more] })
  app.write('.agents/workers/in/WORKER.md', `---\nworkflow: f\nmail: ${JSON.stringify(mail)}\n---\n`)
  expect(await app.command('worker', 'on', 'in')).toMatchObject({ code: 0 })
  return {
    noted: (subject) => expect.poll(() => app.read('noted.txt') ?? '', EVENTUALLY).toContain(subject),
    subjects: async () => (await app.json('runs')).map(({ input }) => /^Subject: (.*)/m.exec(input)[1]).reverse(),
  }
}

test('each mail starts one run across kills, two processes, a lost server and new numbers', async ({ app, box }) => {
  for (const subject of ['Old 1', 'Old 2']) box.deliver(subject)
  const { noted, subjects } = await noting(app)
  const sent = []
  const deliver = (subject) => sent.push(subject) && box.deliver(subject)
  for (const round of [1, 2, 3]) {
    await using serve = stepwell(app, 'serve')
    for (const index of [1, 2, 3, 4]) deliver(`Kill ${round}.${index}`)
    await noted(`Kill ${round}.1`)
    deliver(`During kill ${round}`)
    await serve.kill()
  }
  await using _first = stepwell(app, 'serve')
  await using _second = stepwell(app, 'serve')
  await noted('During kill 3')
  deliver('While idle')
  await noted('While idle')

  box.move('Old 1', 'INBOX', 'Sent')
  box.move('Kill 1.1', 'INBOX', 'Sent')
  await renumber(box, (maildir) => {
    sent.push('While down')
    const file = path.join(maildir, 'new', '1.first')
    fs.writeFileSync(file, 'From: ann@client.test\nSubject: While down\n\nNo Message-ID\n')
    fs.chownSync(file, fs.statSync(maildir).uid, fs.statSync(maildir).gid)
  })
  await noted('While down')
  for (const subject of ['Old 1', 'Kill 1.1']) box.move(subject, 'Sent', 'INBOX')
  deliver('Last')
  await noted('Last')
  expect(await subjects()).toEqual(sent)
})

test('filters, our own replies, and broken or huge mail start nothing and hold nothing up', async ({ app, box }) => {
  await using smtp = await startSmtp()
  app.writeSettings({
    email: { work: { ...box.account, ...smtp.account } },
    permissions: { allow: ['email', 'write'] },
  })
  const reply = {
    id: 'reply',
    type: 'email',
    to: box.user,
    subject: 'Re: order',
    body: 'Thanks',
    in_reply_to: '{{ trigger }}',
  }
  const { noted, subjects } = await noting(app, { from: ['client.test', box.user], subject: 'order' }, [reply])
  await using _serve = stepwell(app, 'serve')
  const id = box.deliver('Order 1')
  await expect.poll(() => smtp.mails.length, EVENTUALLY).toBe(1)
  expect(smtp.mails[0]).toContain(id)
  box.deliverRaw(smtp.mails[0])
  box.deliver('Order 2', { from: 'eve@other.test' })
  box.deliver('News')
  box.deliver('Huge order', { body: `${'x'.repeat(998)}\r\n`.repeat(53_000) })
  const nested = Array.from(
    { length: 400 },
    (_, depth) => `Content-Type: multipart/mixed; boundary=b${depth}\r\n\r\n--b${depth}`,
  )
  box.deliverRaw(`From: ann@client.test\r\nSubject: Broken order\r\n${nested.join('\r\n')}\r\n\r\nText\r\n`)
  box.deliver('ORDER 3', { from: box.user })
  await noted('ORDER 3')
  expect(await subjects()).toEqual(['Order 1', 'ORDER 3'])
  const listed = JSON.stringify(await app.json('worker', 'list'))
  for (const said of ['Huge order', 'larger than the 50 MB', 'Broken order']) expect(listed).toContain(said)
})

test('mail waits while an edit has the worker off, but not while its user has', async ({ app, box }) => {
  const { noted, subjects } = await noting(app)
  await app.command('worker', 'off', 'in')
  box.deliver('While off')
  await app.command('worker', 'on', 'in')
  app.write('.agents/workers/in/WORKER.md', '---\nworkflow: f\nmail: {from: client.test}\n---\n')
  box.deliver('After an edit')
  expect((await app.command('worker', 'on', 'in')).stderr).toContain('“After an edit” from ann@client.test')
  await using _serve = stepwell(app, 'serve')
  await noted('After an edit')
  expect(await subjects()).toEqual(['After an edit'])
})

test('XOAUTH2: a run waits for the sign-in, and a token that is refused is renewed', async ({ app, keychain: _ }) => {
  const [provider, valid] = [new OAuth2Server(), new Set()]
  await provider.issuer.keys.generate('ES256')
  await provider.start(0, '127.0.0.1')
  provider.service.on('beforeResponse', ({ body }) => valid.add(body.access_token))
  await using introspection = http.createServer(async (request, response) => {
    const active = valid.has(new URLSearchParams(await text(request)).get('token'))
    response.writeHead(200, { 'content-type': 'application/json', connection: 'close' })
    response.end(JSON.stringify({ active, email: box.user }))
  })
  await once(introspection.listen(0, '127.0.0.1'), 'listening')
  const checks = [`introspection_url = http://127.0.0.1:${introspection.address().port}/`, 'introspection_mode = post']
  app.write('oauth2.conf', [...checks, 'active_attribute = active', 'active_value = true', ''].join('\n'))
  const passdb = ['passdb {', 'driver = oauth2', `args = ${path.join(app.workspace, 'oauth2.conf')}`, '}']
  await using server = await startDovecot([
    'auth_mechanisms = xoauth2',
    'service auth {',
    'user = root',
    '}',
    ...passdb,
  ])
  await using smtp = await startSmtp({
    secure: true,
    authMethods: ['XOAUTH2'],
    onAuth: ({ accessToken }, _session, answer) =>
      answer(null, valid.has(accessToken) ? { user: 'me' } : { data: { status: '401' } }),
  })
  const box = newMailbox(server)
  const url = `http://127.0.0.1:${provider.address().port}`
  const oauth = { client_id: 'stepwell', authorization_url: `${url}/authorize`, token_url: `${url}/token` }
  const work = { user: box.user, imap: box.account.imap, ...smtp.account, tls: 'implicit', oauth }
  app.writeSettings({ email: { work }, permissions: { allow: ['mailbox', 'email'] } })
  box.deliver('Signed')

  expect((await run(app, [{ type: 'read_mail' }])).tasks).toMatchObject([
    { title: 'Sign in to the mail account "work"' },
  ])
  await using connect = stepwell(app, 'connect', 'work', '--no-browser')
  for await (const line of createInterface(connect.child.stderr)) if (line.startsWith('http')) await fetch(line)
  expect(await app.json('runs')).toMatchObject([{ status: 'done', data: [{ subject: 'Signed' }] }])
  for (const step of [{ type: 'read_mail' }, { type: 'email', to: 'ann@client.test', subject: 'Hi', body: 'Hi' }]) {
    valid.clear()
    expect([(await run(app, [step])).error, valid.size]).toEqual([null, 1])
  }
  expect(smtp.mails).toHaveLength(1)
  expect(fs.readFileSync(path.join(app.home, 'stepwell.db'), 'latin1')).not.toContain([...valid][0])
  await provider.stop()
})
