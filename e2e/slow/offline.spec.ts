import fs from 'node:fs'
import path from 'node:path'
import { expect, ROOT, test } from '../support/app.ts'
import { serveSite } from '../support/site.ts'

test.skip(process.platform !== 'linux', 'It watches the system calls of Linux.')

test('of all the app’s processes, only a workflow’s own request connects to anything', async ({ app }) => {
  const site = await serveSite({ '/asked': 'yes' })
  app.writeSettings({ web: { allow_private: true, allow_domains: ['127.0.0.1'] } })
  app.writeFlow('f', { nodes: [{ id: 'get', type: 'api_call', url: `${site.here}/asked` }] })
  const [traced, calls, requests] = ['traced', 'calls.txt', 'requests.json'].map((name) => path.join(app.root, name))
  const strace = `strace -f -qq --seccomp-bpf -e trace=connect,sendto,sendmmsg -e signal=none -o "${calls}"`
  const command = `exec ${strace} "$STEPWELL_ELECTRON" "${ROOT}" --log-net-log="${requests}" "$@"`
  fs.writeFileSync(traced, `#!/bin/sh\n${command}\n`, { mode: 0o755 })

  const page = await app.launch({ packaged: traced })
  await app.pick('f')
  await app.field('Description').pressSequentially('Mispeled wurds')
  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  await page.getByRole('radio', { name: 'YAML' }).click()
  await expect(page.locator('.view-lines')).toContainText('api_call')
  for (const view of ['Chat', 'Tasks', 'Runs', 'Settings']) await app.button(view).click()
  await app.quit()
  site.close()

  const reached = [...app.read(calls).matchAll(/sin6?_port=htons\((\d+)\).*?"(.+?)"/g)]
  expect([...new Set(reached.map(([, port, host]) => `http://${host}:${port}`))]).toEqual([site.here])
  // Chromium's own record would have a request that it tried and that never got as far as a connection.
  const { events } = JSON.parse(app.read(requests))
  expect(events.map(({ params }) => params?.url ?? params?.host).filter((url) => /^(http|ws)/.test(url))).toEqual([])
})
