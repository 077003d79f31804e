import { brotliCompressSync, gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { LIMITS } from '#shared/limits.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { asking, startApi } from './testing/client.ts'

const SAVE = { mode: 'dont-ask', nodes: [{ id: 'a', type: 'save_file', path: 'out/seen.txt', append: true }] }
const JSON_TYPE = { 'content-type': 'application/json' }

async function addHook(space, workflow) {
  space.write(
    '.agents/workers/hook/WORKER.md',
    `---\nworkflow: ${workflow}\nwebhook: true\npermissions: ["write(out/**)"]\n---\n`,
  )
  await space.service.triggers.switchOn(space.folder, 'hook')
}

test('a webhook’s body is the input as it was sent, and the run has the worker’s permissions', async () => {
  const api = await startApi({ save: SAVE })
  await addHook(api.space, 'save')
  const body = '{"id": 12345678901234567890,  "note": "{{ run.id }}"}'
  const { body: receipt } = await api.post('/webhooks/hook?wait=true', body, JSON_TYPE)
  expect([receipt.status, receipt.input, api.space.read('out/seen.txt')]).toEqual(['done', body, body])
  expect((await api.post('/webhooks/hook', '{plain text')).status).toBe(202)
})

test('webhooks sent at once make one run each', async () => {
  const api = await startApi({ echo: { nodes: [{ id: 'a', type: 'set', value: '{{ input }}' }] } })
  await addHook(api.space, 'echo')
  const bodies = Array.from({ length: 50 }, (_, index) => `hook ${index}`)
  await Promise.all(bodies.map((body) => api.post('/webhooks/hook', body)))
  await expect.poll(async () => (await api.get('/runs')).map(({ output }) => output).sort()).toEqual(bodies.toSorted())
})

test('requests with one Idempotency-Key make one run, at once or later, and are refused with another body', async () => {
  const api = await startApi({ echo: { nodes: [{ id: 'a', type: 'set', value: '{{ input }}' }] } })
  await addHook(api.space, 'echo')
  const order = 'An order. '.repeat(1000)
  const send = (key, body = order) => api.post('/webhooks/hook', body, { 'idempotency-key': key })
  const together = await Promise.all([send('a'), send('a'), send('a')])
  const other = await send('b')
  api.space.service.triggers.switchOff(api.space.folder, 'hook')
  const replies = [...together, await send('a')].map(({ status, body }) => [status, body.run])
  const { run } = together[0].body
  expect(replies).toEqual(Array(4).fill([202, run]))
  expect(await send('a', 'Another')).toMatchObject({
    status: 422,
    body: { error: expect.stringContaining('another body') },
  })
  expect((await api.get('/runs')).map((head) => head.run).sort()).toEqual([run, other.body.run].sort())
})

test('a webhook that is refused says why and starts nothing', async () => {
  const api = await startApi({ save: SAVE })
  await addHook(api.space, 'save')
  const refusal = async (...request) => {
    const { status, body } = await api.post(...request)
    return `${status} ${body.error}`
  }
  expect(await refusal('/webhooks/hook', '{"a":', JSON_TYPE)).toMatch(/^400 .*not JSON/)
  expect(await refusal('/webhooks/hook', '{"a":', { 'content-type': 'application/vnd.shop+json' })).toMatch(/^400/)
  expect(await refusal('/webhooks/hook', 'x'.repeat(LIMITS.fileBytes + 1))).toMatch(/^413/)
  expect(await refusal('/webhooks/hoop', 'x')).toMatch(/^404 .*Did you mean "hook"/)
  api.space.service.triggers.switchOff(api.space.folder, 'hook')
  expect(await refusal('/webhooks/hook', 'x')).toMatch(/^409 .*switched off/)
  expect(await api.get('/runs')).toEqual([])
})

test('serve --port offers the API, refuses a port in use, and ends cleanly with a stream open', async () => {
  const space = new TestWorkspace({ refund: asking() })
  await addHook(space, 'refund')
  const { child, ended } = space.spawn('serve', '--port', '0')
  let said = ''
  child.stderr.on('data', (piece) => {
    said += piece
  })
  await expect.poll(() => said).toContain('http://127.0.0.1:')
  const [address, port] = /http:\/\/127\.0\.0\.1:(\d+)/.exec(said)
  const headers = { authorization: `Bearer ${(await space.command('token')).stdout.trim()}` }
  const reply = await fetch(`${address}/v1/webhooks/hook?wait=true`, { method: 'POST', headers, body: 'A-17' })
  expect((await reply.json()).tasks).toMatchObject([{ title: 'Refund A-17?' }])
  const inUse = { code: 2, stderr: `Port ${port} is in use by another program. Change the port.\n` }
  expect(await space.command('serve', '--port', port)).toMatchObject(inUse)

  const stream = await fetch(`${address}/v1/tasks/watch`, { headers })
  await stream.body.getReader().read()
  child.kill('SIGTERM')
  const { code, stderr } = await ended
  expect([code, stderr.trimEnd().split('\n').at(-1)]).toEqual([0, expect.stringContaining('Stopping')])
})

test('a compressed webhook is unpacked, within the limit on a body', async () => {
  const api = await startApi({ echo: { nodes: [{ id: 'a', type: 'set', value: '{{ input }}' }] } })
  await addHook(api.space, 'echo')
  const send = (encoding, body) => api.post('/webhooks/hook?wait=true', body, { 'content-encoding': encoding })
  for (const [encoding, pack] of Object.entries({ gzip: gzipSync, br: brotliCompressSync }))
    expect((await send(encoding, pack('Zoë'))).body.output).toBe('Zoë')
  expect((await send('gzip', gzipSync('x'.repeat(LIMITS.fileBytes + 1)))).status).toBe(413)
  expect((await send('gzip', gzipSync('An order').subarray(0, -9))).status).toBe(400)
  expect((await send('compress', 'An order')).status).toBe(415)
  expect(await api.get('/runs')).toHaveLength(2)
})

test('a webhook’s JSON is the first step’s data, also when the run is tried by hand or as a test', async () => {
  const api = await startApi({ order: { nodes: [{ id: 'a', type: 'set', value: 'Order {{ incoming.data.id }}' }] } })
  await addHook(api.space, 'order')
  const [sent, output] = ['{"id": 9007199254740993}', 'Order 9007199254740993']
  const headers = { 'content-type': 'application/cloudevents+json' }
  const { body: receipt } = await api.post('/webhooks/hook?wait=true', sent, headers)
  expect([receipt.output, (await api.run('order', sent)).output]).toEqual([output, output])
  await api.space.command('test', '--from-run', receipt.run)
  expect((await api.space.command('test')).stdout).toMatch(/^passed/)
})
