import { expect, test } from 'vitest'
import { likenessOf } from '#shared/debug/pins.ts'
import { withServer } from '../../testing/flows.ts'

const parent = 'each'
const each = (rest = {}) => ({ id: 'each', type: 'group', for_each: '["a", "b", "c"]', concurrency: 1, ...rest })
const after = { id: 'after', type: 'set', value: '{{ size(incoming.data) }}' }

/** Each item is looked up and then sent. A path in `broken` fails. */
async function setUp() {
  const broken = new Set<string>()
  const { space, requests, post } = await withServer(({ url }, response) =>
    response.writeHead(broken.has(url) ? 404 : 200).end(url),
  )
  const look = (path = 'look/{{ item }}') => post('look', { parent, method: 'GET' }, path)
  const send = post('send', { parent }, 'send/{{ item }}')
  const write = (group = each(), members = [look(), send]) =>
    space.workflow('f', {
      mode: 'bypass',
      nodes: [group, ...members, after],
      edges: [
        ...members.slice(1).map(({ id }, at) => ({ from: members[at].id, to: id })),
        { from: 'each', to: 'after' },
      ],
    })
  const { debugging } = space.service
  /** The requests since the last look. */
  const made = () =>
    requests
      .splice(0)
      .map(({ url }) => url)
      .join(' ')
  async function rerun({ run }, request = {}) {
    made()
    const { forecast, start } = await debugging.prepare({ run, origin: 'command', ...request })
    return { forecast, ...(await space.rest(start())) }
  }
  const tryOut = async (until?: string, oneItem?: boolean) =>
    space.rest(await debugging.tryOut({ workspace: space.folder, name: 'f', input: '', inputs: {} }, until, oneItem))
  write()
  return { space, debugging, broken, post, look, send, write, made, rerun, tryOut }
}

test('going on takes the failed item up at its failed member', async () => {
  const { space, broken, made, rerun } = await setUp()
  broken.add('/send/b')
  const failed = await space.run('f')
  broken.clear()
  const { output, forecast } = await rerun(failed)
  expect([output, made()]).toEqual(['3', '/send/b /look/c /send/c'])
  expect(forecast).toMatchObject({ reused: [{ title: 'each', inside: 3 }], toRun: ['each', 'after'], repeats: [] })
})

test('an edit for the sake of one item does not send the others again', async () => {
  const { space, broken, look, send, write, made, rerun } = await setUp()
  broken.add('/look/b')
  const failed = await space.run('f')
  write(each(), [look('look/{{ item == "b" ? "B" : item }}'), send])
  expect([(await rerun(failed)).output, made()]).toEqual(['3', '/look/B /send/b /look/c /send/c'])
})

test('a request is made again if one before it in its item was, though it looks the same', async () => {
  const { space, post, write, made, rerun } = await setUp()
  const members = (path) => [post('put', { parent }, path), post('use', { parent, json: 1 }, 'use')]
  write(each({ for_each: '["a"]' }), members('old'))
  const done = await space.run('f')
  write(each({ for_each: '["a"]' }), members('new'))
  const { forecast } = await rerun(done)
  expect([made(), forecast.repeats.length]).toEqual(['/new /use', 1])
})

test('keep_going can be switched on after a failure, and what it got past is tried again later', async () => {
  const { space, broken, write, made, rerun } = await setUp()
  broken.add('/look/b')
  const failed = await space.run('f')
  write(each({ keep_going: true }))
  const passed = await rerun(failed)
  expect([passed.status, passed.forecast.repeats, made()]).toEqual(['done', [], '/look/b /look/c /send/c'])
  broken.clear()
  await rerun(passed)
  expect(made()).toBe('/look/b /send/b')
})

test('going on from a member runs it and those after it, in every item or from one on', async () => {
  const { space, made, rerun } = await setUp()
  const done = await space.run('f')
  const { forecast } = await rerun(done, { from: 'send' })
  expect([made(), forecast.repeats.map(({ step }) => step)]).toEqual(['/send/a /send/b /send/c', ['each']])
  await rerun(done, { from: 'send', item: 2 })
  expect(made()).toBe('/send/c')
  await rerun(done, { from: 'each', item: 2 })
  expect(made()).toBe('/look/c /send/c')
  await expect(rerun(done, { from: 'send', item: 3 })).rejects.toThrow('there is no item 4')
})

test('after a try with one item, or as far as one member, going on does all the rest', async () => {
  const { made, rerun, tryOut } = await setUp()
  expect([(await rerun(await tryOut('each', true))).output, made()]).toEqual(['3', '/look/b /send/b /look/c /send/c'])
  expect([(await rerun(await tryOut('look'))).output, made()]).toEqual(['3', '/send/a /send/b /send/c'])
})

test('a try with one item can go on from a whole run', async () => {
  const { space, made, rerun } = await setUp()
  const tried = await rerun(await space.run('f'), { from: 'send', reach: 'step', oneItem: true })
  expect([tried.data.length, made()]).toEqual([1, '/send/a'])
})

test('a step that has been put in a group since is known to have had its effect', async () => {
  const { space, post, write, rerun } = await setUp()
  space.workflow('f', { mode: 'bypass', nodes: [post('send')] })
  const done = await space.run('f')
  write(each(), [post('send', { parent })])
  expect((await rerun(done)).forecast.repeats).toMatchObject([{ step: 'each' }])
})

test('a rejected item stays left out, and nobody is asked about it again', async () => {
  const { space, debugging, broken, send, write, made, rerun } = await setUp()
  write(each({ for_each: '["a", "b"]' }), [{ id: 'ask', type: 'human_task', parent }, send])
  broken.add('/send/b')
  const [a, b] = (await space.run('f')).tasks.toSorted((x, y) => x.items[0] - y.items[0])
  await space.answer(a, 'reject')
  const failed = await space.answer(b, 'approve')
  broken.clear()
  const mended = await rerun(failed)
  expect([mended.output, made()]).toEqual(['1', '/send/b'])
  expect((await debugging.saveTest(mended.run)).problems).toEqual([])
})

test('a Reject that ended the run from a group with no list is asked about again', async () => {
  const { space, post, write, made, rerun } = await setUp()
  write({ id: 'each', type: 'group' }, [{ id: 'ask', type: 'human_task', parent }, post('send', { parent })])
  const rejected = await space.answer((await space.run('f')).tasks[0], 'reject')
  const approved = await space.answer((await rerun(rejected)).tasks[0], 'approve')
  expect([rejected.status, approved.status, made()]).toEqual(['rejected', 'done', '/send'])
})

test('a member’s pin gives each item its own output, and an item that it lacks is not run', async () => {
  const { space, debugging, write, made, tryOut } = await setUp()
  const { run } = await space.run('f')
  const { workflows } = space.service.runs.read(run).run.start
  debugging.pin(run, 'each[0]/send', likenessOf('send', workflows.f))
  write(each({ for_each: '["c", "a", "d"]', keep_going: true }))
  made()
  const { steps } = await tryOut()
  expect(made()).toBe('/look/c /look/a /look/d')
  expect(steps[0].data).toMatchObject([
    { body: '/send/c' },
    { body: '/send/a' },
    { error: expect.stringContaining('Its pin has no output for this item') },
  ])
})

test('a saved test replays each item, and names the one whose request has changed', async () => {
  const { space, debugging, broken, look, send, write, made } = await setUp()
  const problems = async () => (await debugging.runTests(space.folder, 'f'))[0].problems
  expect((await debugging.saveTest((await space.run('f')).run, 'whole')).problems).toEqual([])
  made()
  write(each(), [{ ...look('look/{{ item == "b" ? "B" : item }}'), id: 'renamed' }, send])
  expect(await problems()).toMatchObject([{ step: 'each[1]/renamed', message: 'The request has changed.' }])
  expect(made()).toBe('')

  write(each({ concurrency: 4, for_each: '["a", "b", "c", "d", "e", "f", "g"]' }))
  broken.add('/look/b')
  expect((await debugging.saveTest((await space.run('f')).run, 'failing')).problems).toEqual([])
})

test('a group that is pinned whole stands in for its members, in a test too', async () => {
  const { space, debugging, write, made, tryOut } = await setUp()
  write({ id: 'each', type: 'group', result: [1] }, [{ id: 'x', type: 'timer', wait: '1ms', parent }])
  const { run } = await space.end(await space.start('f'))
  debugging.pin(run, 'each', likenessOf('each', space.service.runs.read(run).run.start.workflows.f))
  const pinned = await tryOut()
  expect([pinned.output, pinned.steps[0].steps, made()]).toEqual(['1', undefined, ''])
  expect((await debugging.saveTest(pinned.run)).problems).toEqual([])
})

test('a run up to a step is not stopped by the settings of steps that it leaves out, and any other run is', async () => {
  const { write, look, tryOut, made } = await setUp()
  write(each(), [look(), { id: 'unset', type: 'set', parent }])
  expect((await tryOut('look', true)).status).toBe('done')
  expect(made()).toBe('/look/a')
  for (const until of [undefined, 'unset', 'each', 'after'])
    await expect(tryOut(until)).rejects.toThrow('Fill in "value"')
})
