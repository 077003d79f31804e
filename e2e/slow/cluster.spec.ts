import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Client, Connection } from '@temporalio/client'
import { expect, test } from '../support/cluster.ts'
import { freePort } from '../support/programs.js'

const set = (id, value) => ({ id, type: 'set', value })
const ASK = { id: 'ask', type: 'human_task' }

function everythingIn(folder) {
  const files = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return files.map(({ parentPath, name }) => path.join(parentPath, name))
}

test('a run waits with no runner holding it, and of two colleagues’ answers one is taken', async ({ cluster }) => {
  cluster.writeFlow('f', [
    set('a', '{{ input }}'),
    ASK,
    { id: 'nap', type: 'timer', wait: '1s' },
    set('end', '{{ steps.a.text }} {{ steps.ask.data.action }}'),
  ])
  const [laptop, first, second] = [cluster.machine(), cluster.machine(), cluster.machine()]
  const runner = await cluster.runner(undefined, '--name', 'attic', '--health-port', '0')
  const waiting = await laptop.json('run', 'f', 'Hello', '--cluster')
  expect(waiting).toMatchObject({ status: 'waiting', cluster: { runner: 'attic' } })
  const health = () => fetch(/http:\S+/.exec(runner.said)[0]).then((reply) => reply.json())
  await expect.poll(health).toMatchObject({ name: 'attic', running: 0, slots: 8 })

  const [{ id }] = await first.json('tasks', '--cluster')
  const answers = await Promise.all([first, second].map((machine) => machine.json('answer', id, 'approve')))
  expect(answers.map(({ output, error }) => output ?? error).sort()).toEqual([
    'Hello approve',
    expect.stringContaining('no open task'),
  ])
  expect(await laptop.json('show', waiting.run)).toMatchObject({ status: 'done', output: 'Hello approve' })
  expect(await cluster.machine().json('runs', '--cluster')).toMatchObject([{ run: waiting.run, status: 'done' }])
})

test('a run is stopped from another machine, and a failed one goes on without repeating its POST', async ({
  cluster,
}) => {
  let isUp = false
  const site = await cluster.site((seen) =>
    seen === 'GET /never' ? new Promise(() => undefined) : Promise.resolve(seen === 'GET /b' && !isUp ? 404 : 'ok'),
  )
  cluster.writeFlow('slow', [{ id: 'a', type: 'api_call', url: `${site.url}/never` }])
  cluster.writeFlow('f', [
    { id: 'a', type: 'api_call', method: 'POST', url: `${site.url}/a` },
    { id: 'b', type: 'api_call', url: `${site.url}/b` },
  ])
  const [laptop, other] = [cluster.machine(), cluster.machine()]
  await cluster.runner()
  const slow = cluster.spawn(laptop, 'run', 'slow', '--cluster')
  await expect.poll(() => site.requests).toEqual(['GET /never'])
  const [{ run }] = await laptop.json('runs')
  expect([(await other.json('stop', run)).status, await slow.ended]).toEqual(['stopped', 1])

  const failed = await laptop.json('run', 'f', '--cluster')
  isUp = true
  expect(await other.json('rerun', failed.run)).toMatchObject({ status: 'done', cluster: { phase: 'ended' } })
  expect(site.requests.slice(1)).toEqual(['POST /a', 'GET /b', 'GET /b'])
})

test('what a workflow keeps holds across runners, and no item goes to two runs', async ({ cluster }) => {
  const site = await cluster.site(async (seen) => (seen === 'POST /bad' ? 400 : 'ok'))
  cluster.writeFlow('f', [
    { id: 'new', type: 'only_new', from: 'incoming.data' },
    {
      id: 'post',
      type: 'api_call',
      method: 'POST',
      url: `${site.url}/{{ item }}`,
      for_each: 'incoming.data',
      concurrency: 1,
    },
  ])
  cluster.writeFlow('count', [
    { id: 'n', type: 'remember', name: 'n', value: '{{ state.n.orValue(0) + 1 }}' },
    set('end', { n: '{{ state.n }}', last: '{{ run.last_success }}' }),
  ])
  const laptop = cluster.machine()
  const first = await cluster.runner()
  const once = await laptop.json('run', 'count', '--cluster')
  const second = await cluster.runner()
  await Promise.all([1, 2, 3, 4].map(() => laptop.json('run', 'f', '[1, 2, 3]', '--cluster')))
  first.child.kill('SIGTERM')
  expect(await first.ended).toBe(0)

  expect([once.data, (await laptop.json('run', 'count', '--cluster')).data]).toEqual([
    { n: 1, last: null },
    { n: 2, last: once.started },
  ])
  for (const _ of [1, 2]) expect((await laptop.json('run', 'f', '[3, 4, "bad"]', '--cluster')).status).toBe('failed')
  expect(site.requests.toSorted()).toEqual(['1', '2', '3', '4', 'bad', 'bad'].map((item) => `POST /${item}`))
  expect(second.said).not.toContain('goes back')
})

test('a run that is terminated in Temporal keeps the items that it had dealt with', async ({ cluster }) => {
  let isHeld = true
  const site = await cluster.site(async (seen) => (seen === 'POST /2' && isHeld ? new Promise(() => {}) : 'ok'))
  const post = { type: 'api_call', method: 'POST', url: `${site.url}/{{ item }}`, for_each: 'incoming.data' }
  cluster.writeFlow('f', [
    { id: 'new', type: 'only_new', from: 'incoming.data' },
    { id: 'post', ...post, concurrency: 1 },
  ])
  const laptop = cluster.machine()
  await cluster.runner()
  const first = cluster.spawn(laptop, 'run', 'f', '[1, 2]', '--cluster')
  await expect.poll(() => site.requests, { timeout: 60_000 }).toEqual(['POST /1', 'POST /2'])
  const [{ run }] = await laptop.json('runs')
  const connection = await Connection.connect({ address: cluster.settings.address })
  await new Client({ connection }).workflow.getHandle(run).terminate()
  await Promise.all([connection.close(), first.ended])

  isHeld = false
  expect((await laptop.json('run', 'f', '[1, 2, 3]', '--cluster')).status).toBe('done')
  expect(site.requests).toEqual(['POST /1', 'POST /2', 'POST /2', 'POST /3'])
})

test('nor is an item done twice that such a run had sent to another runner', async ({ cluster }) => {
  let release = (_: string) => {}
  const held = new Promise((resolve) => {
    release = resolve
  })
  const site = await cluster.site(async (seen) => (seen === 'POST /1' ? held : 'ok'))
  cluster.writeFlow('one', [{ id: 'post', type: 'api_call', method: 'POST', url: `${site.url}/{{ input }}` }])
  cluster.writeFlow('f', [
    { id: 'new', type: 'only_new', from: 'incoming.data' },
    { id: 'each', type: 'workflow', workflow: 'one', for_each: 'incoming.data', concurrency: 1 },
  ])
  const laptop = cluster.machine()
  await cluster.runner()
  const first = cluster.spawn(laptop, 'run', 'f', JSON.stringify([...Array(20).keys()]), '--cluster')
  await expect.poll(() => site.requests, { timeout: 60_000 }).toEqual(['POST /0', 'POST /1'])
  const { run } = (await laptop.json('runs')).find(({ workflow }) => workflow === 'f')
  const connection = await Connection.connect({ address: cluster.settings.address })
  await new Client({ connection }).workflow.getHandle(run).terminate()
  await Promise.all([connection.close(), first.ended])

  async function runAgain() {
    expect((await laptop.json('run', 'f', '[0, 1, 2]', '--cluster')).status).toBe('done')
    return site.requests
  }
  expect(await runAgain()).toEqual(['POST /0', 'POST /1'])
  release('ok')
  await expect.poll(runAgain, { timeout: 60_000 }).toEqual(['POST /0', 'POST /1', 'POST /2'])
})

test('files and answers travel encrypted, and a secret stays on its runner', async ({ cluster }) => {
  const site = await cluster.site()
  const picture = Buffer.from(`\0${'Confidential '.repeat(1000)}`)
  cluster.writeFlow(
    'f',
    [
      { id: 'call', type: 'api_call', url: `${site.url}/{secrets:shop}` },
      ASK,
      { id: 'save', type: 'save_file', path: 'out.bin', input: '{{ inputs.scan }}' },
    ],
    { inputs: [{ name: 'scan', type: 'file' }] },
  )
  const keyed = (key) => {
    const machine = cluster.machine({ encryption_key: '{secrets:cluster_key}' })
    machine.env.STEPWELL_SECRET_CLUSTER_KEY = key
    return machine
  }
  const [laptop, attic] = [keyed('one-long-key'), keyed('one-long-key')]
  attic.env.STEPWELL_SECRET_SHOP = 'runners-own-token'
  laptop.write('scan.bin', picture)
  await cluster.runner(attic)
  const { run, tasks } = await laptop.json('run', 'f', 'Confidential', '--inputs', '{"scan": "scan.bin"}', '--cluster')
  expect((await laptop.json('answer', tasks[0].id, 'approve')).error).toBe(null)
  expect([fs.readFileSync(path.join(attic.workspace, 'out.bin')).equals(picture), site.requests]).toEqual([
    true,
    ['GET /runners-own-token'],
  ])

  const shown = cluster.temporal.run('workflow', 'show', '-w', run, '-o', 'json')
  const history = shown.replace(/"data": "([^"]*)"/g, (_, data) => atob(data))
  expect([history.includes('segment'), /Confidential|approve|runners-own/.test(history)]).toEqual([true, false])
  // Without a key, each frame is gzip.
  for (const file of everythingIn(cluster.store))
    expect(fs.readFileSync(file).subarray(4, 7).toString('hex')).not.toBe('1f8b08')
  expect((await keyed('another-key').json('runs', '--cluster')).error).toContain('encrypted with another key')
  expect((await cluster.machine().json('runs', '--cluster')).error).toContain('this machine has no key')
})

test('a runner refuses what differs in its copy, and another that has the same takes it', async ({ cluster }) => {
  cluster.write('.agents/skills/kit/SKILL.md', '---\nname: kit\n---\n')
  cluster.write('.agents/skills/kit/scripts/job.sh', 'echo new')
  cluster.writeFlow('f', [{ id: 'job', type: 'script', skill: 'kit', script: 'job' }])
  const [laptop, stale] = [cluster.machine(), cluster.machine()]
  stale.write('.agents/skills/kit/scripts/job.sh', 'echo old')
  await cluster.runner(stale, '--name', 'attic')
  const run = () => laptop.json('run', 'f', '--cluster', '--approve', 'script')
  expect(await run()).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/attic refused.*the script kit\/job/),
  })
  await cluster.runner()
  for (const _ of [1, 2, 3]) expect((await run()).output).toBe('new\n')
})

test('a runner’s own settings bound what a run may do, and always holds on other runners', async ({ cluster }) => {
  cluster.writeFlow('f', [{ id: 'save', type: 'save_file', path: 'a.txt' }], { mode: 'ask' })
  const laptop = cluster.machine()
  const first = await cluster.runner()
  const { tasks } = await laptop.json('run', 'f', 'x', '--cluster')
  expect((await laptop.json('answer', tasks[0].id, 'always')).status).toBe('done')
  first.child.kill()
  await first.ended

  const { machine } = await cluster.runner()
  expect((await laptop.json('run', 'f', 'x', '--cluster')).status).toBe('done')
  machine.writeSettings({ cluster: cluster.settings, mode: 'dont-ask' })
  expect((await laptop.json('run', 'f', 'x', '--cluster', '--approve', 'write')).error).toContain('dont-ask refuses')
})

test('rows are appended in turn on a shared folder, and never spread over two copies', async ({ cluster }) => {
  cluster.writeFlow('f', [{ id: 'add', type: 'save_file', path: 'rows.csv', append: true }])
  const [laptop, attic, cellar] = [cluster.machine(), cluster.machine(), cluster.machine()]
  const sharing = [
    await cluster.runner(attic, '--runs', '2'),
    await cluster.runner(cellar, '--runs', '2', '-C', attic.workspace),
  ]
  await Promise.all([1, 2, 3, 4].map((n) => laptop.json('run', 'f', JSON.stringify({ n }), '--cluster')))
  expect(attic.read('rows.csv').trim().split('\n').sort()).toEqual(['1', '2', '3', '4', 'n'])
  for (const { child } of sharing) child.kill()
  await Promise.all(sharing.map(({ ended }) => ended))

  await cluster.runner(cellar)
  expect((await laptop.json('run', 'f', '{"n": 5}', '--cluster')).error).toContain('its latest rows are in the copy')
  cellar.write('rows.csv', attic.read('rows.csv'))
  expect((await laptop.json('run', 'f', '{"n": 5}', '--cluster')).status).toBe('done')
})

test('no server, a store that is not mounted and no runner are each named', async ({ cluster }) => {
  cluster.writeFlow('f', [set('a', 1)])
  const faultWith = async (settings) => (await cluster.machine(settings).json('run', 'f', '--cluster')).error
  expect(await faultWith({ address: `127.0.0.1:${await freePort()}` })).toContain('nothing is listening there')
  expect(await faultWith({ namespace: 'other' })).toContain('has no namespace "other"')
  expect(await faultWith({ store: path.join(cluster.store, 'gone') })).toContain('is no folder on this machine')

  const laptop = cluster.machine()
  const queued = cluster.spawn(laptop, 'run', 'f', '--cluster', '--wait')
  await expect.poll(() => queued.said).toMatch(/is queued\. No runner serves the queue/)
  expect(await faultWith({ store: laptop.home })).toContain('It may not be mounted')
  await cluster.runner()
  expect([await queued.ended, await queued.printed]).toEqual([0, '1\n'])
})

test('a run outlasts a runner’s lost store, and one whose folder was removed hides no other', async ({ cluster }) => {
  cluster.writeFlow('f', [ASK])
  const laptop = cluster.machine()
  const mount = path.join(laptop.home, 'mount')
  fs.symlinkSync(cluster.store, mount)
  const runner = await cluster.runner(cluster.machine({ store: mount }))
  const removed = await laptop.json('run', 'f', '--cluster')
  expect((await laptop.json('stop', removed.run)).status).toBe('stopped')
  fs.rmSync(path.join(cluster.store, `default.${cluster.queue}/runs/${removed.run}`), { recursive: true })

  fs.unlinkSync(mount)
  cluster.spawn(laptop, 'run', 'f', '--cluster', '--wait')
  // More tries than a run may crash.
  await expect.poll(() => runner.said.split('goes back').length, { timeout: 60_000 }).toBeGreaterThan(9)
  fs.symlinkSync(cluster.store, mount)
  const colleague = cluster.machine()
  await expect.poll(() => colleague.json('tasks', '--cluster'), { timeout: 60_000 }).toMatchObject([{ kind: 'form' }])
})

test('a long list of calls is spread over the runners, waits, and goes on with no POST twice', async ({ cluster }) => {
  test.setTimeout(300_000)
  let isUp = false
  const site = await cluster.site((seen) => sleep(200, seen === 'GET /29' && !isUp ? 404 : 'ok'))
  cluster.writeFlow(
    'one',
    [
      { id: 'post', type: 'api_call', method: 'POST', url: `${site.url}/{{ inputs.n }}/{secrets:name}` },
      { ...ASK, skip_if: 'inputs.n != 3' },
      { id: 'get', type: 'api_call', url: `${site.url}/{{ inputs.n }}` },
      set('end', { twice: '{{ inputs.n * 2 }}' }),
    ],
    { inputs: [{ name: 'n', type: 'number' }] },
  )
  cluster.writeFlow('all', [
    {
      id: 'each',
      type: 'workflow',
      workflow: 'one',
      inputs: { n: '{{ item }}' },
      for_each: 'incoming.data',
      concurrency: 4,
      keep_going: true,
    },
  ])
  for (const name of ['attic', 'cellar']) {
    const machine = cluster.machine()
    machine.env.STEPWELL_SECRET_NAME = name
    await cluster.runner(machine, '--runs', '1')
  }
  const [laptop, items] = [cluster.machine(), [...Array(30).keys()]]
  const started = cluster.spawn(laptop, 'run', 'all', JSON.stringify(items), '--cluster', '--wait', '--json')
  await expect.poll(() => laptop.json('tasks', '--cluster'), { timeout: 60_000 }).toMatchObject([{ workflow: 'one' }])
  await laptop.json('answer', (await laptop.json('tasks'))[0].id, 'approve')
  const { run, failed_items } = JSON.parse(await started.printed)
  expect([failed_items, (await laptop.json('show', run)).changes.actions.length]).toEqual([1, 30])

  isUp = true
  expect((await laptop.json('rerun', run)).error).toContain('may happen a second time')
  expect((await laptop.json('rerun', run, '--yes')).data).toEqual(items.map((n) => ({ twice: n * 2 })))
  const posts = site.requests.filter((seen) => seen.startsWith('POST')).map((seen) => seen.split('/'))
  expect(posts.map(([, n]) => Number(n)).sort((a, b) => a - b)).toEqual(items)
  expect(new Set(posts.map(([, , runner]) => runner))).toEqual(new Set(['attic', 'cellar']))
})
