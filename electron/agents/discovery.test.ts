import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import { userSettings } from '#shared/settings.ts'
import { FutureProvider, RIGHT_KEY } from '../testing/provider.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { readSettings } from '../workspace/settings.ts'
import { chooseModel, findLocalServers, listModels, testModel } from './discovery.ts'

async function serve(body: unknown, needs: Record<string, string> = {}, path = '/v1/models'): Promise<number> {
  const server = http.createServer(({ headers, url }, response) => {
    const isLetIn = Object.entries(needs).every(([name, value]) => headers[name] === value)
    response.writeHead(url?.startsWith(path) ? (isLetIn ? 200 : 401) : 404).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return (server.address() as AddressInfo).port
}

test('model servers are found, one with no models too, and another program on such a port is not', async () => {
  const ports = [
    await serve({ models: [] }, {}, '/api/tags'),
    await serve({ data: [{ id: 'b' }, { id: 'a' }] }),
    await serve('Hello'),
  ]
  const type = 'openai-compatible'
  expect(await findLocalServers(ports.join(','))).toEqual([
    { name: 'ollama', label: 'Ollama', type: 'ollama', address: `http://127.0.0.1:${ports[0]}`, models: [] },
    { name: 'lm-studio', label: 'LM Studio', type, address: `http://127.0.0.1:${ports[1]}/v1`, models: ['a', 'b'] },
  ])
})

test.each([
  ['openai', { authorization: 'Bearer right' }, { data: [{ id: 'm' }] }],
  ['anthropic', { 'x-api-key': 'right' }, { data: [{ id: 'm' }] }],
  ['google', { 'x-goog-api-key': 'right' }, { models: [{ name: 'models/m' }] }],
  ...['openrouter', 'groq', 'xai', 'mistral', 'deepseek'].map((type) => [
    type,
    { authorization: 'Bearer right' },
    { data: [{ id: 'm' }] },
  ]),
  ['ollama', { authorization: 'Bearer right' }, { models: [{ name: 'm' }] }, '/api/tags'],
  ['azure', { 'api-key': 'right' }, { data: [{ id: 'm' }] }, '/openai/deployments?api-version=', ''],
])('a provider of type %s lists its models for the right key only', async (type, needs, body, path, base = '/v1') => {
  const base_url = `http://127.0.0.1:${await serve(body, needs, path)}${base}`
  const settings = userSettings.parse({ providers: { ours: { type, base_url } } })
  vi.stubEnv('STEPWELL_SECRET_OURS_API_KEY', 'right')
  expect(await listModels('ours', settings)).toEqual(['m'])
  vi.stubEnv('STEPWELL_SECRET_OURS_API_KEY', 'wrong')
  await expect(listModels('ours', settings)).rejects.toThrow('refused the key')
})

test('the list begins with the likeliest model, and has those that embed apart', async () => {
  const data = ['wren-2', 'wren-tts', 'wren-3-preview', 'bge-large', 'wren-3'].map((id) => ({ id }))
  const settings = userSettings.parse({
    providers: { ours: { base_url: `http://127.0.0.1:${await serve({ data })}/v1` } },
  })
  expect(await listModels('ours', settings)).toEqual(['wren-3', 'wren-2', 'wren-3-preview', 'wren-tts'])
  expect(await listModels('ours', settings, true)).toEqual(['bge-large'])
})

test('a test makes one call, and says why it failed', async () => {
  const model = await new TestWorkspace().model()
  await testModel('local/test', readSettings())
  expect(model.requests).toHaveLength(1)
  model.script = () => ({ status: 401 })
  await expect(testModel('local/test', readSettings())).rejects.toThrow('refused the key')
})

test('a model that is closed to the key is passed over, and one that has gone names those there are', async () => {
  using provider = await FutureProvider.start()
  const space = new TestWorkspace({ f: { nodes: [{ id: 'a', type: 'agent', instructions: 'Write.' }] } })
  vi.stubEnv('STEPWELL_SECRET_GROQ_API_KEY', RIGHT_KEY)
  space.settings({ ...provider.settings, model: 'groq/heron-2' })
  expect(await chooseModel('groq', readSettings())).toMatchObject({ model: 'groq/heron-8' })
  expect(provider.called).toEqual(['heron-9', 'heron-8'])
  expect((await space.run('f')).error).toMatch(/It now offers groq\/heron-9, groq\/heron-8, groq\/heron-9-preview\.$/)
})
