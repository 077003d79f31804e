import { connect, createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { startAgent } from '../../connectors/a2a/testing/agent.ts'
import { listen, startServer } from '../../connectors/http/testing/servers.ts'
import { startMailServer } from '../../connectors/mail/testing/server.ts'
import { unrulyServer } from '../../connectors/mcp/testing/servers.ts'
import { addScript, addServer, chain } from '../../steps/testing/spaces.ts'
import { stopClock } from '../../testing/clock.ts'
import type { ModelReply } from '../../testing/model.ts'
import type { TestWorkspace } from '../../testing/workspace.ts'

const retry = { attempts: 2, delay: '0s' }
const IN_DOUBT = { status: 'failed', error: expect.stringContaining('may have taken effect'), steps: [{ attempts: 1 }] }
const TRIED_AGAIN = { steps: [{ attempts: 2 }] }

const post = (url: string, settings = {}) => chain([{ type: 'api_call', method: 'POST', url, retry, ...settings }])
const mail = (account) =>
  chain([{ type: 'email', to: 'ann@shop.test', subject: 'Hi', retry }], 'bypass', { email: { account } })

async function closedPort() {
  const server = await listen(() => undefined)
  server.close()
  return server
}

/** Runs the workflow, whose step has a time-out of a minute, and lets that pass once `hasBegun`. */
async function timedOut(space: TestWorkspace, hasBegun: () => unknown) {
  const clock = stopClock()
  const run = await space.start('flow')
  await expect.poll(hasBegun).toBeTruthy()
  clock.pass(61_000)
  return space.rest(run)
}

test.each([
  ['a reset', (response) => response.socket.destroy()],
  ['half a reply', (response) => response.writeHead(200).write('pa', () => response.socket.destroy())],
  ['a 500', (response) => response.writeHead(500).end()],
  ['a 504', (response) => response.writeHead(504, { 'retry-after': '1' }).end()],
])('a POST is not sent again after %s', async (_, answer) => {
  const site = await startServer((_, response) => answer(response))
  expect(await post(site.url).run('flow')).toMatchObject(IN_DOUBT)
  expect(site.requests).toHaveLength(1)
})

test.each([
  [{}, IN_DOUBT, 1],
  [{ headers: { 'Idempotency-Key': '{{ null }}' } }, IN_DOUBT, 1],
  [{ repeatable: true }, { output: 'paid' }, 2],
  [{ headers: { 'Idempotency-Key': '{{ run.id }}' } }, { output: 'paid' }, 2],
  [{ json: { idempotency_key: 'a1' } }, { output: 'paid' }, 2],
])('a POST with %j that times out', async (settings, receipt, times) => {
  const site = await startServer((_, response) => site.requests.length > 1 && response.end('paid'))
  const space = post(site.url, { timeout: '1m', ...settings })
  expect(await timedOut(space, () => site.requests.length)).toMatchObject(receipt)
  expect(site.requests).toEqual(Array(times).fill(site.requests[0]))
})

test.each([409, 429, 503])('a POST that is turned down with %i is sent again', async (status) => {
  const site = await startServer((_, response) => response.writeHead(site.requests.length > 1 ? 200 : status).end())
  expect(await post(site.url).run('flow')).toMatchObject({ status: 'done', ...TRIED_AGAIN })
})

test.each([
  [429, {}],
  [429, { 'retry-after': '1' }],
  [403, { 'retry-after': '1' }],
])('with no retry, a rate limit (%i, %j) is waited out six times, also across a restart', async (status, headers) => {
  const clock = stopClock()
  const site = await startServer((_, response) => response.writeHead(status, headers).end())
  const space = post(site.url, { retry: undefined })
  const run = await space.start('flow')
  const waits = () => space.service.runs.follow(run, 0).events.filter(({ type }) => type === 'try.failed')
  for (let count = 1; count <= 6; count++) {
    await expect.poll(waits).toHaveLength(count)
    space.quit()
    clock.pass(1000 * 2 ** (count - 1))
    space.service.runs.goOn(run)
  }
  expect(await space.rest(run)).toMatchObject({ status: 'failed', error: expect.stringContaining(`status ${status}`) })
  expect(waits().map(({ retryAt, at }) => (retryAt - at) / 1000)).toEqual([1, 2, 4, 8, 16, 32])
  expect(site.requests).toHaveLength(7)
})

test.each([
  ['a wait of over 15 minutes', 429, { 'retry-after': '901' }, undefined],
  ['a plain 403', 403, {}, undefined],
  ['a plain 503', 503, {}, undefined],
  ['a rate limit on a step that has one try', 429, {}, { attempts: 1 }],
])('%s fails at once', async (_, status, headers, retry) => {
  const site = await startServer((_, response) => response.writeHead(status, headers).end())
  expect(await post(site.url, { retry }).run('flow')).toMatchObject({ status: 'failed', steps: [{ attempts: 1 }] })
})

test('what found nobody listening is tried again', async () => {
  const { url, port } = await closedPort()
  const [site, agent] = [await startServer((_, response) => response.end()), await startAgent({ endpoint: url })]
  const tool = chain([{ type: 'mcp_call', server: 'kit', tool: 'any', retry }])
  addServer(tool, { url })
  expect(await tool.run('flow')).toMatchObject(TRIED_AGAIN)
  expect(await post(url).run('flow')).toMatchObject(TRIED_AGAIN)
  const auth = { type: 'oauth2', token_url: url, client_id: 'a', client_secret: 'b' }
  expect(await post(site.url, { auth }).run('flow')).toMatchObject(TRIED_AGAIN)
  expect(await mail({ host: '127.0.0.1', port, from: 'me@shop.test' }).run('flow')).toMatchObject(TRIED_AGAIN)
  expect(await chain([{ type: 'a2a_call', url: agent.url, retry }]).run('flow')).toMatchObject(TRIED_AGAIN)
})

test('a POST that was taken is not sent again when its result cannot be fetched', async () => {
  const site = await startServer(({ method }, response) =>
    response.writeHead(method === 'POST' ? 303 : 503, { location: '/result' }).end(),
  )
  expect(await post(site.url).run('flow')).toMatchObject(IN_DOUBT)
  expect(site.requests.map(({ method }) => method)).toEqual(['POST', 'GET'])
})

test('a result at another host is fetched again, without the POST', async () => {
  const site = await startServer((_, response) => {
    const status = [303, 503, 200][site.requests.length - 1]
    response.writeHead(status, { location: `http://localhost:${site.port}` }).end('result')
  })
  expect((await post(site.url).run('flow')).output).toBe('result')
  expect(site.requests.map(({ method }) => method)).toEqual(['POST', 'GET', 'GET'])
})

test.each([301, 302])('a POST that is answered with a %i fails, and says where it leads', async (status) => {
  const site = await startServer((_, response) => response.writeHead(status, { location: '/orders/' }).end())
  expect((await post(`${site.url}/orders`).run('flow')).error).toContain(`(${status}) to ${site.url}/orders/`)
  expect(site.requests).toHaveLength(1)
})

test('a mail is sent again if the server says "later", and not if it hangs up with the whole of it', async () => {
  const sockets = []
  let times = 0
  const { account } = await startMailServer({
    onData: (stream, _, answer) =>
      stream.resume().on('end', () => {
        if (++times === 1) answer(Object.assign(new Error('Busy'), { responseCode: 451 }))
        else sockets.at(-1).destroy()
      }),
  })
  const relay = createServer((socket) => {
    const onward = connect(account.port, account.host).on('error', () => undefined)
    sockets.push(socket.on('error', () => undefined).on('close', () => onward.destroy()))
    socket.pipe(onward).pipe(socket)
  })
  await new Promise((resolve) => relay.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void relay.close())
  const step = { type: 'email', to: 'ann@shop.test', subject: 'Hi', retry: { attempts: 5, delay: '0s' } }
  const space = chain([step], 'bypass', { email: { account: { ...account, port: relay.address().port } } })
  expect(await space.run('flow')).toMatchObject({ ...IN_DOUBT, ...TRIED_AGAIN })
  expect(times).toBe(2)
})

test.each([
  ['exit 1', TRIED_AGAIN, 'xx'],
  ['kill -9 $$', IN_DOUBT, 'x'],
])('a script that ends with %s', async (ending, receipt, log) => {
  const space = chain([{ type: 'script', skill: 'kit', script: 'job', retry }])
  addScript(space, 'job.sh', `printf x >> log; ${ending}`)
  expect(await space.run('flow')).toMatchObject(receipt)
  expect(space.read('log')).toBe(log)
})

test('an MCP call that times out is not made again', async () => {
  const space = chain([{ type: 'mcp_call', server: 'kit', tool: 'once', timeout: '1m', retry }])
  addServer(space, unrulyServer())
  expect(await timedOut(space, () => space.read('log'))).toMatchObject(IN_DOUBT)
})

test('a write to a database that could not be opened is tried again', async () => {
  const step = { type: 'data', sql: 'insert into t values (1)', database: 'a.db', allow_writes: true }
  const space = chain([{ ...step, retry }])
  space.write('a.db', 'This is not a database at all.')
  expect(await space.run('flow')).toMatchObject(TRIED_AGAIN)
})

test('a remote agent’s task that outlasts a try is not given to it again', async () => {
  const agent = await startAgent()
  const space = chain([{ type: 'a2a_call', url: agent.url, instructions: 'slow', timeout: '1m', retry }])
  expect(
    await timedOut(space, () => agent.requests.filter(({ method }) => method === 'POST').length > 1),
  ).toMatchObject(TRIED_AGAIN)
  expect(agent.messages).toHaveLength(1)
})

async function agentWith(replies: ModelReply[], script: string) {
  const space = chain([{ type: 'agent', instructions: 'Go', agent: 'clerk', timeout: '1m', retry }])
  space.write('.agents/agents/clerk.md', '---\ntools: [scripts]\n---\nBe brief.')
  addScript(space, 'job.sh', script)
  const model = await space.model(() => replies.shift() ?? 'Done')
  return { space, model }
}

const RUN_JOB: ModelReply = { calls: [['run_script', { skill: 'kit', script: 'job' }]] }

test('an agent’s next try goes on after its last tool call, and so does a test of that run', async () => {
  const { space, model } = await agentWith([RUN_JOB, { status: 503 }], 'printf x >> log; echo paid')
  const receipt = await space.run('flow')
  expect(receipt).toMatchObject({ output: 'Done', ...TRIED_AGAIN })
  expect([space.read('log'), model.requests.map(({ results }) => results)]).toEqual(['x', [[], ['paid\n'], ['paid\n']]])
  await space.command('test', '--from-run', receipt.run)
  expect(await space.command('test')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^passed/) })
})

test('an agent that times out in the middle of a tool is not tried again', async () => {
  const { space } = await agentWith([RUN_JOB, RUN_JOB], 'printf x >> log; sleep 100')
  expect(await timedOut(space, () => space.read('log'))).toMatchObject(IN_DOUBT)
})
