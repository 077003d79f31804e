import { createMcpHandler } from '@modelcontextprotocol/server'
import { afterEach, expect, test } from 'vitest'
import { startServer, testCall } from '../http/testing/servers.ts'
import { workspaceWith } from '../processes/testing/workspace.ts'
import { callMcpTool, closeMcpServers, listMcpTools } from './pool.ts'
import { greeter } from './testing/modern.ts'
import { modernOverStdio, unrulyServer } from './testing/servers.ts'

afterEach(closeMcpServers)

const targetOf = (server) => ({ workspace: workspaceWith(), name: 'kit', server })

async function modernOverHttp() {
  const handler = createMcpHandler(greeter, { legacy: 'reject' })
  const site = await startServer(async ({ method, headers, body }, response) => {
    const reply = await handler.fetch(new Request(site.url, { method, headers, body: body || undefined }))
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text())
  })
  return { url: site.url, headers: {} }
}

test.each([
  ['stdio', modernOverStdio],
  ['HTTP', modernOverHttp],
])('a server that speaks only 2026-07-28 is called over %s', async (_, start) => {
  const target = targetOf(await start())
  expect((await callMcpTool(target, 'greet', { name: 'Zoë' }, testCall())).text).toBe('Hello, Zoë')
  expect(await listMcpTools(target, testCall())).toMatchObject([{ name: 'greet' }])
})

test('an older server hears nothing before initialize', async () => {
  expect((await callMcpTool(targetOf(unrulyServer()), 'heard', {}, testCall())).text).toMatch(/^initialize /)
})

test('a server with no version in common says so', async () => {
  const error = { code: -32_022, message: 'Unsupported protocol version', data: { supported: ['2099-01-01'] } }
  const site = await startServer(({ body }, response) => {
    const reply = JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(body).id, error })
    response.writeHead(400, { 'content-type': 'application/json' }).end(reply)
  })
  await expect(listMcpTools(targetOf({ url: site.url, headers: {} }), testCall())).rejects.toThrow(
    'did not start: Unsupported protocol version',
  )
})
