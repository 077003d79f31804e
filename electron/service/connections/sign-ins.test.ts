import fs from 'node:fs'
import { text } from 'node:stream/consumers'
import { getRequestListener } from '@hono/node-server'
import { createMcpHandler } from '@modelcontextprotocol/server'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { listen, startServer } from '../../connectors/http/testing/servers.ts'
import { greeter } from '../../connectors/mcp/testing/modern.ts'
import { startProvider } from '../../connectors/sign-in/testing/provider.ts'
import { addServer, chain, stored } from '../../steps/testing/spaces.ts'
import { keep, readKeychain } from '../../workspace/keychain.ts'
import { listSecrets } from '../../workspace/secrets.ts'
import { connectionCalls } from './calls.ts'

// As small as Windows' keychain. It takes `writes` more writes.
const keychain = vi.hoisted(() => ({ entries: new Map(), writes: 0 }))
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    constructor(_service, account) {
      this.account = account
    }
    getPassword = async () => keychain.entries.get(this.account)
    deleteCredential = async () => keychain.entries.delete(this.account)
    async setPassword(value) {
      if (value.length > 1280 || keychain.writes-- <= 0) throw new Error('Refused')
      keychain.entries.set(this.account, value)
    }
  },
}))
beforeEach(() => void Object.assign(keychain, { entries: new Map(), writes: Number.POSITIVE_INFINITY }))

const FILE = '.agents/connections/shop.yaml'
const POST = { type: 'api_call', connection: 'shop', method: 'POST', url: 'orders', json: {} }

async function connected(step = POST, auth = {}) {
  const provider = await startProvider()
  const space = chain([step])
  const write = (changes) =>
    space.write(FILE, JSON.stringify({ base_url: provider.api.url, auth: { ...provider.auth, ...auth }, ...changes }))
  write()
  const target = { workspace: space.folder, kind: 'connection', name: 'shop' }
  const state = async () => (await space.service.connections.list(space.folder))[0].signIn
  return { ...provider, space, target, write, state, signIn: () => signIn(space, target) }
}

/** The mock consents at once, so following its redirect is all that a browser does. */
async function signIn({ service: { signIns } }, target) {
  await fetch((await signIns.start(target)).url)
  return signIns.finish(target)
}

const renewals = (grants) => grants.filter(({ grant_type }) => grant_type === 'refresh_token').length

test('a sign-in uses PKCE, and its long tokens reach the keychain and nothing else', async () => {
  const { space, target, grants, taken, state } = await connected(POST, {
    scopes: ['a', 'b'],
    parameters: { access_type: 'offline' },
  })
  expect(await state()).toEqual({ status: 'signed_out' })
  const { url } = await space.service.signIns.start(target)
  const asked = Object.fromEntries(new URL(url).searchParams)
  expect(asked).toMatchObject({ scope: 'a b', access_type: 'offline', code_challenge_method: 'S256' })
  expect((await fetch(`${asked.redirect_uri}?code=other&state=other`)).status).toBe(400)
  expect(grants).toEqual([])
  expect(await (await fetch(url)).text()).toContain('signed in')
  await space.service.signIns.finish(target)
  expect(grants[0].code_verifier).toHaveLength(43)
  await expect(fetch(asked.redirect_uri)).rejects.toThrow()

  const receipt = await space.run('flow')
  expect([receipt.data.body.authorization, taken]).toEqual(['Bearer [secret]', ['POST /orders']])
  expect(JSON.stringify(receipt) + stored(space)).not.toContain('tok-')
  expect(listSecrets(space.folder)).toEqual([])
  expect((await space.command('connect', 'shop', '--sign-out')).code).toBe(0)
  expect([keychain.entries.size, await state()]).toEqual([0, { status: 'signed_out' }])
})

test.each(['has run out', 'is refused'])('calls at once renew a token that %s once', async (how) => {
  const step = { ...POST, url: 'orders/{{ item }}', for_each: '[1, 2, 3, 4, 5, 6]', concurrency: 6 }
  const { space, next, access, grants, taken, signIn } = await connected(step)
  if (how === 'has run out') next.seconds = 0
  await signIn()
  next.seconds = 3600
  access.clear()
  expect((await space.run('flow')).status).toBe('done')
  expect([renewals(grants), taken.length]).toEqual([1, 6])
})

test('a revoked sign-in raises one task, and signing in lets every run go on, with nothing done twice', async () => {
  const { space, revoke, grants, taken, signIn, state } = await connected({
    ...POST,
    url: 'orders/{{ input }}{{ item }}',
    for_each: '[1, 2]',
  })
  await signIn()
  revoke()
  const runs = [await space.run('flow', { input: 'a' }), await space.run('flow', { input: 'b' })]
  const { tasks } = space.service
  expect([runs.map(({ status }) => status), tasks.count(), renewals(grants)]).toEqual([['waiting', 'waiting'], 1, 1])
  expect(runs[0].tasks).toHaveLength(1)
  expect(tasks.inWorkspace(space.folder)).toHaveLength(1)
  expect(tasks.summaries()).toMatchObject([
    { title: 'Sign in to the connection "shop"', note: expect.stringContaining('Revoked') },
  ])
  expect((await state()).status).toBe('lapsed')

  space.quit()
  expect(await signIn()).toHaveLength(2)
  for (const { run } of runs) expect((await space.rest(run)).status).toBe('done')
  expect(taken.sort()).toEqual(['a1', 'a2', 'b1', 'b2'].map((end) => `POST /orders/${end}`))
  expect(space.service.tasks.count()).toBe(0)
})

test('the task’s answer holds for all that wait', async () => {
  const { space } = await connected()
  const [first, second] = [await space.run('flow'), await space.run('flow')]
  const again = await space.answer(first.tasks[0], 'retry')
  expect([again.status, (await space.rest(second.run)).status]).toEqual(['waiting', 'waiting'])
  expect((await space.answer(again.tasks[0], 'fail')).error).toContain('stepwell connect shop')
  expect((await space.rest(second.run)).status).toBe('failed')
})

test('a rotated token is kept though its run is stopped meanwhile, or the keychain refuses it at first', async () => {
  const { space, next, access, grants, signIn } = await connected()
  await signIn()
  access.clear()
  const run = await space.start('flow')
  next.onGrant = () => space.service.runs.stop(run)
  expect((await space.rest(run)).status).toBe('stopped')
  next.onGrant = () => undefined
  expect([(await space.run('flow')).status, renewals(grants)]).toEqual(['done', 1])

  access.clear()
  keychain.writes = 0
  expect((await space.run('flow')).status).toBe('done')
  keychain.writes = Number.POSITIVE_INFINITY
  await space.run('flow')
  expect([...keychain.entries.values()].join('')).toContain([...access][0].slice('Bearer '.length))
  access.clear()
  expect([(await space.run('flow')).status, renewals(grants)]).toEqual(['done', 3])
})

test('a long value that is cut off as it is written leaves the one before it whole', async () => {
  const [before, after] = ['a😀'.repeat(900), 'b'.repeat(2000)]
  await keep('long', before, false)
  for (let writes = 0; writes < 5; writes += 1) {
    keychain.writes = writes
    expect([await keep('long', after, false), await readKeychain('long')]).toEqual([false, before])
  }
  keychain.writes = 5
  expect([await keep('long', after, false), await readKeychain('long'), keychain.entries.size]).toEqual([
    true,
    after,
    5,
  ])
})

test.each(['base_url', 'token_url'])('tokens do not follow a changed %s, even once that is allowed', async (key) => {
  const { space, target, auth, access, write, signIn } = await connected()
  const other = await startServer((_, response) => response.end('{}'))
  await signIn()
  access.clear()
  write(key === 'base_url' ? { base_url: other.url } : { auth: { ...auth, token_url: other.url } })
  await expect(space.service.signIns.start(target)).rejects.toThrow('where it has not gone before')
  await expect(space.service.connections.test(space.folder, 'shop')).rejects.toThrow('where it has not gone before')
  const allowed = await space.answer((await space.run('flow')).tasks[0], 'approve')
  expect([allowed.tasks[0].kind, other.requests]).toEqual(['sign_in', []])
  write()
  expect((await space.run('flow')).status).toBe('done')
})

test('a sign-in follows its workspace to another folder', async () => {
  const { space, signIn } = await connected()
  space.service.locator.recognise(space.folder)
  await signIn()
  const moved = `${space.folder}-moved`
  fs.renameSync(space.folder, moved)
  space.service.locator.recognise(moved)
  expect((await space.service.connections.list(moved))[0].signIn).toEqual({ status: 'signed_in' })
})

test('a refused consent, a server that is down and a missing keychain each name the connection and the cure', async () => {
  const { space, target, mock, api, next, access, signIn, state } = await connected()
  mock.service.once('beforeAuthorizeRedirect', ({ url }) => url.searchParams.set('error', 'access_denied'))
  await expect(signIn()).rejects.toThrow(/connection "shop".*refused.*Sign in again, and allow it/)
  await signIn()
  access.clear()
  next.isDown = true
  expect((await space.run('flow')).error).toMatch(/connection "shop" could not be renewed.*503.*Try again later/)
  expect(await state()).toEqual({ status: 'signed_in' })
  api.close()
  expect((await space.run('flow')).error).toMatch(/connection "shop" failed.*did not answer.*check its address/)
  keychain.writes = 0
  await expect(space.service.signIns.start(target)).rejects.toThrow(/connection "shop" needs a system keychain/)
})

test('with no display, `connect` shows a code, and copes with a service that fails with status 200', async () => {
  vi.stubEnv('STEPWELL_SECRET_CLIENT', 'client-secret-1')
  const polls = [{ error: 'authorization_pending' }, { access_token: 'tok-by-device' }]
  const service = await startServer(({ url, body }, response) => {
    const device = {
      device_code: 'device-1',
      user_code: 'WDJB-MJHT',
      verification_uri: `${service.url}/enter`,
      interval: 0.01,
    }
    const isKnown = new URLSearchParams(body).get('client_secret') === 'client-secret-1'
    response.end(
      JSON.stringify(!isKnown ? { error: 'incorrect_client_credentials' } : url === '/device' ? device : polls.shift()),
    )
  })
  const auth = {
    device_url: `${service.url}/device`,
    token_url: `${service.url}/token`,
    client_secret: '{secrets:client}',
  }
  const { space, access } = await connected(POST, auth)
  access.add('Bearer tok-by-device')
  const { run } = await space.run('flow')
  const { code, stderr } = await space.command('connect', 'shop', '--device')
  expect([code, stderr]).toEqual([0, expect.stringMatching(/enter and type in the code WDJB-MJHT[\s\S]*: done/)])
  expect((await space.rest(run)).status).toBe('done')
  expect([...keychain.entries.values()].join()).not.toContain('client-secret-1')
})

async function startMcpServer({ url: issuer, access }, resource) {
  const handler = createMcpHandler(greeter)
  onTestFinished(() => handler.close())
  const served = getRequestListener((request) => handler.fetch(request), { overrideGlobalObjects: false })
  const server = await listen(async (request, response) => {
    const { url } = server
    const json = (body) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body))
    const endpoints = {
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      registration_endpoint: `${url}/register`,
    }
    if (request.url === '/about') json({ resource: resource ?? `${url}/mcp`, authorization_servers: [url] })
    else if (request.url.includes('oauth-authorization-server'))
      json({ issuer: url, ...endpoints, response_types_supported: ['code'] })
    else if (request.url === '/register') json({ ...JSON.parse(await text(request)), client_id: 'made' })
    else if (access.has(request.headers.authorization)) served(request, response)
    else response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${url}/about"` }).end()
  })
  return `${server.url}/mcp`
}

test('a remote MCP server signs in the same way', async () => {
  const provider = await startProvider()
  const url = await startMcpServer(provider)
  const space = chain([
    {
      type: 'mcp_call',
      server: 'kit',
      tool: 'greet',
      arguments: { name: '{{ item }}' },
      for_each: '["a", "b", "c"]',
      concurrency: 3,
    },
  ])
  addServer(space, { url })
  const target = { workspace: space.folder, kind: 'server', name: 'kit' }
  const { run } = await space.run('flow')
  expect(space.service.tasks.summaries()).toMatchObject([{ title: 'Sign in to the MCP server "kit"' }])
  await signIn(space, target)
  expect((await space.rest(run)).output).toContain('Hello, c')
  provider.access.clear()
  expect((await space.run('flow')).status).toBe('done')
  expect(provider.grants).toMatchObject([
    { client_id: 'made', resource: url },
    { grant_type: 'refresh_token', resource: url },
  ])
  provider.revoke()
  expect((await space.run('flow')).tasks).toMatchObject([{ kind: 'sign_in' }])

  await signIn(space, target)
  addServer(space, { url: await startMcpServer(provider, url) })
  expect((await space.run('flow')).tasks[0].note).toContain('it now leads to')
  await expect(space.service.signIns.start(target)).rejects.toThrow('asks for the sign-in of another')
})

test('a renamed connection stays signed in and approved, and all that names it follows', async () => {
  const { space, signIn, taken } = await connected()
  const [workspace, { service }] = [space.folder, space]
  const rename = (name, to) => connectionCalls(service)['connections.rename']({ workspace, name, to })
  const agent = (name) => `---\ntools: ["action:${name}:shop", "action:shop-2:list"]\n---\nHelp.\n`
  const worker = (name) => `---\nworkflow: flow\ntelegram: {connection: ${name}, chats: [1]}\n---\n`
  space.write('.agents/agents/helper.md', agent('shop'))
  space.write('.agents/workers/bot/WORKER.md', worker('shop'))
  space.write('.agents/connections/other.yaml', 'base_url: https://other.example')
  expect(service.uses(workspace, 'connections', 'shop').map(({ by }) => by)).toEqual(['workflow', 'worker', 'agent'])
  await signIn()
  const entries = keychain.entries.size

  await expect(rename('shop', 'other')).rejects.toThrow(/already/)
  keychain.writes = 0
  await expect(rename('shop', 'store')).rejects.toThrow(/keychain/)
  keychain.writes = Number.POSITIVE_INFINITY
  expect(space.read(FILE)).toBeDefined()
  await rename('shop', 'store')
  expect([space.read('.agents/agents/helper.md'), space.read('.agents/workers/bot/WORKER.md')]).toEqual([
    agent('store'),
    worker('store'),
  ])
  expect([(await space.run('flow')).status, taken.length, keychain.entries.size]).toEqual(['done', 1, entries])
  expect(service.approvals.list(workspace)).toEqual([expect.stringMatching(/^connection\(store\) sends/)])

  await space.command('connect', 'store', '--sign-out')
  const { run } = await space.run('flow')
  await rename('store', 'shop')
  expect((await space.rest(run)).tasks).toMatchObject([{ title: 'Sign in to the connection "shop"' }])
  await signIn()
  expect((await space.rest(run)).status).toBe('done')
})
