import { spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { expect, ROOT, test } from '../support/app.ts'
import { startNtfy } from '../support/servers.js'

test('a task is answered through a real ntfy, with a note that came while serve was down', async ({ app }) => {
  await using ntfy = await startNtfy()
  const topic = `${ntfy.url}/desk`
  app.writeSettings({ phone: { ntfy: { server: ntfy.url, topic: 'desk' } } })
  app.writeFlow('pay', { nodes: [{ id: 'ask', type: 'human_task', instructions: 'Pay Zoë?', input: 'IBAN 555' }] })
  app.writeFlow('load', { nodes: [{ id: 'load', type: 'read_file', path: 'private.md' }] })

  function serve() {
    const options = { cwd: app.workspace, env: app.env, stdio: 'ignore' } as const
    const child = spawn(process.execPath, [path.join(ROOT, 'scripts/stepwell.js'), 'serve'], options)
    const ended = once(child, 'exit')
    return { [Symbol.asyncDispose]: async () => void (await Promise.all([child.kill(), ended])) }
  }
  /** What Stepwell has sent to the phone. */
  async function shown() {
    const lines = (await (await fetch(`${topic}/json?poll=1`)).text()).split('\n').filter(Boolean)
    return lines.map((line) => JSON.parse(line)).filter(({ title }) => title)
  }
  /** As the app does for a button. */
  const press = ({ url, body, method = 'POST' }) => fetch(url, { method, body })
  const said = async () => (await shown()).map(({ message }) => message)

  const { run } = await app.json('run', 'pay', 'Invoice 12')
  {
    await using _ = serve()
    await expect
      .poll(shown)
      .toMatchObject([{ title: '/pay needs you', actions: [{ label: 'Approve' }, { label: 'Reject' }] }])
  }
  const [{ message, actions }] = await shown()
  const [approve, reject] = actions
  expect(message).toMatch(/^Invoice 12\nPay Zoë\?\nTo add a note/)
  await fetch(topic, { method: 'POST', body: /“(.*)”/.exec(message)[1].replace('your note', 'By Friday') })

  await using _ = serve()
  await expect.poll(said).toContain('The note is kept. Now press a button.')
  await press({ ...reject, body: reject.body.replace(/.{32}$/, '0'.repeat(32)) })
  await press(approve)
  await press(reject)
  await expect.poll(async () => (await app.json('show', run)).status).toBe('done')
  const { data, events } = await app.json('show', run)
  expect(data).toEqual({ action: 'approve', note: 'By Friday' })
  expect(events.map((event) => event.message)).toContain('The answer "approve" came from the phone (ntfy).')

  await app.command('run', 'load', 'order 7')
  await expect
    .poll(async () => (await said()).slice(2).sort())
    .toEqual(['Answered: Approve', 'That button no longer works.', 'order 7'])
  expect(JSON.stringify(await shown())).not.toMatch(/IBAN|private/)
})
