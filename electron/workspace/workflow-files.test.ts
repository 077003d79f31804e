import { expect, test } from 'vitest'
import { TriggerWorkspace } from '../service/triggers/testing/trigger-workspace.ts'

const flowOf = (zip) => `nodes: [{id: ask, type: human_task}, {id: say, type: set, value: {zip: ${zip}}}]
edges: [{from: ask, to: say}]`

test('a run and a worker that stored 01234 as a number go on, and a new run keeps the zero', async () => {
  // Version 0.1 stored the same for either spelling.
  const space = new TriggerWorkspace({ f: flowOf('1234') })
  await space.enable('schedule: "0 9 * * *"')
  const waiting = await space.run('f')
  space.workflow('f', flowOf('01234'))
  await space.tick()
  expect(space.listed().enabled).toBe(true)
  expect(await space.answer(waiting.tasks[0], 'approve')).toMatchObject({ status: 'done', data: { zip: 1234 } })
  expect((await space.answer((await space.run('f')).tasks[0], 'approve')).data).toEqual({ zip: '01234' })
})
