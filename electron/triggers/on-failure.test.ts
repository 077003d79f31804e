import { once } from 'node:events'
import { expect, test } from 'vitest'
import { ECHO, TriggerWorkspace } from '../service/triggers/testing/trigger-workspace.ts'

const HOUR = 3_600_000
const LOAD = { id: 'load', type: 'read_file', path: 'gone.md' }
const FAILS = { nodes: [LOAD] }
const TELL = { id: 'say', type: 'set', value: '{{ trigger }}' }

async function alerted(front = 'on_failure: "*"', f: object = { nodes: [TELL] }): Promise<TriggerWorkspace> {
  const space = new TriggerWorkspace({ f, nightly: FAILS, weekly: FAILS, fine: ECHO })
  await space.enable(front)
  return space
}

/** What the alert's runs have been told so far. */
async function told(space: TriggerWorkspace): Promise<unknown[]> {
  await space.tick()
  await space.finish()
  return space.runs.filter(({ worker }) => worker === 'job').map(({ data }) => data)
}

test('a failure starts one run, across two processes and a restart, and an earlier one none', async () => {
  const space = new TriggerWorkspace({ f: { nodes: [TELL] }, nightly: FAILS, weekly: FAILS })
  await space.run('weekly')
  await space.enable('on_failure: "*"')
  const { run, error } = await space.run('nightly', { input: 'order 7' })
  space.quit()
  await Promise.all([space.tick(), space.tick(space.another())])
  space.quit()
  expect(await told(space)).toEqual([
    {
      run,
      workflow: 'nightly',
      step: 'load',
      error,
      input: 'order 7',
      subject: 'order 7',
      worker: null,
      count: 1,
      runs: [run],
    },
  ])
  expect(space.runs.at(-1)).toMatchObject({ subject: '/nightly failed', input: `/nightly failed\norder 7\n${error}` })
})

test('a burst is told once, another cause at once, and the rest together an hour later', async () => {
  const space = await alerted()
  await space.run('nightly')
  await told(space)
  const later = [(await space.run('nightly')).run, (await space.run('nightly')).run]
  await space.run('weekly')
  expect(await told(space)).toMatchObject([{ workflow: 'nightly' }, { workflow: 'weekly' }])
  space.quit()
  space.clock.pass(HOUR)
  expect((await told(space)).slice(2)).toMatchObject([{ workflow: 'nightly', count: 2, runs: later, run: later[1] }])
  space.clock.pass(HOUR)
  expect(await told(space)).toHaveLength(3)
})

test('a failure that was seen to holds no later one back', async () => {
  const space = await alerted()
  await space.run('nightly', { origin: 'canvas' })
  await told(space)
  await space.run('nightly', { origin: 'canvas' })
  expect(await told(space)).toHaveLength(2)
})

test('trials, partial runs, successes and unlisted workflows start nothing', async () => {
  const space = await alerted('on_failure: [nightly, fine]')
  expect(await space.run('nightly', { trial: true })).toMatchObject({ status: 'failed' })
  const tried = await space.service.debugging.tryOut(
    { workspace: space.folder, name: 'nightly', input: '', inputs: {} },
    'load',
  )
  expect(await space.rest(tried)).toMatchObject({ until: 'load', status: 'failed' })
  await space.run('fine')
  await space.run('weekly')
  expect(await told(space)).toEqual([])
})

test('it never hears of its own runs, and a ring of two alerts ends', async () => {
  const space = await alerted('on_failure: "*"', FAILS)
  space.workflow('g', FAILS)
  await space.run('f')
  expect(await told(space)).toEqual([])
  space.write('.agents/workers/other/WORKER.md', '---\nworkflow: g\non_failure: [f]\n---\n')
  await space.service.triggers.switchOn(space.folder, 'other')
  await space.run('nightly')
  for (let hours = 0; hours < 5; hours += 1) {
    await told(space)
    space.clock.pass(HOUR)
  }
  expect(space.runs.map(({ workflow }) => workflow)).toEqual(['f', 'nightly', 'f', 'g'])
})

test('it hears of a worker that Stepwell switches off, and not of one that a person does', async () => {
  const space = await alerted('on_failure: fine')
  for (const name of ['a', 'b']) {
    space.write(`.agents/workers/${name}/WORKER.md`, '---\nworkflow: fine\nschedule: yearly\n---\n')
    await space.service.triggers.switchOn(space.folder, name)
  }
  space.service.triggers.switchOff(space.folder, 'a')
  space.workflow('fine', FAILS)
  await space.tick()
  expect(await told(space)).toMatchObject([
    { run: null, worker: 'b', workflow: 'fine', error: expect.stringContaining('changed outside the app') },
  ])
})

test('its list follows a rename, which loses no failure', async () => {
  const space = await alerted('on_failure: [nightly]')
  await space.run('nightly')
  await space.service.workflows.rename(space.folder, 'nightly', 'daily')
  expect(space.listed()).toMatchObject({ enabled: true, when: 'When /daily fails' })
  expect(await told(space)).toMatchObject([{ workflow: 'daily' }])
})

test('a misspelt workflow is refused, and not watched in vain', async () => {
  await expect(alerted('on_failure: [nihgtly]')).rejects.toThrow('Did you mean "nightly"?')
})

test('a failure waits while the alert cannot start', async () => {
  const space = await alerted()
  await space.run('nightly')
  space.settings({ mode: 'nonsense' })
  await space.tick()
  expect(space.notices).toMatchObject([{ title: 'The worker job could not start its run' }])
  space.settings({ mode: 'auto' })
  space.clock.pass(10_000)
  expect(await told(space)).toHaveLength(1)
})

test('it hears once of a worker that cannot start its run, however many processes try it', async () => {
  const space = await alerted('on_failure: fine')
  space.write('.agents/workers/other/WORKER.md', '---\nworkflow: fine\nschedule: hourly\n---\n')
  await space.service.triggers.switchOn(space.folder, 'other')
  const other = { workspace: space.folder, name: 'other' }
  const tell = (reason: string, { triggers } = space.service) => triggers.scheduler.tellUnstarted(other, reason)
  tell('The key is not set.')
  tell('The key is not set.', space.another())
  expect(await told(space)).toMatchObject([
    { run: null, worker: 'other', workflow: 'fine', error: 'The key is not set.', count: 1 },
  ])
  expect(space.runs.at(-1)?.subject).toBe('The worker other could not start its run')
  tell('One mail is unreadable.')
  tell('Another is too.')
  expect(await told(space)).toHaveLength(1)
  space.clock.pass(HOUR)
  expect((await told(space)).slice(1)).toMatchObject([{ error: 'Another is too.', count: 2 }])
})

test('items that fail in a worker’s run are told of, and those of a run by hand are not', async () => {
  const space = await alerted()
  const load = { ...LOAD, path: '{{ item }}', for_each: '["there.md", "gone.md"]', keep_going: true }
  space.write('there.md', 'Here')
  space.workflow('some', { nodes: [load] })
  const { supervisor } = space.service
  supervisor.start()
  const noticed = once(supervisor, 'run-failed')
  await space.run('some')
  const { run, status } = await space.run('some', { origin: 'worker' })
  expect(status).toBe('done')
  expect(await noticed).toMatchObject([{ run, failed_items: 1 }])
  expect(await told(space)).toMatchObject([{ run, step: 'load', count: 1 }])
  expect(space.runs.at(-1)?.input).toMatch(/^1 item of \/some failed\ngone.md: /)
})
