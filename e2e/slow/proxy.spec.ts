import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import https from 'node:https'
import net from 'node:net'
import path from 'node:path'
import { test as appTest, expect } from '../support/app.ts'
import { PASSWORD, startPostgres, startTinyproxy, USER } from '../support/servers.js'

/** Too long for any name server to be asked, so only a proxy can lead to it. */
const HOST = `${'a'.repeat(64)}.shop.test`

const test = appTest.extend({
  /** A site with TLS, and the last proxy before it, which leads each port to this machine. */
  async gate({ app }, use) {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(app.root, name))
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=Test -addext subjectAltName=DNS:*.shop.test'.split(' ')
    execFileSync('openssl', [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' })
    const said = { choices: [{ delta: { content: 'Through' }, finish_reason: 'stop' }] }
    const site = https.createServer({ key: fs.readFileSync(key), cert: fs.readFileSync(cert) }, ({ url }, response) =>
      response.end(url === '/' ? 'Through' : `data: ${JSON.stringify(said)}\n\n`),
    )
    const gate = http.createServer().on('connect', ({ url }, client) => {
      const onward = net.connect(Number(url.split(':')[1]), '127.0.0.1')
      client.write('HTTP/1.1 200 OK\r\n\r\n')
      for (const end of [client, onward]) end.on('error', () => end.destroy())
      client.pipe(onward).pipe(client)
    })
    for (const server of [site, gate]) await once(server.listen(0, '127.0.0.1').unref(), 'listening')
    const url = `https://${HOST}:${site.address().port}`
    app.env.SSL_CERT_FILE = cert
    for (const name of Object.keys(app.env)) if (/_proxy$/i.test(name)) delete app.env[name]
    app.writeSettings({ web: { allow_domains: [HOST] }, model: 'own/m', providers: { own: { base_url: `${url}/v1` } } })
    app.writeFlow('api', { nodes: [{ id: 'a', type: 'api_call', url }] })
    app.writeFlow('model', { nodes: [{ id: 'a', type: 'agent', instructions: 'Go' }] })
    await use(`127.0.0.1:${gate.address().port}`)
  },
})

test('an API, a model and a database are reached through tinyproxy, with its login', async ({ app, gate }) => {
  await using proxy = await startTinyproxy([`Upstream http ${gate}`])
  await using postgres = await startPostgres()
  const { port, name } = postgres
  app.write('.agents/connections/shop.yaml', {
    database: 'postgres',
    host: HOST,
    port,
    name,
    user: USER,
    password: '{secrets:db}',
    tls: 'unverified',
  })
  app.writeFlow('sql', { nodes: [{ id: 'a', type: 'data', connection: 'shop', sql: "select 'Through' as way" }] })
  Object.assign(app.env, { STEPWELL_SECRET_DB: PASSWORD, HTTPS_PROXY: proxy.url })
  for (const flow of ['api', 'model', 'sql'])
    expect(await app.json('run', flow)).toMatchObject({ error: null, output: expect.stringContaining('Through') })
  expect(proxy.log()).toContain(`CONNECT ${HOST}:${port}`)

  app.env.HTTPS_PROXY = proxy.url.replace(PASSWORD, 'a-wrong-one')
  for (const flow of ['api', 'model', 'sql']) {
    const { error } = await app.json('run', flow)
    expect([error, error.includes('a-wrong-one')]).toEqual([
      expect.stringContaining('refused its user or password'),
      false,
    ])
  }
})

test('the app follows the system’s proxy', async ({ app, gate }) => {
  await app.open('api')
  await app.inMain(({ session }, rules) => session.defaultSession.setProxy({ proxyRules: rules }), gate)
  await app.run()
  await expect(app.runStatus).toContainText('Done')
})
