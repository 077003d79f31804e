import { expect, test } from 'vitest'
import { report } from './health.ts'
import { forgetRefusals, mayFitAnother } from './refusals.ts'
import { ServerlessSpace } from './testing/serverless.ts'

test('a run fits none only once each runner that stays has refused it, however often one does', async () => {
  const { shared } = new ServerlessSpace({})
  const runner = (since, isLeaving = false) => ({ name: 'attic', version: '1', since, running: 0, slots: 8, isLeaving })
  const [stale, other, leaving] = [runner(1), runner(2), runner(3, true)]
  for (const one of [stale, other, leaving]) await report(shared, `${one.since}`, one)

  for (let offer = 0; offer < 20; offer++) expect(await mayFitAnother(shared, 'r', stale)).toBe(true)
  expect(await mayFitAnother(shared, 'another', other)).toBe(true)
  expect(await mayFitAnother(shared, 'r', other)).toBe(false)
  await forgetRefusals(shared, 'r')
  expect(await mayFitAnother(shared, 'r', other)).toBe(true)
})
