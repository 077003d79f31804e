import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from '../support/cluster.ts'
import { newMailbox, withAttachment } from '../support/mailbox.js'
import { startDovecot } from '../support/servers.js'

const worker = (keys: string): string => `---\nworkflow: f\non: cluster\n${keys}\n---\n`
const FILE = '.agents/workers/job/WORKER.md'

test('a schedule runs each time once, on one runner and then on another, until a colleague switches it off', async ({
  cluster,
}) => {
  test.setTimeout(240_000)
  const site = await cluster.site()
  cluster.writeFlow('f', [{ id: 'get', type: 'api_call', url: `${site.url}/{{ run.started }}` }])
  cluster.write(FILE, worker('schedule: "* * * * *"'))
  const [laptop, colleague] = [cluster.machine(), cluster.machine()]
  const first = await cluster.runner()
  expect(await laptop.json('worker', 'on', 'job')).toMatchObject([{ enabled: true }])
  await cluster.runner()
  await expect.poll(() => site.requests.length, { timeout: 90_000 }).toBe(1)
  first.child.kill('SIGKILL')
  const minutes = () => new Set(site.requests.map((seen) => seen.slice(0, 'GET /2027-01-31T09%3A30'.length))).size
  await expect.poll(minutes, { timeout: 90_000 }).toBe(2)

  expect(await colleague.json('worker', 'list')).toMatchObject([{ enabled: true, problems: [] }])
  await colleague.command('worker', 'off', 'job')
  expect(await laptop.json('runs', '--cluster')).toMatchObject([{ worker: 'job' }, { worker: 'job' }])
  expect(await laptop.json('worker', 'list')).toMatchObject([{ enabled: false, runs: [{}, {}] }])
})

test('each mail starts one run: before any runner is up, across a kill, and in another folder', async ({ cluster }) => {
  test.setTimeout(240_000)
  await using dovecot = await startDovecot()
  const box = newMailbox(dovecot)
  const site = await cluster.site()
  const url = `${site.url}/{{ trigger.subject }}`
  cluster.writeFlow('f', [
    { id: 'get', type: 'api_call', url },
    { id: 'end', type: 'set', value: '{{ trigger.attachments }}' },
  ])
  cluster.write(FILE, worker('mail: {}'))
  const machine = () => cluster.machine({}, { email: { work: box.account } })
  const seen = (subject) => expect.poll(() => site.requests, { timeout: 60_000 }).toContain(`GET /${subject}`)
  const laptop = machine()
  const switchOn = async () => {
    // A mail's time is in whole seconds.
    await sleep(1000)
    expect(await laptop.json('worker', 'on', 'job')).toMatchObject([{ enabled: true }])
    await sleep(1000)
  }
  box.deliver('old')
  await switchOn()
  expect((await laptop.json('worker', 'list'))[0].problems).toEqual([expect.stringContaining('No runner serves')])
  box.deliver('early', withAttachment('rows.csv', 'a,b\n1,2\n'))
  const first = await cluster.runner(machine())
  await seen('early')
  await cluster.runner(machine())
  first.child.kill('SIGKILL')
  box.deliver('between')
  await seen('between')

  box.deliver('filed', { folder: 'Sent' })
  cluster.write(FILE, worker('mail: {folder: Sent}'))
  await switchOn()
  box.deliver('last', { folder: 'Sent' })
  await seen('last')
  const runs = await laptop.json('runs', '--cluster')
  expect(runs.map(({ input }) => /^Subject: (.*)/m.exec(input)[1])).toEqual(['last', 'between', 'early'])
  expect(runs.at(-1)).toMatchObject({ status: 'done', data: [{ name: 'rows.csv' }] })
})

test('a delivery to two runners starts one run, and each gives its reply', async ({ cluster }) => {
  const site = await cluster.site()
  cluster.writeFlow('f', [
    { id: 'post', type: 'api_call', method: 'POST', url: site.url },
    { id: 'answer', type: 'reply', body: 'Run {{ run.id }}' },
  ])
  cluster.write(FILE, worker('webhook: {verify: token, secret: "{secrets:hook}"}'))
  const laptop = cluster.machine()
  const addresses = []
  for (const machine of [laptop, cluster.machine(), cluster.machine()])
    machine.env.STEPWELL_SECRET_HOOK = 'a-long-enough-secret'
  expect(await laptop.json('worker', 'on', 'job')).toMatchObject([{ enabled: true }])
  for (const machine of cluster.machines.slice(1)) {
    const runner = await cluster.runner(machine, '--hooks-port', '0')
    await expect.poll(() => runner.said).toContain('are taken at')
    addresses.push(/taken at (http:[\d./:]*\d)/.exec(runner.said)[1])
  }
  const send = (address, key) =>
    fetch(`${address}/hooks/job`, {
      method: 'POST',
      body: 'x',
      headers: { authorization: 'Bearer a-long-enough-secret', 'idempotency-key': key },
    })
  const replies = await Promise.all(
    [...addresses, ...addresses].map((address) => send(address, 'one').then((reply) => reply.text())),
  )
  const runs = await laptop.json('runs', '--cluster')
  expect([runs.length, new Set(replies), site.requests]).toEqual([1, new Set([`Run ${runs[0].run}`]), ['POST /']])

  await laptop.command('worker', 'off', 'job')
  await expect.poll(async () => (await send(addresses[0], 'one')).status).toBe(200)
  await expect.poll(async () => (await send(addresses[0], String(Math.random()))).status).toBe(503)
})

test('what depends on one machine is refused, and a runner whose copy differs says so', async ({ cluster }) => {
  cluster.writeFlow('f', [{ id: 'a', type: 'set', value: 1 }])
  cluster.write(FILE, worker('watch: "inbox/*"'))
  const laptop = cluster.machine()
  expect((await laptop.json('worker', 'on', 'job')).error).toContain('cannot be on a cluster')

  cluster.write(FILE, worker('schedule: "0 3 * * *"\ntimezone: UTC'))
  const attic = cluster.machine()
  attic.write(FILE, worker('schedule: "0 4 * * *"\ntimezone: UTC'))
  await laptop.command('worker', 'on', 'job')
  await cluster.runner(attic, '--name', 'attic')
  const problems = async () => (await laptop.json('worker', 'list'))[0].problems
  await expect.poll(problems, { timeout: 30_000 }).toEqual([expect.stringMatching(/^On the runner attic: Its file/)])
  attic.write(FILE, laptop.read(FILE))
  await expect.poll(problems, { timeout: 30_000 }).toEqual([])
})
