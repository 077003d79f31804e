import { expect, test } from 'vitest'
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
