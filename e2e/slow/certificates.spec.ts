import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import https from 'node:https'
import path from 'node:path'
import { expect, test } from '../support/app.ts'

test.skip(process.platform !== 'linux', 'Only there does a variable stand for the system’s store.')

test('APIs and models are reached over TLS once the system trusts their certificate, and not before', async ({
  app,
}) => {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(app.root, name))
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=Test -addext subjectAltName=IP:127.0.0.1'.split(' ')
  execFileSync('openssl', [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' })
  const said = { choices: [{ delta: { content: 'Sealed' }, finish_reason: 'stop' }] }
  const server = https.createServer({ key: fs.readFileSync(key), cert: fs.readFileSync(cert) }, ({ url }, response) =>
    response.end(url === '/' ? 'Sealed' : `data: ${JSON.stringify(said)}\n\n`),
  )
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const url = `https://127.0.0.1:${server.address().port}`
  const web = { allow_private: true, allow_domains: ['127.0.0.1'] }
  app.writeSettings({ web, model: 'own/m', providers: { own: { base_url: `${url}/v1` } } })
  app.writeFlow('api', { nodes: [{ id: 'a', type: 'api_call', url }] })
  app.writeFlow('model', { nodes: [{ id: 'a', type: 'agent', instructions: 'Go' }] })

  for (const name of ['api', 'model']) expect((await app.command('run', name)).stderr).toContain('certificate')
  app.env.SSL_CERT_FILE = cert
  for (const name of ['api', 'model']) expect((await app.command('run', name)).stdout).toBe('Sealed\n')
})
