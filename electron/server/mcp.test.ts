import path from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'
import { APP_ROOT } from '../workspace/home.ts'
import { asking, GREET } from './testing/client.ts'

const saving = (file) => ({ mode: 'ask', nodes: [{ id: 'a', type: 'save_file', path: file }] })

async function connect(space, args = [], options = {}) {
  const client = new Client({ name: 'test', version: '1' }, options)
  const env = { ELECTRON_RUN_AS_NODE: '1', STEPWELL_HOME: space.home }
  const command = [path.join(APP_ROOT, 'out/main/cli.cjs'), '-C', space.folder, 'mcp', ...args]
  await client.connect(new StdioClientTransport({ command: process.execPath, args: command, env }))
  onTestFinished(() => client.close())
  const call = (name, given = {}, more = undefined) => client.callTool({ name, arguments: given }, more)
  return { client, call }
}

test('the official client lists the workflows and calls them', async () => {
  const space = new TestWorkspace({
    greet: GREET,
    broken: { nodes: [{ id: 'a', type: 'nothing' }] },
    failing: { nodes: [{ id: 'a', type: 'read_file', path: 'gone.txt' }] },
    nap: { nodes: [{ id: 'a', type: 'timer', wait: '100ms' }] },
  })
  const { client, call } = await connect(space)
  const { tools } = await client.listTools()
  expect(tools.map(({ name }) => name)).toEqual(['failing', 'greet', 'nap', 'get_run'])
  expect(tools[1]).toMatchObject({
    description: 'Greets someone.',
    inputSchema: { properties: { input: { type: 'string' }, times: { type: 'number' } } },
  })

  const { content, structuredContent } = await call('greet', { input: 'Zoë', times: 3 })
  expect(content).toEqual([{ type: 'text', text: 'Hello Zoë x3' }])
  expect(space.service.runs.receipt(structuredContent.run)).toMatchObject({ status: 'done', origin: 'mcp' })
  expect((await call('nap')).structuredContent.status).toBe('done')

  const failsWith = (text) => ({ isError: true, content: [{ text: expect.stringContaining(text) }] })
  expect(await call('greet', { times: 'many' })).toMatchObject(failsWith('"times"'))
  expect(await call('broken')).toMatchObject(failsWith('cannot run'))
  expect(await call('failing')).toMatchObject(failsWith('gone.txt'))
  expect(await call('get_run', { run: 'none' })).toMatchObject(failsWith('no run'))
  await expect(call('great')).rejects.toThrow('Did you mean "greet"')

  let isNew = false
  client.setNotificationHandler('notifications/tools/list_changed', async () => {
    isNew = (await client.listTools()).tools.some(({ name }) => name === 'added')
  })
  space.workflow('added', GREET)
  await expect.poll(() => isNew).toBe(true)
})

test('one that pauses gives its run and task, and permissions hold as usual', async () => {
  const space = new TestWorkspace({ refund: asking(), free: saving('out/a.txt'), held: saving('b.txt') })
  const { call } = await connect(space, ['--approve', 'write(out/**)'], { versionNegotiation: { mode: 'auto' } })
  const { content, structuredContent: paused, isError } = await call('refund', { input: 'A-17' })
  expect([isError, paused]).toMatchObject([false, { status: 'waiting', tasks: [{ title: 'Refund A-17?' }] }])
  expect(content[0].text).toMatch(new RegExp(`${paused.run}.*${paused.tasks[0].id}`, 's'))
  await space.answer(paused.tasks[0], 'approve')
  expect((await call('get_run', { run: paused.run })).structuredContent.data.action).toBe('approve')

  await call('free', { input: 'x' })
  expect((await call('held', { input: 'x' })).structuredContent.tasks).toMatchObject([{ kind: 'approval' }])
  expect([space.read('out/a.txt'), space.read('b.txt')]).toEqual(['x', undefined])
})

test('a cancelled call stops its run, and a client that leaves lets its run go', async () => {
  const space = new TestWorkspace({ think: { nodes: [{ id: 'a', type: 'agent', instructions: 'Go.' }] } })
  const reply = Promise.withResolvers()
  const model = await space.model(() => reply.promise)
  const { client, call } = await connect(space)
  const latest = () => space.service.runs.heads(space.folder)[0]

  const cancel = new AbortController()
  await expect(call('think', {}, { signal: cancel.signal, onprogress: () => cancel.abort() })).rejects.toThrow(
    'aborted',
  )
  await expect.poll(() => latest().status).toBe('stopped')

  model.requests.length = 0
  call('think').catch(() => undefined)
  await expect.poll(() => model.requests).toHaveLength(1)
  await client.close()
  reply.resolve('Thought')
  expect((await space.rest(latest().run)).output).toBe('Thought')
})

test('standard output holds nothing but the protocol, and the command ends with its input', async () => {
  const space = new TestWorkspace({
    noisy: { nodes: [{ id: 'a', type: 'function', module: 'noisy.js', function: 'f' }] },
  })
  space.write('noisy.js', 'export function f() { console.log("noise"); return "quiet" }')
  const { child, ended } = space.spawn('mcp')
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } }
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  send({ id: 1, method: 'initialize', params })
  child.stdin.write('not JSON\n')
  send({ id: 2, method: 'tools/call', params: { name: 'noisy' } })
  send({ method: 'notifications/initialized' })
  await expect.poll(() => space.service.runs.heads(space.folder)[0]?.status).toBe('done')
  child.stdin.end()

  const { code, stdout } = await ended
  const messages = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect([code, new Set(messages.map(({ jsonrpc }) => jsonrpc))]).toEqual([0, new Set(['2.0'])])
  expect(messages.find(({ id }) => id === 2).result.content).toEqual([{ type: 'text', text: 'quiet' }])
})

test('a long integer in a call keeps its digits', async () => {
  const nodes = [{ id: 'a', type: 'set', value: 'Order {{ inputs.order }}' }]
  const { call } = await connect(new TestWorkspace({ find: { inputs: [{ name: 'order' }], nodes } }))
  const { content } = await call('find', { order: JSON.rawJSON('9007199254740993') })
  expect(content[0].text).toBe('Order 9007199254740993')
})
