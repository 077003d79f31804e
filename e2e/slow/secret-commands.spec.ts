import { execFileSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import http from 'node:http'
import path from 'node:path'
import { ROOT } from '../support/app.ts'
import { expect, test } from '../support/desktop.ts'

test('secrets are set, listed, used and removed through the real keychain', async ({ app, keychain: _ }) => {
  const sent = []
  await using server = http.createServer(({ headers }, response) => {
    sent.push(headers.key)
    response.end(headers.key)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  app.writeSettings({ web: { allow_private: true, allow_domains: ['127.0.0.1'] } })
  app.writeFlow('call', { nodes: [{ id: 'call', type: 'api_call', url, headers: { key: '{secrets:shop-key}' } }] })
  const set = (input, ...args) =>
    execFileSync(process.execPath, [path.join(ROOT, 'scripts/stepwell.js'), 'secret', 'set', ...args], {
      cwd: app.workspace,
      env: app.env,
      input,
      stdio: 'pipe',
    })

  const misplaced = await app.command('secret', 'set', 'shop-key', 'hunter2-typed')
  expect([misplaced.code, misplaced.stderr]).toEqual([2, expect.not.stringContaining('hunter2')])

  set('hunter2-user\n', 'shop-key', '--user')
  set('hunter2-workspace\n', 'SHOP_KEY')
  expect(await app.json('secret', 'list')).toEqual([
    { name: 'shop_key', scope: 'workspace' },
    { name: 'shop_key', scope: 'user' },
  ])
  expect((await app.json('run', 'call')).output).toBe('[secret]')

  await app.command('secret', 'rm', 'shop-key')
  const { tasks } = await app.json('run', 'call')
  expect((await app.json('answer', tasks[0].id, 'approve')).output).toBe('[secret]')
  expect(sent).toEqual(['hunter2-workspace', 'hunter2-user'])
  expect(spawnSync('grep', ['-rl', 'hunter2', app.root]).status).toBe(1)

  await app.command('secret', 'rm', 'shop-key', '--user')
  expect(await app.json('secret', 'list')).toEqual([])
  expect((await app.json('run', 'call')).error).toContain('"shop-key" is not set')
  expect((await app.command('secret', 'rm', 'shop-key')).code).toBe(2)
})
