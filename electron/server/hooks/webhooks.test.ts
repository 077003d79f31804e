import { once } from 'node:events'
import http from 'node:http'
import { gzipSync } from 'node:zlib'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { TRIGGER_SAMPLE } from '#shared/triggers/shape.ts'
import { startServer } from '../../connectors/http/testing/servers.ts'
import { BACKLOG } from '../../service/triggers/hooks.ts'
import { ECHO } from '../../service/triggers/testing/trigger-workspace.ts'
import { inLine, SECRET, signed, startHooks, webhook } from '../testing/hooks.ts'

const JSON_BODY = { 'content-type': 'application/json' }
const FORM_BODY = { 'content-type': 'application/x-www-form-urlencoded' }
const seconds = () => Math.floor(Date.now() / 1000)

/** The examples that GitHub, Slack and Standard Webhooks publish. Stripe publishes none, so its is signed by its rule. */
const EXAMPLES = {
  github: {
    secret: "It's a Secret to Everybody",
    body: 'Hello, World!',
    headers: {
      'x-github-delivery': 'one',
      'x-hub-signature-256': 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17',
    },
  },
  slack: {
    secret: '8f742231b10e8888abcd99yyyzzz85a5',
    at: 1531420618,
    body: 'token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V&channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=&response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c',
    headers: {
      ...FORM_BODY,
      'x-slack-request-timestamp': '1531420618',
      'x-slack-signature': 'v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503',
    },
  },
  standard: {
    secret: ['whsec', 'MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw'].join('_'),
    at: 1614265330,
    body: '{"test": 2432232314}',
    headers: {
      'webhook-id': 'msg_p5jXN8AQM9LWM0D4loKWxJek',
      'webhook-timestamp': '1614265330',
      'webhook-signature': 'v1,b2xk v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=',
    },
  },
  stripe: {
    secret: SECRET,
    at: 1700000000,
    body: '{"id": "evt_1"}',
    headers: { 'stripe-signature': `t=1700000000,v1=00ff,v1=${signed('1700000000.{"id": "evt_1"}')},v0=ab` },
  },
}

describe('senders', () => {
  test.each(Object.keys(EXAMPLES))(
    '%s: its example runs once, and never when changed, unsigned or old',
    async (verify) => {
      const { secret, at, body, headers } = EXAMPLES[verify]
      const { space, post, starts, outcomes } = await startHooks(webhook(verify), ECHO, { secret })
      const passTo = (time) => space.clock.pass(time * 1000 - Date.now())
      for (const time of at ? [at + 301, at - 301] : []) {
        passTo(time)
        expect((await post(body, headers)).status).toBe(401)
        expect(outcomes()[0]).toContain('more than 5 minutes')
      }
      if (at) passTo(at + 299)
      const refused = [await post(`${body} `, headers), await post(body), await post(body, {}, `?token=${secret}`)]
      for (const reply of refused) expect([reply.status, await reply.text()]).toEqual([401, 'Unauthorized'])
      expect(await starts()).toEqual([])

      const replies = await Promise.all([post(body, headers), post(body, headers), post(body, headers)])
      expect(replies.map(({ ok }) => ok)).toEqual([true, true, true])
      const [start, ...others] = await starts()
      expect(others).toEqual([])
      expect(Object.keys(start.trigger.headers).join()).not.toContain('signature')
    },
  )

  test('Stripe’s retry is the same event, though it is signed anew and its body differs', async () => {
    const { space, post, starts } = await startHooks(webhook('stripe'), ECHO)
    for (const [id, pending] of [
      ['a', 2],
      ['a', 1],
      ['b', 1],
    ]) {
      space.clock.pass(3_600_000)
      const body = JSON.stringify({ id, pending })
      await post(body, { 'stripe-signature': `t=${seconds()},v1=${signed(`${seconds()}.${body}`)}` })
    }
    expect((await starts()).map(({ trigger }) => trigger.body.id)).toEqual(['a', 'b'])
  })

  test('Slack’s challenge starts nothing, and its command gets a bare 200 and loses its token', async () => {
    const { post, starts } = await startHooks(webhook('slack'), ECHO)
    async function send(body, type) {
      const signature = `v0=${signed(`v0:${seconds()}:${body}`)}`
      const reply = await post(body, {
        ...type,
        'x-slack-request-timestamp': seconds(),
        'x-slack-signature': signature,
      })
      return [reply.status, await reply.text()]
    }
    const challenge = '{"type": "url_verification", "challenge": "abc"}'
    expect((await post(challenge, JSON_BODY)).status).toBe(401)
    expect(await send(challenge, JSON_BODY)).toEqual([200, 'abc'])
    expect(await send(`payload=${encodeURIComponent('{"token": "old", "type": "shortcut"}')}`, FORM_BODY)).toEqual([
      200,
      '',
    ])
    expect(await starts()).toMatchObject([{ input: '{"type":"shortcut"}' }])
  })

  test('GitHub’s ping starts nothing, and the same body under another id is another delivery', async () => {
    const { post, starts } = await startHooks(webhook('github'), ECHO)
    const signature = { 'x-hub-signature-256': `sha256=${signed('{}')}` }
    for (const [event, id] of [
      ['ping', 'a'],
      ['push', 'b'],
      ['push', 'c'],
    ])
      expect((await post('{}', { ...signature, 'x-github-event': event, 'x-github-delivery': id })).ok).toBe(true)
    expect((await starts()).map(({ trigger }) => trigger.headers['x-github-delivery'])).toEqual(['b', 'c'])
  })

  test('a token is a bearer or in the address, and is stored nowhere', async () => {
    const { address, post, withToken, starts } = await startHooks(webhook('token'), ECHO)
    expect([(await post('')).status, (await post('', {}, '?token=wrong')).status]).toEqual([401, 401])
    const query = `?token=${encodeURIComponent(SECRET)}&tag=a&tag=b`
    const echoing = { 'x-original-uri': query, cookie: 'a=b', 'x-api-key': 'other' }
    expect((await fetch(`${address}/hooks/job${query}`, { headers: echoing })).status).toBe(202)
    expect((await fetch(`${address}/hooks/job${query}`, { method: 'HEAD' })).status).toBe(405)
    await withToken(`{"mine": "${SECRET}"}`)
    const all = await starts()
    expect(all.map(({ trigger: { method, query } }) => [method, query])).toEqual([
      ['GET', { tag: ['a', 'b'] }],
      ['POST', {}],
    ])
    expect(JSON.stringify(all)).not.toMatch(/4f9a|cookie|x-api-key|authorization/)
  })

  test('a caller’s own key may not come back with another body', async () => {
    const { withToken, starts } = await startHooks(webhook('token'), ECHO)
    const statuses = []
    for (const body of ['a', 'a', 'b']) statuses.push((await withToken(body, { 'idempotency-key': 'k' })).status)
    expect([statuses, (await starts()).length]).toEqual([[202, 202, 422], 1])
  })
})

describe('bodies', () => {
  const SHOW = inLine({ id: 'a', type: 'set', value: '{{ [incoming.data, trigger.body] }}' })

  test.each([
    ['{"n": 9007199254740993}', JSON_BODY, { n: '9007199254740993' }],
    ['{"n": 1}', FORM_BODY, { n: 1 }],
    ['name=Zo%C3%AB+K&tag=a&tag=b', FORM_BODY, { name: 'Zoë K', tag: ['a', 'b'] }],
    [gzipSync('[1]'), { ...JSON_BODY, 'content-encoding': 'gzip' }, [1]],
  ])('body %# is the first steps’ data and trigger.body', async (body, headers, data) => {
    const { space, withToken } = await startHooks(webhook('token'), SHOW)
    await withToken(body, headers)
    await space.finish()
    expect(JSON.parse(space.runs[0].output)).toEqual([data, data])
  })

  test('a file in a multipart body, or as the body, is the run’s own', async () => {
    const save = {
      id: 's',
      type: 'save_file',
      path: 'got.bin',
      input: '{{ trigger.body.?scan.orValue(trigger.body) }}',
    }
    const { space, withToken } = await startHooks(`${webhook('token')}\npermissions: [write]`, inLine(save))
    const form = new FormData()
    form.append('scan', new File(['first'], '../scan.txt'))
    for (const [body, text] of [
      [form, 'first'],
      [new Blob(['second'], { type: 'application/octet-stream' }), 'second'],
    ]) {
      await withToken(body)
      await space.finish()
      expect(space.read('got.bin')).toBe(text)
    }
  })

  test('what is broken or too large starts nothing, and only the worker’s list says why', async () => {
    const { withToken, starts, outcomes } = await startHooks(webhook('token'), ECHO)
    const large = 'x'.repeat(5 * 1024 * 1024 + 1)
    for (const [body, headers, status, why] of [
      ['{"a":', JSON_BODY, 400, 'not JSON'],
      ['--x\r\n', { 'content-type': 'multipart/form-data; boundary=x' }, 400, 'not a whole form'],
      [large, {}, 413, '5 MB'],
      [gzipSync(large), { ...JSON_BODY, 'content-encoding': 'gzip' }, 413, '5 MB'],
    ]) {
      const reply = await withToken(body, headers)
      expect([reply.status, await reply.text()]).toEqual([status, http.STATUS_CODES[status]])
      expect(outcomes()[0]).toContain(why)
    }
    expect(await starts()).toEqual([])
  })

  test('a sender that stalls, or gives no length and never ends, is cut off', async () => {
    const { address, starts } = await startHooks(webhook('github'), ECHO, { stallMs: 300 })
    for (const [sent, status] of [
      ['{', 408],
      ['x'.repeat(6 * 1024 * 1024), 413],
    ]) {
      const request = http.request(`${address}/hooks/job`, { method: 'POST' })
      request.on('error', () => undefined).write(sent)
      expect((await once(request, 'response'))[0].statusCode).toBe(status)
      request.destroy()
    }
    expect(await starts()).toEqual([])
  })
})

describe('the port', () => {
  test('offers nothing else, and no worker of another kind', async () => {
    const { space, address } = await startHooks(webhook('token'), ECHO)
    await space.enable('webhook: true', '', 'plain')
    const token = `?token=${encodeURIComponent(SECRET)}`
    for (const path of [
      '/',
      '/v1/runs',
      '/hooks/plain',
      '/forms/job',
      '/hooks/none',
      '/hooks/..%2Fworkers%2Fjob',
      '/hooks/%',
    ])
      expect((await fetch(`${address}${path}${token}`, { method: 'POST' })).status, path).toBe(404)
    await expect(space.service.triggers.receiveWebhook(space.folder, 'job', '')).rejects.toThrow('hooks port')
    expect(space.runs).toEqual([])
  })

  test('a worker that is off, edited from outside or without its secret has the sender try again', async () => {
    const { space, withToken, outcomes } = await startHooks(webhook('token'), ECHO)
    await space.tick()
    vi.stubEnv('STEPWELL_SECRET_HOOK', '')
    expect([(await withToken()).status, (await withToken()).status]).toEqual([503, 503])
    expect(space.notices).toMatchObject([{ message: expect.stringContaining('"hook" is not set') }])
    vi.stubEnv('STEPWELL_SECRET_HOOK', SECRET)
    space.workflow('f', inLine({ id: 'other', type: 'set', value: 1 }))
    expect((await withToken()).status).toBe(503)
    expect([outcomes()[0], space.runs]).toEqual(['The worker is off.', []])
  })

  test('past the backlog the answer is 429, but for a repeat, until runs have ended', async () => {
    const gate = Promise.withResolvers()
    const site = await startServer((_, response) => gate.promise.then(() => response.end()))
    const usual = BACKLOG.runs
    BACKLOG.runs = 3
    onTestFinished(() => void Object.assign(BACKLOG, { runs: usual }))
    const slow = inLine({ id: 'a', type: 'api_call', url: site.url })
    const { space, withToken } = await startHooks(`${webhook('token')}\npermissions: [web]`, slow)
    space.settings({ web: { allow_private: true } })
    const send = async (key) => (await withToken('', { 'idempotency-key': key })).status
    const statuses = await Promise.all([...'abcde'].map(send))
    expect(statuses.toSorted()).toEqual([202, 202, 202, 429, 429])
    await expect.poll(() => site.requests.length).toBe(3)
    expect(await send('abcde'[statuses.indexOf(202)])).toBe(202)
    gate.resolve()
    await space.finish()
    expect(await send('abcde'[statuses.indexOf(429)])).toBe(202)
    expect(space.runs).toHaveLength(4)
  })

  test('a request that fails its run does not take the fields of the one before from the editor', async () => {
    const flow = inLine({ id: 'a', type: 'set', value: '{{ trigger.body.total }}' })
    const { space, withToken } = await startHooks(webhook('token'), flow)
    for (const body of ['{"total": 7}', '{"other": 1}']) {
      await withToken(body)
      await space.finish()
    }
    const samples = await space.service.samples.of(space.folder, 'f', flow)
    expect(Object.keys(samples[TRIGGER_SAMPLE].fields.body.fields)).toEqual(['total'])
  })

  test('listening takes one proven request as the sample, for a worker that is not saved yet', async () => {
    const { space, address } = await startHooks('webhook: true', ECHO)
    const text = `---\nworkflow: f\n${webhook('token')}\n---\n`
    space.another().triggers.hooks.listen({ workspace: space.folder, name: 'new' }, text)
    const send = async (token, body) =>
      (await fetch(`${address}/hooks/new?token=${token}`, { method: 'POST', body })).status
    expect([await send('no', '{"a": 1}'), await send(SECRET, '{"total": 7}'), await send(SECRET, '{}')]).toEqual([
      401, 503, 404,
    ])
    await space.service.triggers.save(space.folder, 'new', text, null)
    const samples = await space.service.samples.of(space.folder, 'f', ECHO)
    expect(samples[TRIGGER_SAMPLE].fields.body.fields).toEqual({ total: { kind: 'number', example: 7 } })
    const { deliveries } = space.service.triggers.hooks.recent({ workspace: space.folder, name: 'new' })
    expect(deliveries.map(({ isRefused }) => isRefused)).toEqual([undefined, true])
    expect(space.runs).toEqual([])
  })
})

describe('reply', () => {
  const reply = (settings = {}) => ({ id: 'r', type: 'reply', ...settings })
  const BROKEN = { id: 'b', type: 'read_file', path: 'private/gone.md' }
  const ASK = { id: 'ask', type: 'human_task', instructions: 'Well?' }

  test.each([
    [{ status: 201, json: { got: '{{ input }}' } }, 201, 'application/json', '{"got":"<b>"}'],
    [{ body: 'You said {{ input }}' }, 200, 'text/plain; charset=utf-8', 'You said <b>'],
    [{ body: '<p>{{ input }}</p>' }, 200, 'text/html; charset=utf-8', '<p>&lt;b&gt;</p>'],
    [{ status: '{{ 400 + 4 }}', headers: { 'Content-Type': 'text/csv' } }, 404, 'text/csv', '<b>'],
  ])('%j answers, and the run goes on', async (settings, status, type, text) => {
    const { space, withToken } = await startHooks(webhook('token'), inLine(reply(settings), ASK))
    const answer = await withToken('<b>')
    expect([answer.status, answer.headers.get('content-type'), await answer.text()]).toEqual([status, type, text])
    await space.finish()
    expect(space.runs).toMatchObject([{ status: 'waiting' }])
  })

  test('a file is sent as its bytes', async () => {
    const { withToken } = await startHooks(webhook('token'), inLine(reply()))
    const answer = await withToken(new Blob([Uint8Array.of(0, 255)], { type: 'image/png' }))
    expect([answer.headers.get('content-type'), [...(await answer.bytes())]]).toEqual(['image/png', [0, 255]])
  })

  test('a failure before it is a bare 500, and one after it changes nothing', async () => {
    const { space, withToken } = await startHooks(webhook('token'), inLine(BROKEN, reply()))
    const failed = await withToken()
    expect([failed.status, await failed.text()]).toEqual([500, ''])
    space.workflow('f', inLine(reply({ body: 'fine' }), BROKEN))
    await space.enable(webhook('token'))
    expect(await (await withToken()).text()).toBe('fine')
  })

  test('a run that waits for a person gives 202, and a repeat gets the reply that it has made since', async () => {
    const { space, withToken } = await startHooks(webhook('token'), inLine(ASK, reply({ body: '{{ run.id }}' })))
    const send = () => withToken('', { 'idempotency-key': 'k' })
    const first = await send()
    const { run } = await first.json()
    expect(first.status).toBe(202)
    await space.answer((await space.rest(run)).tasks[0], 'approve')
    expect([await (await send()).text(), space.runs.length]).toEqual([run, 1])
  })

  test('by hand it passes its input on, and it is refused for each item', async () => {
    const { space } = await startHooks(webhook('token'), inLine(reply({ body: 'unheard' })))
    expect(await space.run('f', { input: 'mine' })).toMatchObject({ status: 'done', output: 'mine' })
    space.workflow('f', inLine(reply({ for_each: '[1, 2]' })))
    await expect(space.run('f')).rejects.toThrow('A caller gets one reply')
  })
})
