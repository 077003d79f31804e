import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { Refusal } from '#shared/errors.ts'
import { Paused } from '#shared/run/context.ts'
import { failureOf, flood, resolveToLoopback, startServer, testCall } from '../http/testing/servers.ts'
import { isRunning, workspaceWith } from '../processes/testing/workspace.ts'
import type { McpServer } from './config.ts'
import { callMcpTool, closeMcpServers, listMcpTools } from './pool.ts'
import type { McpTarget } from './session.ts'
import { everythingOverHttp, everythingOverStdio, unrulyServer } from './testing/servers.ts'

afterEach(closeMcpServers)

const targetOf = (server: McpServer): McpTarget => ({ workspace: workspaceWith(), name: 'kit', server })
const files = { write: async ({ name, type, bytes }) => ({ $file: 'stored', name, type, size: bytes.length }) }
const textOf = async (target: McpTarget, tool: string, args = {}): Promise<string> =>
  (await callMcpTool(target, tool, args, { ...testCall(), files })).text

test.each(['stdio', 'http'])('lists and calls tools over %s', async (kind) => {
  const target = targetOf(kind === 'stdio' ? everythingOverStdio() : (await everythingOverHttp()).server)
  const sum = (await listMcpTools(target, testCall())).find(({ name }) => name === 'get-sum')
  expect(sum?.inputSchema).toMatchObject({ required: ['a', 'b'] })
  const echo = await callMcpTool(target, 'echo', { message: 'top-secret' }, testCall({}, ['top-secret']))
  expect(echo).toEqual({ text: 'Echo: [secret]', data: null })
  expect(await textOf(target, 'echo', { message: 'top-secret' })).toBe('Echo: [secret]')
  const weather = await callMcpTool(target, 'get-structured-content', { location: 'Chicago' }, testCall())
  expect(weather.data).toHaveProperty('temperature')
  expect((await textOf(target, 'get-tiny-image')).split('\n')).toHaveLength(3)
  expect(await textOf(target, 'get-resource-reference')).toContain('This is a plaintext resource')
  expect(await textOf(target, 'get-resource-links')).toContain('demo://')
  await expect(textOf(target, 'get-sum', { a: 'x' })).rejects.toThrow('The tool "get-sum" of "kit" failed')
  await expect(textOf(target, 'nope')).rejects.toThrow('nope')
})

test('a server gets a small environment', async () => {
  vi.stubEnv('STEPWELL_SECRET_OTHER', 'not-for-it')
  onTestFinished(() => void vi.unstubAllEnvs())
  const target = targetOf({ command: 'sh', args: ['-c', 'env >&2'], env: { MINE: 'top-secret' } })
  const { message } = await failureOf(listMcpTools(target, testCall({}, ['top-secret'])))
  expect(message).toMatch(/stopped as it started[\s\S]*MINE=\[secret\]/)
  expect(message).not.toMatch(/STEPWELL_SECRET|ELECTRON_RUN_AS_NODE/)
})

test('a server is shared, replaced when its config changes, and ended even when busy', async () => {
  const target = targetOf(unrulyServer())
  const [first, same] = await Promise.all([textOf(target, 'pid'), textOf(target, 'pid')])
  expect(same).toBe(first)
  const changed = { ...target, server: unrulyServer({ A: '1' }) }
  const second = await textOf(changed, 'pid')
  await expect.poll(() => isRunning(Number(first))).toBe(false)
  const hanging = failureOf(textOf(changed, 'hang'))
  await textOf(changed, 'heard')
  await closeMcpServers()
  expect([isRunning(Number(second)), (await hanging).message]).toEqual([false, expect.stringContaining('stopped')])
})

test('Stop cancels the call and keeps the server', async () => {
  const [target, call] = [targetOf(unrulyServer()), testCall()]
  const hanging = failureOf(callMcpTool(target, 'hang', {}, call))
  await textOf(target, 'pid')
  call.stop()
  expect(await hanging).toBe(call.signal.reason)
  await expect.poll(() => textOf(target, 'heard')).toContain('notifications/cancelled')
})

test('a server that dies or floods says so, and is started again', async () => {
  const target = targetOf(unrulyServer({ KEY: 'top-secret' }))
  const death = callMcpTool(target, 'die', {}, testCall({}, ['top-secret']))
  await expect(death).rejects.toThrow(/stopped before it answered[\s\S]{0,1100}Bad key \[secret\]$/)
  await expect(textOf(target, 'flood')).rejects.toThrow('50 MB')
  expect(await textOf(target, 'pid')).toMatch(/^\d+$/)
})

test('a missing command is named', async () => {
  const error = await failureOf(textOf(targetOf({ command: 'no-such-program', args: [], env: {} }), 'a'))
  expect([error instanceof Refusal, error.message]).toEqual([
    true,
    expect.stringContaining('"no-such-program" was not found'),
  ])
})

test('an HTTP server may restart between calls, and says so if it dies in one', async () => {
  const first = await everythingOverHttp()
  const target = targetOf(first.server)
  await textOf(target, 'echo', { message: 'a' })
  await first.kill()
  const second = await everythingOverHttp(first.port)
  expect(await textOf(target, 'echo', { message: 'b' })).toBe('Echo: b')
  const slow = failureOf(textOf(target, 'trigger-long-running-operation', { duration: 60, steps: 1 }))
  await textOf(target, 'echo', { message: 'c' })
  await second.kill()
  expect((await slow).message).toMatch(/stopped before it answered|closed the connection/)
})

test('an HTTP server is guarded', async () => {
  resolveToLoopback()
  const other = await startServer((_, response) => response.end())
  const site = await startServer(({ url, headers }, response) => {
    if (url === '/moved') response.writeHead(307, { location: other.url }).end()
    else if (url === '/endless') flood(response.writeHead(200, { 'content-type': 'application/json' }))
    else response.writeHead(401).end(`Bad ${headers.authorization}`)
  })
  const headers = { Authorization: 'Bearer top-secret' }
  const list = (path: string, call = testCall()) =>
    listMcpTools(targetOf({ url: `http://kit.test:${site.port}${path}`, headers }), call)
  const pausing = testCall()
  pausing.guard.permit = () => Promise.reject(new Paused())
  await expect(list('/', pausing)).rejects.toBeInstanceOf(Paused)
  await expect(list('/', testCall({ allow_private: false }))).rejects.toBeInstanceOf(Refusal)
  expect(site.requests).toEqual([])
  await expect(list('/')).rejects.toThrow('status 401: Bad Bearer [secret]')
  await expect(list('/endless')).rejects.toThrow('50 MB')
  await expect(list('/moved')).rejects.toThrow('redirects to')
  expect(other.requests).toEqual([])
})
