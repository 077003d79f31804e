import { once } from 'node:events'
import net from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from '../support/cluster.ts'

const RUNS = 500
const LONG = { timeout: 300_000, intervals: [500] }

/** A way to the server that can be cut, with no word to either end. */
async function wireTo(port: number) {
  const sockets = new Set<net.Socket>()
  let isCut = false
  const server = net.createServer((client) => {
    const onward = net.connect(port, '127.0.0.1')
    for (const [from, to] of [
      [client, onward],
      [onward, client],
    ]) {
      sockets.add(from)
      from
        .on('data', (data) => isCut || to.write(data))
        .on('error', () => undefined)
        .on('close', () => to.destroy())
    }
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return {
    address: `127.0.0.1:${server.address().port}`,
    cut() {
      isCut = true
    },
    mend() {
      isCut = false
      for (const socket of sockets) socket.destroy()
    },
  }
}

test('of 500 runs that each POST once, none is lost or doubled by a kill, a freeze, a cut wire or a restart', async ({
  cluster,
}) => {
  test.setTimeout(900_000)
  const site = await cluster.site(() => sleep(100, 'ok'))
  cluster.writeFlow('f', [{ id: 'post', type: 'api_call', method: 'POST', url: `${site.url}/{{ input }}` }])
  const laptop = cluster.machine()
  const start = await cluster.starter(laptop)
  for (let n = 0; n < RUNS; n++) await start('f', String(n))

  const wire = await wireTo(cluster.temporal.port)
  const [first, second] = await Promise.all([
    cluster.runner(),
    cluster.runner(cluster.machine({ address: wire.address })),
  ])
  const after = (count) => expect.poll(() => site.requests.length, { ...LONG, intervals: [20] }).toBeGreaterThan(count)
  await after(40)
  first.child.kill('SIGKILL')
  const third = await cluster.runner(first.machine)
  await after(site.requests.length + 30)
  third.child.kill('SIGSTOP')
  await sleep(9000)
  third.child.kill('SIGCONT')
  await after(site.requests.length + 30)
  wire.cut()
  await sleep(9000)
  wire.mend()
  await after(site.requests.length + 30)
  expect(site.requests.length).toBeLessThan(RUNS)
  await cluster.temporal.stop()
  await sleep(2000)
  await cluster.temporal.start()

  // Where nobody can tell whether a POST arrived, a person is asked. Here that person looks at the site.
  const runs = () => laptop.json('runs')
  await expect
    .poll(async () => (await runs()).filter(({ status }) => status === 'running').length, {
      ...LONG,
      intervals: [3000],
    })
    .toBe(0)
  const asked = (await runs()).filter(({ status }) => status === 'waiting')
  for (const { input, tasks } of asked) {
    expect(tasks).toMatchObject([{ kind: 'interrupted' }])
    await laptop.command('answer', tasks[0].id, site.requests.includes(`POST /${input}`) ? 'skip' : 'retry')
  }
  await expect.poll(async () => (await runs()).filter(({ status }) => status === 'done').length, LONG).toBe(RUNS)
  expect(site.requests.toSorted()).toEqual(Array.from({ length: RUNS }, (_, n) => `POST /${n}`).sort())
  expect([second.child.exitCode, third.child.exitCode]).toEqual([null, null])
  console.log(`${asked.length} of ${RUNS} runs asked whether their POST had arrived.`)
})

test('on SIGTERM a runner finishes the POST under way, and another goes on with no question', async ({ cluster }) => {
  const site = await cluster.site(() => sleep(300, 'ok'))
  cluster.writeFlow('f', [
    {
      id: 'post',
      type: 'api_call',
      method: 'POST',
      url: `${site.url}/{{ item }}`,
      for_each: 'incoming.data',
      concurrency: 2,
    },
  ])
  const items = [...Array(30).keys()]
  const first = await cluster.runner()
  const run = cluster.spawn(cluster.machine(), 'run', 'f', JSON.stringify(items), '--cluster', '--wait')
  await expect.poll(() => site.requests.length).toBeGreaterThan(3)
  first.child.kill('SIGTERM')
  expect([await first.ended, site.requests.length < items.length]).toEqual([0, true])
  await cluster.runner()
  expect([await run.ended, site.requests.toSorted()]).toEqual([0, items.map((item) => `POST /${item}`).sort()])
})

test('100,000 items, a value of 40 MB and more commits than a history may have all pass', async ({ cluster }) => {
  test.setTimeout(900_000)
  const site = await cluster.site()
  cluster.write('items.json', JSON.stringify([...Array(100_000).keys()]))
  cluster.write('large.txt', 'x'.repeat(40_000_000))
  const size = (id) => ({ id, type: 'set', value: '{{ size(incoming.data.orValue(incoming.text)) }}' })
  cluster.writeFlow('many', [
    { id: 'read', type: 'read_file', path: 'items.json' },
    { id: 'each', type: 'set', value: '{{ item + 1 }}', for_each: 'incoming.data' },
    size('size'),
  ])
  cluster.writeFlow('large', [
    { id: 'read', type: 'read_file', path: 'large.txt' },
    { id: 'ask', type: 'timer', wait: '1s' },
    size('size'),
  ])
  cluster.writeFlow('long', [
    {
      id: 'post',
      type: 'api_call',
      method: 'POST',
      url: `${site.url}/{{ item }}`,
      for_each: 'incoming.data',
      concurrency: 1,
    },
    size('size'),
  ])
  const laptop = cluster.machine()
  await cluster.runner()
  const printed = async (...args) => (await laptop.command('run', ...args, '--cluster', '--wait')).stdout
  expect([await printed('many'), await printed('large')]).toEqual(['100000\n', '40000000\n'])

  expect(await printed('long', JSON.stringify([...Array(1100).keys()]))).toBe('1100\n')
  expect([site.requests.length, new Set(site.requests).size]).toEqual([1100, 1100])
  const query = `TaskQueue = '${cluster.queue}' AND ExecutionStatus = 'ContinuedAsNew'`
  expect(cluster.temporal.run('workflow', 'count', '--query', query)).toMatch(/Total: [1-9]/)
})
