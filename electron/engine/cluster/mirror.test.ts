import fs from 'node:fs'
import { expect, test, vi } from 'vitest'
import { startProvider } from '../../connectors/sign-in/testing/provider.ts'
import { inLine } from '../../testing/flows.ts'
import { SegmentWriter, stretchesOf } from './segments.ts'
import { ServerlessSpace } from './testing/serverless.ts'

const set = (id, value) => ({ id, type: 'set', value })
const ASKING = inLine(set('a', '{{ input }}'), { id: 'ask', type: 'human_task' }, set('b', '{{ steps.a.text }}'))
const journalOn = ({ store }, run) => store.journals.read(store.runs.find(run).key)

test('a journal is read across its owners’ segments, without what one wrote after it had lost the run', async () => {
  const space = new ServerlessSpace({})
  const { shared, app } = space
  const writerAfter = (head) => new SegmentWriter(shared, app.store, { id: 'r', key: 1 }, head)
  const many = Array.from({ length: 4500 }, (_, n) => `${n}`)
  await using first = writerAfter(null)
  const early = await first.append(['a'])
  const agreed = await first.append(['b'])
  await using second = writerAfter(agreed)
  await first.append(['never agreed'])
  const head = await second.append(many)
  await second.append(['not agreed yet'])

  const read = async (from, known?) =>
    (await Array.fromAsync(stretchesOf(shared, 'r', head, from, known))).flatMap((stretch) =>
      stretch.rows.slice(Math.max(0, from - stretch.from)),
    )
  const whole = ['a', 'b', ...many]
  for (const from of [0, 1, 2, 2002, 4501, 4502]) expect(await read(from)).toEqual(whole.slice(from))
  expect([await read(1, early), await read(2, agreed)]).toEqual([whole.slice(1), many])
})

test('a copy has the run’s task, large values and files, and nothing here takes the run up', async () => {
  const read = { id: 'scan', type: 'read_file', path: 'scan.bin' }
  const space = new ServerlessSpace({ f: inLine(...ASKING.nodes.toSpliced(1, 0, read)) })
  space.write('scan.bin', Buffer.from([0, 1, 2, 255]))
  const input = 'Long '.repeat(5000)
  const { run, head } = await space.submit('f', { input })
  const waiting = await space.drive(run, head)
  await space.app.mirror.catchUp(run, waiting, space.folder)
  const { runs, tasks } = space.service
  expect([runs.goOn(run), tasks.count(), runs.countWaiting()]).toEqual(['waiting', 1, 0])
  const { files } = space.app.store
  expect(files.hashesOf(`run ${run}`).map((hash) => [...fs.readFileSync(files.pathOf(hash))])).toEqual([[0, 1, 2, 255]])

  await space.app.mirror.catchUp(run, await space.drive(run, waiting, 'approve'), space.folder)
  expect([runs.receipt(run), tasks.count()]).toMatchObject([
    { status: 'done', output: input, cluster: { phase: 'ended' } },
    0,
  ])
})

test('two processes that copy at once, one of them from a list that lags, store each event once', async () => {
  const space = new ServerlessSpace({ f: ASKING })
  const { run, head } = await space.submit('f')
  const waiting = await space.drive(run, head)
  const ended = await space.drive(run, waiting, 'approve')
  const [alone, home] = [space.machine(), fs.mkdtempSync(`${space.home}/colleague-`)]
  await alone.mirror.catchUp(run, ended, space.folder)

  const [app, command] = [space.machine(home), space.machine(home)]
  const copy = ({ mirror }, upTo) => mirror.catchUp(run, upTo, space.folder)
  await Promise.all([copy(app, waiting), copy(command, ended), copy(app, ended), copy(command, head)])
  app.mirror.stand(run, { phase: 'waiting' })
  expect(journalOn(app, run)).toEqual(journalOn(alone, run))
  expect([app.store.runs.find(run), app.store.tasks.tally().count]).toMatchObject([{ status: 'done', owner: null }, 0])
})

test('a run that is not this workspace’s is left out, and one that was given up loses its task', async () => {
  const space = new ServerlessSpace({ f: ASKING })
  const { run, head } = await space.submit('f')
  const waiting = await space.drive(run, head)
  const { mirror, store } = space.machine()
  expect([await mirror.catchUp(run, waiting, '/other', () => false), store.runs.find(run)]).toEqual([false, undefined])

  await mirror.catchUp(run, waiting, '/other')
  mirror.end(run, new Error('Given up'))
  expect([store.runs.head(store.runs.find(run)), store.tasks.tally().count]).toMatchObject([
    { workspace: '/other', status: 'failed', error: 'Given up' },
    0,
  ])
})

test('a cluster’s success is not this machine’s last, nor a reason to remove that', async () => {
  const space = new ServerlessSpace({ f: inLine(set('a', { last: '{{ run.last_success }}' })) })
  const { started } = await space.run('f')
  await space.mirrored('f')
  space.app.store.retention.removeSome(Date.now() + 1000, 1000)
  expect((await space.run('f')).data).toEqual({ last: started })
})

test('a sign-in here does not answer a runner’s task, which says where to sign in', async () => {
  const { api, auth } = await startProvider()
  const space = new ServerlessSpace({ f: inLine({ id: 'a', type: 'api_call', connection: 'shop', url: 'orders' }) })
  space.settings({ mode: 'bypass', web: { allow_private: true } })
  space.write('.agents/connections/shop.yaml', JSON.stringify({ base_url: api.url, auth }))
  await space.mirrored('f')
  const { tasks } = space.service
  expect(tasks.signedIn({ kind: 'connection', name: 'shop' })).toEqual([])
  expect(tasks.summaries()).toMatchObject([{ kind: 'sign_in', note: expect.stringContaining('on a cluster') }])
})

test('past the budget a program’s run is not sent, and a cluster’s run holds up none that the budget lets go', async () => {
  const space = new ServerlessSpace({ f: inLine({ id: 'think', type: 'agent', instructions: 'Go' }) })
  await space.model()
  const budget = (monthly_budget) => space.settings({ workspaces: { [space.folder]: { monthly_budget } } })
  budget(0.01)
  await space.mirrored('f')
  await expect(space.submit('f', { origin: 'api' })).rejects.toThrow('nothing was sent to the cluster')

  const held = await space.run('f', { origin: 'api' })
  expect(held.status).toBe('waiting')
  await space.submit('f')
  budget(1)
  space.service.supervisor.start()
  await vi.waitFor(() => expect(space.service.runs.row(held.run).status).toBe('done'), 20_000)
})

test('a run that was pruned here and is fetched again is counted once, and a later one still counts', async () => {
  const space = new ServerlessSpace({ f: inLine({ id: 'think', type: 'agent', instructions: 'Go' }) })
  await space.model()
  const { store, mirror } = space.app
  const spent = () => space.service.spend(space.folder, 0).reduce((sum, { dollars }) => sum + dollars, 0)
  const { run, head } = await space.submit('f')
  const ended = await space.drive(run, head)
  await mirror.catchUp(run, ended, space.folder)
  const each = spent()
  expect(each).toBeGreaterThan(0)
  await space.mirrored('f')
  expect(store.retention.removeSome(Date.now() + 1, 60_000)).toBe(1)

  await mirror.catchUp(run, ended, space.folder)
  expect([space.service.runs.row(run).status, spent()]).toEqual(['done', 2 * each])
  await space.mirrored('f')
  expect(spent()).toBeCloseTo(3 * each)
})
