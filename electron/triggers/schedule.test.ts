import { expect, test } from 'vitest'
import { ECHO, TriggerWorkspace } from '../service/triggers/testing/trigger-workspace.ts'

async function scheduled(front, since, workflow: object = ECHO) {
  const space = new TriggerWorkspace({ f: workflow })
  space.setClock(since)
  await space.enable(front, 'the news')
  return space
}

const starts = (space) => space.runs.map(({ started, late }) => `${started.slice(5, 16)}${late ? ' late' : ''}`)
const WEEKDAYS = 'schedule: every weekday at 8:30\ntimezone: UTC'

test('a digest runs at its time with its input, and knows when it last succeeded', async () => {
  const digest = { nodes: [{ id: 'say', type: 'set', value: '{{ input }} since {{ run.last_success }}' }] }
  const space = await scheduled(WEEKDAYS, '2027-01-04T09:00Z', digest)
  expect(space.listed()).toMatchObject({ enabled: true, next: '2027-01-05T08:30:00.000Z', last: null })
  for (const time of ['05T08:29:59', '05T08:30:00', '05T08:30:01', '06T08:30:20'])
    await space.tickAt(`2027-01-${time}Z`)

  expect(starts(space)).toEqual(['01-05T08:30', '01-06T08:30'])
  expect(space.runs[1]).toMatchObject({
    origin: 'worker',
    worker: 'job',
    output: 'the news since 2027-01-05T08:30:00.000Z',
  })
  expect(space.listed()).toMatchObject({ last: '2027-01-06T08:30:20.000Z', missed: [] })
})

test('a run that is asked for now is the worker’s own, and leaves its times alone', async () => {
  const space = await scheduled(WEEKDAYS, '2027-01-04T09:00Z')
  const runNow = () => space.service.triggers.runNow(space.folder, 'job')
  const asked = await Promise.allSettled([runNow(), runNow()])
  const [run, ...others] = asked.flatMap((one) => (one.status === 'fulfilled' ? one.value : []))
  expect(others, 'a double click').toEqual([])
  expect(await space.rest(run)).toMatchObject({ origin: 'worker', worker: 'job', output: 'the news' })
  await space.tickAt('2027-01-05T08:30Z')
  expect(starts(space)).toEqual(['01-04T09:00', '01-05T08:30'])
  await space.service.triggers.switchOff(space.folder, 'job')
  await expect(runNow()).rejects.toThrow('is switched off')
})

test('after days of sleep or downtime there is one run, marked late, and the rest are shown as missed', async () => {
  const space = await scheduled(WEEKDAYS, '2027-01-04T09:00Z')
  await space.tickAt('2027-01-08T12:00Z')
  await space.tickAt('2027-01-08T12:01Z')
  space.quit()
  await space.tickAt('2027-01-11T10:00Z')

  expect(starts(space)).toEqual(['01-08T12:00 late', '01-11T10:00 late'])
  expect(space.listed()).toMatchObject({
    runs: [{ late: true }, { late: true }],
    missed: [{ time: '2027-01-05T08:30:00.000Z', count: 3, reason: expect.stringContaining('asleep') }],
  })
})

test('with catch_up: none, a missed time waits for the next', async () => {
  const space = await scheduled(`${WEEKDAYS}\ncatch_up: none`, '2027-01-04T09:00Z')
  await space.tickAt('2027-01-06T12:00Z')
  await space.tickAt('2027-01-07T08:30Z')
  expect([starts(space), space.listed().missed]).toMatchObject([['01-07T08:30'], [{ count: 2 }]])
})

test.each([
  ['forward', '2027-03-27T00:00Z', ['03-27T01:30', '03-28T01:00', '03-29T00:30']],
  ['back', '2027-10-30T00:00Z', ['10-30T00:30', '10-31T00:30', '11-01T01:30']],
])('it runs once a day as the clocks go %s', async (_, from, expected) => {
  const space = await scheduled('schedule: every day at 2:30\ntimezone: Europe/Berlin', from)
  for (let halves = 1; halves < 3 * 48; halves++)
    await space.tickAt(new Date(Date.parse(from) + halves * 1_800_000).toJSON())
  expect([starts(space), space.listed().missed]).toEqual([expected, []])
})

test('a clock that is set back repeats no run, and a date that was far wrong halts nothing', async () => {
  const space = await scheduled(WEEKDAYS, '2027-01-04T08:00Z')
  for (const time of ['2027-01-04T08:30Z', '2027-01-04T08:20Z', '2027-01-04T08:30Z']) await space.tickAt(time)
  expect(space.runs).toHaveLength(1)
  for (const time of ['2026-01-05T08:00Z', '2026-01-05T08:30Z']) await space.tickAt(time)
  expect(space.runs).toHaveLength(2)
})

test('a time is missed while its own run is running, and a catch-up waits its turn', async () => {
  const space = await scheduled('schedule: hourly\ntimezone: UTC', '2027-01-04T08:10Z', {
    nodes: [{ id: 'think', type: 'agent', instructions: 'Answer.', tools: [] }],
  })
  const { promise, resolve } = Promise.withResolvers<string>()
  await space.model(() => promise)
  for (const time of ['09:00', '10:00', '11:20']) {
    space.setClock(`2027-01-04T${time}Z`)
    await space.tick()
  }
  expect(starts(space)).toEqual(['01-04T09:00'])
  expect(space.listed().missed).toEqual([
    { time: '2027-01-04T10:00:00.000Z', count: 1, reason: 'Its previous run was still running.' },
  ])
  resolve('Done.')
  await space.finish()
  await space.tickAt('2027-01-04T11:21Z')
  expect(starts(space)).toEqual(['01-04T09:00', '01-04T11:21 late'])
})

test('a run that waits for a person holds up no later one', async () => {
  const space = await scheduled(WEEKDAYS, '2027-01-04T08:00Z', { ...ECHO, requires_approval: true })
  for (const day of ['04', '05']) await space.tickAt(`2027-01-${day}T08:30Z`)
  expect(space.runs.map(({ status }) => status)).toEqual(['waiting', 'waiting'])
})

test('two processes that see the same time start one run', async () => {
  const space = await scheduled(WEEKDAYS, '2027-01-04T08:00Z')
  const serve = space.another()
  space.setClock('2027-01-04T08:30Z')
  await Promise.all([space.tick(), space.tick(serve)])
  await space.finish()
  await Promise.all([space.tick(), space.tick(serve)])
  expect([starts(space), space.listed().missed]).toEqual([['01-04T08:30'], []])
})

test('times while it was off, or before its schedule was changed, start nothing', async () => {
  const space = await scheduled(WEEKDAYS, '2027-01-04T08:00Z')
  const { triggers } = space.service
  triggers.switchOff(space.folder, 'job')
  await space.tickAt('2027-01-05T09:00Z')
  await triggers.switchOn(space.folder, 'job')
  await space.tickAt('2027-01-05T15:00Z')
  const text = space.read('.agents/workers/job/WORKER.md')
  await triggers.save(space.folder, 'job', text.replace('8:30', '14:00'), text)
  await space.tickAt('2027-01-05T15:01Z')
  expect([space.runs, space.listed()]).toMatchObject([
    [],
    { enabled: true, next: '2027-01-06T14:00:00.000Z', missed: [] },
  ])
})

test('a workflow that cannot run is told of once and shown as missed, and stops no other worker', async () => {
  const space = await scheduled(WEEKDAYS, '2027-01-04T08:00Z', {
    nodes: [{ id: 'a', type: 'set', value: '{{ nope }}' }],
  })
  space.workflow('sound', ECHO)
  space.write('.agents/workers/other/WORKER.md', `---\nworkflow: sound\n${WEEKDAYS}\n---\n`)
  space.write('.agents/workers/broken/WORKER.md', '---\nworkflow: [\n---\n')
  await space.service.triggers.switchOn(space.folder, 'other')
  for (const day of ['04', '05']) await space.tickAt(`2027-01-${day}T08:30Z`)

  expect(space.runs.map(({ worker }) => worker)).toEqual(['other', 'other'])
  expect(space.notices).toMatchObject([{ title: 'The worker job could not start its run' }])
  expect(space.listed().missed).toMatchObject(Array(2).fill({ reason: expect.stringContaining('/f cannot run') }))
  expect(space.listed('broken').problems).toEqual([expect.stringMatching(/^Line \d: /)])
  await expect(space.service.triggers.switchOn(space.folder, 'broken')).rejects.toThrow('cannot be switched on. Line')
})

test('a save that leaves its times alone neither loses a run that is due nor repeats one', async () => {
  const space = await scheduled(WEEKDAYS, '2027-01-04T08:00Z')
  async function saveAt(time) {
    space.setClock(time)
    const text = space.read('.agents/workers/job/WORKER.md')
    await space.service.triggers.save(space.folder, 'job', `${text}!`, text)
  }
  await saveAt('2027-01-04T08:30:00.200Z')
  await space.tickAt('2027-01-04T08:30:00.500Z')
  await saveAt('2027-01-04T08:20Z')
  expect([starts(space), space.listed().next]).toEqual([['01-04T08:30'], '2027-01-05T08:30:00.000Z'])
  await space.tickAt('2027-01-04T08:30:01Z')
  expect(starts(space)).toEqual(['01-04T08:30'])
})
