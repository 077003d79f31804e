import { expect, test } from 'vitest'
import { NEVER } from '../testing/model.ts'
import { asking, GREET, startApi } from './testing/client.ts'

test('lists workflows, starts runs and lists them', async () => {
  const api = await startApi({ greet: GREET, broken: { nodes: [{ id: 'a', type: 'nothing' }] } })
  expect(await api.get('/workflows')).toMatchObject([
    { workflow: 'broken', errors: [expect.stringContaining('nothing')] },
    { workflow: 'greet', errors: [], inputs: { properties: { times: { type: 'number', default: 1 } } } },
  ])

  const started = await api.post('/runs', { workflow: 'greet', input: 'Zoë', inputs: { times: 2 } })
  const { run } = started.body
  expect([started.status, started.headers.get('location')]).toEqual([202, `/v1/runs/${run}`])
  expect(await api.get(`/runs/${run}?wait=true`)).toMatchObject({ output: 'Hello Zoë x2', origin: 'api' })

  expect((await api.run('/greet', 'again')).output).toBe('Hello again x1')
  const inputs = async (query) => (await api.get(`/runs${query}`)).map(({ input }) => input)
  expect(await inputs('')).toEqual(['again', 'Zoë'])
  expect(await inputs('?workflow=greet&limit=1')).toEqual(['again'])
  expect(await inputs('?workflow=broken')).toEqual([])
})

test('watches a run through its wait to its end, and goes on after the last event seen', async () => {
  const api = await startApi({ refund: asking() })
  const { run, tasks } = await api.run('refund')
  const heard = []
  const { ended } = api.watch(`/runs/${run}/events`, (data) => heard.push(data))
  await expect.poll(() => heard.at(-1)?.type).toBe('run.waiting')
  await api.space.answer(tasks[0], 'approve')
  await ended
  const receipt = await api.get(`/runs/${run}`)
  expect(heard).toEqual([...receipt.events, receipt])

  const later = []
  await api.watch(`/runs/${run}/events`, (data) => later.push(data), { 'last-event-id': '2' }).ended
  expect(later).toEqual(heard.slice(2))
})

test('stops a run that waits, and one that another process drives', async () => {
  const api = await startApi({ refund: asking(), think: { nodes: [{ id: 'a', type: 'agent', instructions: 'Go.' }] } })
  const { run } = await api.run('refund')
  expect((await api.post(`/runs/${run}/stop`)).body).toMatchObject({ status: 'stopped', tasks: [] })

  const model = await api.space.model(() => NEVER)
  const command = api.space.spawn('run', 'think')
  await expect.poll(() => model.requests).toHaveLength(1)
  const [thinking] = await api.get('/runs')
  expect((await api.post(`/runs/${thinking.run}/stop`)).body.status).toBe('stopped')
  expect((await command.ended).code).toBe(1)
})

test('a run has the usual permissions, which a request cannot loosen', async () => {
  const api = await startApi({ save: { mode: 'ask', nodes: [{ id: 'a', type: 'save_file', path: 'out.txt' }] } })
  expect(await api.run('save', 'x')).toMatchObject({ status: 'waiting', tasks: [{ kind: 'approval' }] })
  expect((await api.post('/runs', { workflow: 'save', rules: { allow: ['write'] } })).status).toBe(400)
  expect(api.space.read('out.txt')).toBeUndefined()
})

test('another workspace can be named once it has been opened', async () => {
  const api = await startApi()
  api.space.write('other/.agents/workflows/greet.flow.yaml', JSON.stringify(GREET))
  const other = `${api.space.folder}/other`
  const start = () => api.post(`/runs?wait&workspace=${encodeURIComponent(other)}`, { workflow: 'greet' })
  expect((await start()).status).toBe(404)
  api.space.service.workspaces.open(other)
  expect((await start()).body).toMatchObject({ status: 'done', workspace: other })
})

test('closing ends the streams and leaves the runs', async () => {
  const api = await startApi({ refund: asking() })
  const { run } = await api.run('refund')
  const { opened, ended } = api.watch(`/runs/${run}/events`, () => undefined)
  await opened
  await api.close()
  await ended
  const { supervisor, runs } = api.space.service
  expect([supervisor.listenerCount('runs'), runs.row(run).status]).toEqual([0, 'waiting'])
})

test('a request that is repeated with its Idempotency-Key makes one run', async () => {
  const api = await startApi({ greet: GREET })
  const send = async (key) => (await api.post('/runs', { workflow: 'greet' }, { 'idempotency-key': key })).body.run
  const runs = [...(await Promise.all([send('a'), send('a')])), await send('a'), await send('b')]
  expect(runs.map((run) => runs.indexOf(run))).toEqual([0, 0, 0, 3])
  expect(await api.get('/runs')).toHaveLength(2)
})
