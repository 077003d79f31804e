import fs from 'node:fs'
import { request } from 'undici'
import { expect, test, vi } from 'vitest'
import { LIMITS } from '#shared/limits.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { listen } from './listening.ts'
import { routes } from './routes.ts'
import { GREET, startApi } from './testing/client.ts'
import { apiToken, renewToken, tokenFile } from './token.ts'

const START = { workflow: 'greet' }

test('every route needs the token', async () => {
  const api = await startApi({ greet: GREET })
  for (const { method, path } of routes.routes.filter(({ method }) => method !== 'ALL')) {
    for (const authorization of ['', 'Bearer', 'Bearer wrong', apiToken()]) {
      const body = method === 'POST' ? START : undefined
      const reply = await api.send(method, path.slice('/v1'.length), body, { authorization })
      expect([reply.status, reply.headers.get('www-authenticate')]).toEqual([401, 'Bearer'])
      expect(reply.body.error).toContain('stepwell token')
    }
  }
  expect(await api.get('/runs')).toEqual([])
})

test('another Host or Origin is refused, even with the token', async () => {
  const { address, authorization, get } = await startApi({ greet: GREET })
  const { port } = new URL(address)
  async function statusWith(headers) {
    const options = { method: 'POST', headers: { authorization, ...headers }, body: JSON.stringify(START) }
    const { statusCode, body } = await request(`${address}/v1/runs`, options)
    await body.dump()
    return statusCode
  }
  for (const host of [`shop.test:${port}`, `localhost.shop.test:${port}`, 'localhost'])
    expect(await statusWith({ host })).toBe(403)
  for (const origin of ['https://shop.test', 'null', 'http://localhost:1'])
    expect(await statusWith({ origin })).toBe(403)
  expect(await get('/runs')).toEqual([])
  expect(await statusWith({ host: `LocalHost:${port}`, origin: address })).toBe(202)
})

test('a bad request says what is wrong and starts nothing', async () => {
  const api = await startApi({ greet: GREET, broken: { nodes: [{ id: 'a', type: 'nothing' }] } })
  const cases = [
    ['/runs', '{"workflow": ', 400, 'not JSON'],
    ['/runs', '', 400, 'not JSON'],
    ['/runs', [START], 400, 'JSON object'],
    ['/runs', '['.repeat(600) + ']'.repeat(600), 400, 'nesting'],
    ['/runs', Buffer.from('{"workflow": "greet", "input": "é"}', 'latin1'), 400, 'not UTF-8'],
    ['/runs', {}, 400, '"workflow" needs text'],
    ['/runs', { ...START, inptu: 'x' }, 400, 'Did you mean "input"'],
    ['/runs?wait=maybe', START, 400, '"wait" needs true or false'],
    ['/runs', { workflow: 'great' }, 404, 'Did you mean "greet"'],
    ['/runs', { workflow: '../workflows/greet' }, 404, 'no workflow'],
    ['/runs', { workflow: 'broken' }, 422, 'cannot run'],
    ['/runs', { ...START, inputs: { times: 'many' } }, 422, '"times"'],
    ['/runs', { ...START, input: 'x'.repeat(LIMITS.fileBytes) }, 413, '5 MB'],
    ['/runs/none/stop', undefined, 404, 'no run'],
    ['/workflows', START, 404, 'no POST /v1/workflows'],
  ]
  for (const [path, body, status, error] of cases)
    expect(await api.post(path, body)).toMatchObject({ status, body: { error: expect.stringContaining(error) } })

  const ofNoStatedLength = new Blob([JSON.stringify({ ...START, input: 'x'.repeat(LIMITS.fileBytes) })]).stream()
  const options = { method: 'POST', headers: { authorization: api.authorization }, duplex: 'half' }
  expect((await fetch(`${api.address}/v1/runs`, { ...options, body: ofNoStatedLength })).status).toBe(413)
  expect((await api.send('GET', '/runs?limit=-1')).status).toBe(400)
  expect(await api.get('/runs')).toEqual([])
})

test('a body is read as people send it: with a mark, as curl’s form, or in a named charset', async () => {
  const api = await startApi({ greet: GREET })
  const json = '{"workflow": "greet", "input": "é"}\r\n'
  for (const [body, type] of [
    [`\uFEFF${json}`, 'application/json'],
    [json, 'application/x-www-form-urlencoded'],
    [Buffer.from(json, 'latin1'), 'Application/JSON; charset=ISO-8859-1'],
  ])
    expect((await api.post('/runs?wait=true', body, { 'content-type': type })).body.output).toBe('Hello é x1')
})

test('a renewed token shuts the old one out, streams included', async () => {
  const api = await startApi({ greet: GREET, ask: { nodes: [{ id: 'a', type: 'human_task', instructions: 'Go?' }] } })
  const heard = []
  const { opened, ended } = api.watch('/tasks/watch', (message) => heard.push(message))
  await opened
  const authorization = `bearer ${renewToken()}`
  expect((await api.post('/runs', START)).status).toBe(401)
  expect((await api.post('/runs', { workflow: 'ask' }, { authorization })).status).toBe(202)
  await ended
  expect(heard).toEqual([])
})

test('the token is kept for its owner alone, and one that is too weak lets nobody in', () => {
  new TestWorkspace()
  const token = apiToken()
  if (process.platform !== 'win32') expect(fs.statSync(tokenFile()).mode & 0o777).toBe(0o600)
  fs.writeFileSync(tokenFile(), `\uFEFF${token} \r\n`)
  expect(apiToken()).toBe(token)
  fs.writeFileSync(tokenFile(), '\n')
  expect(apiToken).toThrow('Renew the token')
})

test('of two processes that each find no token, the later takes the one that the earlier made', () => {
  new TestWorkspace()
  const first = apiToken()
  const spy = vi.spyOn(fs, 'existsSync').mockReturnValueOnce(false)
  const second = apiToken()
  spy.mockRestore()
  expect(second).toBe(first)
})

test('a port in use is said so', async () => {
  const { space, address } = await startApi()
  const { port } = new URL(address)
  const second = listen({ service: space.service, workspace: () => space.folder }, Number(port))
  await expect(second).rejects.toThrow(`Port ${port} is in use by another program.`)
})
