import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { Shift } from './testing/shift.ts'

const SINCE = {
  nodes: [
    { id: 'since', type: 'set', value: 'since {{ run.last_success == null ? "ever" : run.last_success }}' },
    { id: 'read', type: 'read_file', path: 'needed.txt' },
    { id: 'say', type: 'set', value: '{{ steps.since.text }}' },
  ],
  edges: [
    { from: 'since', to: 'read' },
    { from: 'read', to: 'say' },
  ],
}

async function call(shift, name) {
  shift.clock.pass(60_000)
  return shift.rest(await shift.service.workers.receiveWebhook(shift.folder, name, ''))
}

test('run.last_success is each worker’s own, and outlasts its run and a rename of the workflow', async () => {
  const shift = new Shift({ f: SINCE })
  shift.write('needed.txt', '')
  for (const name of 'ab') await shift.hire('webhook: true', '', name)
  const first = await call(shift, 'a')
  expect((await call(shift, 'b')).output).toBe('since ever')
  await shift.run('f')
  const { folder, service } = shift
  fs.rmSync(path.join(folder, 'needed.txt'))
  expect((await call(shift, 'a')).status).toBe('failed')
  shift.write('needed.txt', '')

  shift.clock.pass(2 * 86_400_000)
  shift.settings({ history: { keep_days: 1 } })
  await service.history.prune()
  expect(shift.runs.map(({ run }) => run)).not.toContain(first.run)
  await service.workflows.rename(folder, 'f', 'g')
  expect((await call(shift, 'a')).output).toBe(`since ${first.started}`)
})

test('going on from a worker’s failed run is its success, as of when the reused steps ran', async () => {
  const shift = new Shift({ f: SINCE })
  await shift.hire('webhook: true')
  const failed = await call(shift, 'job')
  shift.write('needed.txt', '')
  shift.clock.pass(60_000)
  await shift.rest((await shift.service.debugging.prepare({ run: failed.run, origin: 'command' })).start())
  expect((await shift.run('f')).output).toBe(`since ${failed.started}`)
  expect((await call(shift, 'job')).output).toBe(`since ${failed.started}`)
})

test('run.date is the day in the worker’s zone', async () => {
  const shift = new Shift({ f: { nodes: [{ id: 'day', type: 'set', value: '{{ run.date }}' }] } })
  shift.setClock('2027-03-01T10:00Z')
  await shift.hire('schedule: every day at 0:30\ntimezone: Pacific/Kiritimati', '', 'east')
  await shift.hire('webhook: true\ntimezone: Pacific/Pago_Pago', '', 'west')
  await shift.roundAt('2027-03-01T10:30Z')
  await call(shift, 'west')
  expect(shift.runs.map(({ output }) => output)).toEqual(['2027-03-02', '2027-02-28'])
})
