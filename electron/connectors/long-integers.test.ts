import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseJson } from '#shared/value.ts'
import { addServer, chain } from '../steps/testing/spaces.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { startServer } from './http/testing/servers.ts'
import { quotingLongIntegers } from './long-integers.ts'
import { unrulyServer } from './mcp/testing/servers.ts'

const LONG = '9007199254740993'

test('however a stream is cut, it reads as parseJson reads it', async () => {
  const item = fc.oneof(
    fc.bigInt({ min: -(2n ** 64n), max: 2n ** 64n }).map(String),
    fc.json({ maxDepth: 2 }),
    fc.constantFrom(`"\\\\"`, `"é\\" ${LONG} [\\""`, `0.${LONG}`, `${LONG}.5`, `${LONG}e2`),
  )
  const property = fc.property(fc.array(item), fc.integer({ min: 1, max: 30 }), (items, size) => {
    const before = `A log with one " in it\nid: ${LONG}\ndata: `
    const bytes = Buffer.from(`${before}[${items}]`)
    const quote = quotingLongIntegers()
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      quote(bytes.subarray(at * size, (at + 1) * size)),
    )
    expect(JSON.parse(`${Buffer.concat(chunks)}`.replace(before, ''))).toEqual(parseJson(`[${items}]`))
  })
  await fc.assert(property, { seed: 1 })
})

test('an MCP tool gets and gives every digit, as a number where its schema says so', async () => {
  const given = { ids: [LONG, 7], code: LONG }
  const space = chain([{ type: 'mcp_call', server: 'kit', tool: 'ids', arguments: given }])
  addServer(space, unrulyServer())
  expect(await space.run('flow')).toMatchObject({ output: `{"ids":[${LONG},7],"code":"${LONG}"}`, data: given })
})

test('a remote agent gets and gives every digit', async () => {
  const agent = await startServer(({ method, body }, response) => {
    const supportedInterfaces = [{ url: agent.url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }]
    if (method === 'GET') return response.end(JSON.stringify({ name: 'Shop', supportedInterfaces }))
    const message = `{"messageId":"a","role":"ROLE_AGENT","parts":[{"data":{"id":${LONG}}}]}`
    return response.end(`{"jsonrpc":"2.0","id":${JSON.parse(body).id},"result":{"message":${message}}}`)
  })
  const space = new TestWorkspace({
    flow: `mode: bypass\nnodes: [{id: a, type: a2a_call, url: "${agent.url}", data: {id: ${LONG}}}]`,
  })
  space.settings({ mode: 'bypass', web: { allow_private: true } })
  expect((await space.run('flow')).data).toEqual({ id: LONG })
  expect(agent.requests.at(-1).body).toContain(LONG)
})

test('an agent’s call of an MCP tool keeps the digits that the model wrote', async () => {
  const space = chain([{ type: 'agent', agent: 'clerk', instructions: 'Go' }])
  space.write('.agents/agents/clerk.md', '---\ntools: ["mcp:kit"]\n---\nBe brief.')
  addServer(space, unrulyServer())
  const model = await space.model(({ results }) => results[0] ?? { calls: [['mcp__kit__ids', `{"ids":[${LONG}]}`]] })
  expect((await space.run('flow')).output).toBe(`{"ids":[${LONG}]}`)
  expect(JSON.stringify(model.requests[0].body.tools)).toContain('"maximum":9223372036854776000')
})
