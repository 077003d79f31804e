import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { TriggerWorkspace } from './testing/trigger-workspace.ts'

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

async function call(space, name) {
  space.clock.pass(60_000)
  return space.rest(await space.service.triggers.receiveWebhook(space.folder, name, ''))
}

test('run.last_success is each worker’s own, and outlasts its run and a rename of the workflow', async () => {
  const space = new TriggerWorkspace({ f: SINCE })
  space.write('needed.txt', '')
  for (const name of 'ab') await space.enable('webhook: true', '', name)
  const first = await call(space, 'a')
  expect((await call(space, 'b')).output).toBe('since ever')
  await space.run('f')
  const { folder, service } = space
  fs.rmSync(path.join(folder, 'needed.txt'))
  expect((await call(space, 'a')).status).toBe('failed')
  space.write('needed.txt', '')

  space.clock.pass(2 * 86_400_000)
  space.settings({ history: { keep_days: 1 } })
  await service.history.prune()
  expect(space.runs.map(({ run }) => run)).not.toContain(first.run)
  await service.workflows.rename(folder, 'f', 'g')
  expect((await call(space, 'a')).output).toBe(`since ${first.started}`)
})

test('going on from a worker’s failed run is its success, as of when the reused steps ran', async () => {
  const space = new TriggerWorkspace({ f: SINCE })
  await space.enable('webhook: true')
  const failed = await call(space, 'job')
  space.write('needed.txt', '')
  space.clock.pass(60_000)
  await space.rest((await space.service.debugging.prepare({ run: failed.run, origin: 'command' })).start())
  expect((await space.run('f')).output).toBe(`since ${failed.started}`)
  expect((await call(space, 'job')).output).toBe(`since ${failed.started}`)
})

test('run.date is the day in the worker’s zone', async () => {
  const space = new TriggerWorkspace({ f: { nodes: [{ id: 'day', type: 'set', value: '{{ run.date }}' }] } })
  space.setClock('2027-03-01T10:00Z')
  await space.enable('schedule: every day at 0:30\ntimezone: Pacific/Kiritimati', '', 'east')
  await space.enable('webhook: true\ntimezone: Pacific/Pago_Pago', '', 'west')
  await space.tickAt('2027-03-01T10:30Z')
  await call(space, 'west')
  expect(space.runs.map(({ output }) => output)).toEqual(['2027-03-02', '2027-02-28'])
})
