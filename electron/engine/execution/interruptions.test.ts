import { expect, test, vi } from 'vitest'
import { startServer } from '../../connectors/http/testing/servers.ts'
import { startMailServer } from '../../connectors/mail/testing/server.ts'
import { unrulyServer } from '../../connectors/mcp/testing/servers.ts'
import { addScript, addServer, chain } from '../../steps/testing/spaces.ts'

// Each of these is never seen to end the first time, and counts how often it has been begun.

async function request(settings = {}) {
  const site = await startServer((_, response) => site.requests.length > 1 && response.end('again'))
  const space = chain([{ type: 'api_call', method: 'POST', url: site.url, ...settings }])
  return { space, times: () => site.requests.length }
}

async function mail() {
  let times = 0
  const { account } = await startMailServer({
    onData: (stream, _, answer) => stream.resume().on('end', () => ++times > 1 && answer()),
  })
  const space = chain([{ type: 'email', to: 'ann@shop.test', subject: 'Hi' }], 'bypass', { email: { account } })
  return { space, times: () => times }
}

function script() {
  const space = chain([{ type: 'script', skill: 'kit', script: 'job' }])
  addScript(space, 'job.sh', 'cat; printf x >> log; while [ "$(cat log)" = x ]; do sleep 0.1; done')
  return { space, times: () => space.read('log')?.length }
}

function tool() {
  const space = chain([{ type: 'mcp_call', server: 'kit', tool: 'once' }])
  addServer(space, unrulyServer())
  return { space, times: () => space.read('log')?.length }
}

async function killed({ space, times }) {
  const { child, ended } = space.spawn('run', 'flow', 'the input')
  await expect.poll(times).toBe(1)
  child.kill('SIGKILL')
  await ended
  return space.rest(space.service.runs.heads(space.folder)[0].run)
}

async function quit({ space, times }) {
  const run = await space.start('flow', { input: 'the input' })
  await expect.poll(times).toBe(1)
  space.quit()
  return space.rest(run)
}

test.each(Object.entries({ request, mail, script, tool }))(
  'after a kill, a %s is done again only on request',
  async (_, make) => {
    const cut = await make()
    const { tasks } = await killed(cut)
    expect([tasks.map(({ kind }) => kind), cut.times()]).toEqual([['interrupted'], 1])
    expect([(await cut.space.answer(tasks[0], 'retry')).status, cut.times()]).toEqual(['done', 2])
  },
)

test.each([
  ['skip', { status: 'done', output: 'the input' }],
  ['fail', { status: 'failed', error: expect.stringContaining('interrupted') }],
])('after a quit, %s sends nothing, whatever the step’s retry', async (action, result) => {
  const cut = await request({ retry: { attempts: 3, delay: '0s' } })
  expect(await cut.space.answer((await quit(cut)).tasks[0], action)).toMatchObject(result)
  expect(cut.times()).toBe(1)
})

test.each([{ repeatable: true }, { method: 'GET' }])('%j is done again unasked', async (settings) => {
  expect(await quit(await request(settings))).toMatchObject({ status: 'done', output: 'again' })
})

const shown = ({ tasks }) => Object.fromEntries(tasks[0].details.map(({ label, text }) => [label, text]))

test('the task shows the request that was being sent, with no secret in it', async () => {
  vi.stubEnv('STEPWELL_SECRET_SHOP', 'the-key-of-the-shop')
  const cut = await request({
    headers: { Authorization: 'Bearer {secrets:shop}', 'X-Api-Key': '{{ "from" + "login" }}', 'X-Order': '7' },
    json: { note: '{{ input }}', key: '{secrets:shop}', password: '{{ "hunter2" + "hunter2" }}' },
  })
  const details = shown(await quit(cut))
  expect(details['Its headers']).toMatch(/^Authorization: Bearer {secrets:shop}\nX-Api-Key: \[\w+\]\nX-Order: 7$/)
  expect(JSON.parse(details['Its body'])).toMatchObject({ note: 'the input', key: '{secrets:shop}' })
  expect(JSON.stringify(details)).not.toMatch(/the-key-of|fromlogin|hunter2/)
})

test('and the whole mail', async () => {
  expect(shown(await quit(await mail()))['The mail']).toBe('To: ann@shop.test\nSubject: Hi\n\nthe input')
})
