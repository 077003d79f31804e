import { expect, test } from 'vitest'
import { ECHO, Shift } from './testing/shift.ts'

async function scheduled(front, since, workflow: object = ECHO) {
  const shift = new Shift({ f: workflow })
  shift.setClock(since)
  await shift.hire(front, 'the news')
  return shift
}

const starts = (shift) => shift.runs.map(({ started, late }) => `${started.slice(5, 16)}${late ? ' late' : ''}`)
const WEEKDAYS = 'schedule: every weekday at 8:30\ntimezone: UTC'

test('a digest runs at its time with its input, and knows when it last succeeded', async () => {
  const digest = { nodes: [{ id: 'say', type: 'set', value: '{{ input }} since {{ run.last_success }}' }] }
  const shift = await scheduled(WEEKDAYS, '2027-01-04T09:00Z', digest)
  expect(shift.listed()).toMatchObject({ enabled: true, next: '2027-01-05T08:30:00.000Z', last: null })
  for (const time of ['05T08:29:59', '05T08:30:00', '05T08:30:01', '06T08:30:20'])
    await shift.roundAt(`2027-01-${time}Z`)

  expect(starts(shift)).toEqual(['01-05T08:30', '01-06T08:30'])
  expect(shift.runs[1]).toMatchObject({
    origin: 'worker',
    worker: 'job',
    output: 'the news since 2027-01-05T08:30:00.000Z',
  })
  expect(shift.listed()).toMatchObject({ last: '2027-01-06T08:30:20.000Z', missed: [] })
})

test('after days of sleep or downtime there is one run, marked late, and the rest are shown as missed', async () => {
  const shift = await scheduled(WEEKDAYS, '2027-01-04T09:00Z')
  await shift.roundAt('2027-01-08T12:00Z')
  await shift.roundAt('2027-01-08T12:01Z')
  shift.quit()
  await shift.roundAt('2027-01-11T10:00Z')

  expect(starts(shift)).toEqual(['01-08T12:00 late', '01-11T10:00 late'])
  expect(shift.listed()).toMatchObject({
    runs: [{ late: true }, { late: true }],
    missed: [{ time: '2027-01-05T08:30:00.000Z', count: 3, reason: expect.stringContaining('asleep') }],
  })
})

test('with catch_up: none, a missed time waits for the next', async () => {
  const shift = await scheduled(`${WEEKDAYS}\ncatch_up: none`, '2027-01-04T09:00Z')
  await shift.roundAt('2027-01-06T12:00Z')
  await shift.roundAt('2027-01-07T08:30Z')
  expect([starts(shift), shift.listed().missed]).toMatchObject([['01-07T08:30'], [{ count: 2 }]])
})

test.each([
  ['forward', '2027-03-27T00:00Z', ['03-27T01:30', '03-28T01:00', '03-29T00:30']],
  ['back', '2027-10-30T00:00Z', ['10-30T00:30', '10-31T00:30', '11-01T01:30']],
])('it runs once a day as the clocks go %s', async (_, from, expected) => {
  const shift = await scheduled('schedule: every day at 2:30\ntimezone: Europe/Berlin', from)
  for (let halves = 1; halves < 3 * 48; halves++)
    await shift.roundAt(new Date(Date.parse(from) + halves * 1_800_000).toJSON())
  expect([starts(shift), shift.listed().missed]).toEqual([expected, []])
})

test('a clock that is set back repeats no run, and a date that was far wrong halts nothing', async () => {
  const shift = await scheduled(WEEKDAYS, '2027-01-04T08:00Z')
  for (const time of ['2027-01-04T08:30Z', '2027-01-04T08:20Z', '2027-01-04T08:30Z']) await shift.roundAt(time)
  expect(shift.runs).toHaveLength(1)
  for (const time of ['2026-01-05T08:00Z', '2026-01-05T08:30Z']) await shift.roundAt(time)
  expect(shift.runs).toHaveLength(2)
})

test('a time is missed while its own run is running, and a catch-up waits its turn', async () => {
  const shift = await scheduled('schedule: hourly\ntimezone: UTC', '2027-01-04T08:10Z', {
    nodes: [{ id: 'think', type: 'agent', instructions: 'Answer.', tools: [] }],
  })
  const { promise, resolve } = Promise.withResolvers<string>()
  await shift.model(() => promise)
  for (const time of ['09:00', '10:00', '11:20']) {
    shift.setClock(`2027-01-04T${time}Z`)
    await shift.round()
  }
  expect(starts(shift)).toEqual(['01-04T09:00'])
  expect(shift.listed().missed).toEqual([
    { time: '2027-01-04T10:00:00.000Z', count: 1, reason: 'Its previous run was still running.' },
  ])
  resolve('Done.')
  await shift.finish()
  await shift.roundAt('2027-01-04T11:21Z')
  expect(starts(shift)).toEqual(['01-04T09:00', '01-04T11:21 late'])
})

test('a run that waits for a person holds up no later one', async () => {
  const shift = await scheduled(WEEKDAYS, '2027-01-04T08:00Z', { ...ECHO, requires_approval: true })
  for (const day of ['04', '05']) await shift.roundAt(`2027-01-${day}T08:30Z`)
  expect(shift.runs.map(({ status }) => status)).toEqual(['waiting', 'waiting'])
})

test('two processes that see the same time start one run', async () => {
  const shift = await scheduled(WEEKDAYS, '2027-01-04T08:00Z')
  const serve = shift.another()
  shift.setClock('2027-01-04T08:30Z')
  await Promise.all([shift.round(), shift.round(serve)])
  await shift.finish()
  await Promise.all([shift.round(), shift.round(serve)])
  expect([starts(shift), shift.listed().missed]).toEqual([['01-04T08:30'], []])
})

test('times while it was off, or before its schedule was changed, start nothing', async () => {
  const shift = await scheduled(WEEKDAYS, '2027-01-04T08:00Z')
  const { workers } = shift.service
  workers.switchOff(shift.folder, 'job')
  await shift.roundAt('2027-01-05T09:00Z')
  await workers.switchOn(shift.folder, 'job')
  await shift.roundAt('2027-01-05T15:00Z')
  const text = shift.read('.agents/workers/job/WORKER.md')
  await workers.save(shift.folder, 'job', text.replace('8:30', '14:00'), text)
  await shift.roundAt('2027-01-05T15:01Z')
  expect([shift.runs, shift.listed()]).toMatchObject([
    [],
    { enabled: true, next: '2027-01-06T14:00:00.000Z', missed: [] },
  ])
})

test('a workflow that cannot run is told of once and shown as missed, and stops no other worker', async () => {
  const shift = await scheduled(WEEKDAYS, '2027-01-04T08:00Z', {
    nodes: [{ id: 'a', type: 'set', value: '{{ nope }}' }],
  })
  shift.workflow('sound', ECHO)
  shift.write('.agents/workers/other/WORKER.md', `---\nworkflow: sound\n${WEEKDAYS}\n---\n`)
  shift.write('.agents/workers/broken/WORKER.md', '---\nworkflow: [\n---\n')
  await shift.service.workers.switchOn(shift.folder, 'other')
  for (const day of ['04', '05']) await shift.roundAt(`2027-01-${day}T08:30Z`)

  expect(shift.runs.map(({ worker }) => worker)).toEqual(['other', 'other'])
  expect(shift.notices).toMatchObject([{ title: 'The worker job could not start its run' }])
  expect(shift.listed().missed).toMatchObject(Array(2).fill({ reason: expect.stringContaining('/f cannot run') }))
  expect(shift.listed('broken').problems).toEqual([expect.stringMatching(/^Line \d: /)])
  await expect(shift.service.workers.switchOn(shift.folder, 'broken')).rejects.toThrow('cannot be switched on. Line')
})

test('a save that leaves its times alone neither loses a run that is due nor repeats one', async () => {
  const shift = await scheduled(WEEKDAYS, '2027-01-04T08:00Z')
  async function saveAt(time) {
    shift.setClock(time)
    const text = shift.read('.agents/workers/job/WORKER.md')
    await shift.service.workers.save(shift.folder, 'job', `${text}!`, text)
  }
  await saveAt('2027-01-04T08:30:00.200Z')
  await shift.roundAt('2027-01-04T08:30:00.500Z')
  await saveAt('2027-01-04T08:20Z')
  expect([starts(shift), shift.listed().next]).toEqual([['01-04T08:30'], '2027-01-05T08:30:00.000Z'])
  await shift.roundAt('2027-01-04T08:30:01Z')
  expect(starts(shift)).toEqual(['01-04T08:30'])
})
