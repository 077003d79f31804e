import { expect, test } from 'vitest'
import { stopClock } from '../../testing/clock.ts'
import { inLine, withServer } from '../../testing/flows.ts'

const TRIES = { retry: { attempts: 3, delay: '0s' } }
const call = (workflow, rest = {}) => ({ id: 'call', type: 'workflow', workflow, ...rest })

/** The server turns a path away as often as `busy` says, resets `/reset` and never answers `/hang`. */
async function setUp(busy = {}) {
  const { space, requests, post } = await withServer(({ url }, response) => {
    if (url === '/reset') response.destroy()
    else if (url !== '/hang') response.writeHead(busy[url]-- > 0 ? 429 : 200).end(url)
  })
  space.workflow('f', inLine(call('child', TRIES)))
  return { space, post, sent: () => requests.map(({ url }) => url.slice(1)).join(' ') }
}

test('a retry goes on from the failure: past an answer, rounds, items and a nested call, and after a restart', async () => {
  const clock = stopClock()
  const { space, post, sent } = await setUp({ '/r1': 1, '/i2': 1 })
  space.workflow('f', inLine(call('child', { retry: { attempts: 3, delay: '1m' } })))
  const child = inLine(post('pay'), { id: 'ask', type: 'human_task' }, post('r', {}, 'r{{ round }}'), call('leaf'))
  space.workflow('child', { ...child, edges: [...child.edges, { from: 'r', to: 'r', loop: 2 }] })
  space.workflow('leaf', inLine(post('one'), post('i', { for_each: '[1, 2, 3]', concurrency: 1 }, 'i{{ item }}')))

  const { run, tasks } = await space.run('f')
  await space.service.tasks.answer(tasks[0].id, { action: 'approve', data: {} }, false)
  for (const count of [1, 2]) {
    space.service.runs.goOn(run)
    const failures = () => space.service.runs.receipt(run).events.filter(({ type }) => type === 'try.failed')
    await expect.poll(failures).toHaveLength(count)
    space.quit()
    clock.pass(61_000)
  }
  const receipt = await space.rest(run)
  expect([receipt.status, sent()]).toEqual(['done', 'pay r0 r1 r1 r2 one i1 i2 i2 i3'])
  expect(receipt.steps[0]).toMatchObject({ attempts: 3, calls: [{ status: 'done' }] })
  expect((await space.service.debugging.saveTest(run)).problems).toEqual([])
})

test('the failed step has its own tries again each time, and a rerun goes on from it too', async () => {
  const { space, post, sent } = await setUp({ '/b': 6 })
  space.workflow('child', inLine(post('a'), post('b', { retry: { attempts: 2, delay: '0s' } })))
  const { run, status } = await space.run('f')
  expect([status, sent()]).toEqual(['failed', 'a b b b b b b'])
  const again = await space.rest((await space.service.debugging.prepare({ run, origin: 'command' })).start())
  expect([again.status, sent()]).toEqual(['done', 'a b b b b b b b'])
})

test('what may have arrived is not sent again, however deep it lies, unless it is repeatable', async () => {
  const { space, post, sent } = await setUp()
  space.workflow('child', inLine(post('a'), call('leaf')))
  space.workflow('leaf', inLine(post('reset', { for_each: '[1]' })))
  const { error, steps } = await space.run('f')
  expect([sent(), steps[0].attempts, error]).toEqual(['a reset', 1, expect.stringContaining('may have taken effect')])
  space.workflow('leaf', inLine(post('reset', { repeatable: true })))
  await space.run('f')
  expect(sent()).toBe('a reset a reset reset reset')
})

test('a request that the call’s time-out cut off is put to a person', async () => {
  const clock = stopClock()
  const { space, post, sent } = await setUp()
  space.workflow('f', inLine(call('child', { ...TRIES, timeout: '10s' })))
  space.workflow('child', inLine(post('a'), post('hang'), post('z')))
  const run = await space.start('f')
  await expect.poll(sent).toBe('a hang')
  clock.pass(11_000)
  const { tasks } = await space.rest(run)
  expect([tasks[0].kind, (await space.answer(tasks[0], 'skip')).status, sent()]).toEqual([
    'interrupted',
    'done',
    'a hang z',
  ])
})

test('where a link’s question failed, only that is asked again', async () => {
  const { space, post, sent } = await setUp()
  const model = await space.model(() => (model.requests.length === 1 ? 'Hard to say' : 'yes'))
  space.workflow('child', { ...inLine(post('a'), post('b')), edges: [{ from: 'a', to: 'b', if: 'It went well' }] })
  expect([(await space.run('f')).status, sent()]).toEqual(['done', 'a b'])
})

test.each([
  ['a stop', { id: 'b', type: 'stop', status: 'failed' }, {}],
  ['a fault in an expression', { id: 'b', type: 'set', value: '{{ incoming.data.nope }}' }, {}],
  ['a fault in its result', { id: 'b', type: 'accumulate' }, { result: '{{ 1 / 0 }}' }],
])('there is nothing to try again after %s', async (_, step, top) => {
  const { space, post, sent } = await setUp()
  space.workflow('child', { ...top, ...inLine(post('a'), step) })
  const { status, steps } = await space.run('f')
  expect([status, steps[0].attempts, sent()]).toEqual(['failed', 1, 'a'])
})
