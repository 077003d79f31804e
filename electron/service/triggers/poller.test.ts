import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { Refusal } from '#shared/errors.ts'
import { triggerPath } from '#shared/triggers/file.ts'
import { watch } from '#shared/triggers/kinds/watch.ts'
import { defineTrigger } from '../../triggers/define.ts'
import { triggerRuntimes } from '../../triggers/registry.ts'
import { ECHO, TriggerWorkspace } from './testing/trigger-workspace.ts'

const EVERY_MS = 60_000

/** A trigger of a kind that keeps its place in a list. It borrows the keys of a kind that exists. */
async function following(entries: string[], beforeEvent = (_entry: string): unknown => undefined) {
  const original = triggerRuntimes.watch
  onTestFinished(() => void Object.assign(triggerRuntimes, { watch: original }))
  triggerRuntimes.watch = defineTrigger(watch, {
    state: z.number(),
    pollEveryMs: EVERY_MS,
    async *poll({ state }) {
      for (const [index, input] of [...entries.entries()].slice(state.value ?? 0)) {
        await beforeEvent(input)
        yield { input, claim: () => state.advance(index + 1) }
      }
    },
  })
  const space = new TriggerWorkspace({ f: ECHO })
  await space.enable('watch: one')
  return space
}

const inputs = (space: TriggerWorkspace): string[] => space.runs.map(({ input }) => input).sort()

async function pollAgain(space: TriggerWorkspace): Promise<void> {
  space.clock.pass(EVERY_MS)
  await space.tick()
}

test('two processes that poll at once run each event once, and a later one goes on from there', async () => {
  const entries = ['a', 'b', 'c']
  const space = await following(entries)
  await Promise.all([space.tick(), space.tick(space.another())])
  expect(inputs(space)).toEqual(['a', 'b', 'c'])
  entries.push('d')
  await space.tick(space.another())
  expect(inputs(space)).toEqual(['a', 'b', 'c', 'd'])
})

test('a kind is polled no more often than it asks', async () => {
  const entries: string[] = []
  const space = await following(entries)
  await space.tick()
  entries.push('a')
  await space.tick()
  expect(inputs(space)).toEqual([])
  await pollAgain(space)
  expect(inputs(space)).toEqual(['a'])
})

test('an event that comes while its trigger is off for a moment is not passed over', async () => {
  let isFirst = true
  const space: TriggerWorkspace = await following(['a', 'b'], (entry) => {
    const { triggers } = space.service
    if (entry === 'b') return triggers.switchOn(space.folder, 'job')
    if (isFirst) triggers.switchOff(space.folder, 'job')
    isFirst = false
    return undefined
  })
  await space.tick()
  await space.service.triggers.switchOn(space.folder, 'job')
  await pollAgain(space)
  expect(inputs(space)).toEqual(['a', 'b'])
})

test('a poll that is refused is reported once, and its events run when it works again', async () => {
  let isDown = true
  const space = await following(['a'], () => isDown && Promise.reject(new Refusal('The list is away.')))
  await space.tick()
  await pollAgain(space)
  expect(space.notices).toMatchObject([{ message: 'The list is away.' }])
  expect(space.listed().missed).toMatchObject([{ reason: 'The list is away.' }])
  isDown = false
  await pollAgain(space)
  expect(inputs(space)).toEqual(['a'])
})

test('the state outlasts an edit of other keys, but not one of the kind’s own, nor the trigger', async () => {
  const space = await following(['a'])
  const { triggers } = space.service
  async function runsAfterSaving(front: string, base: string | null = space.read(triggerPath('job'))): Promise<number> {
    await triggers.save(space.folder, 'job', `---\nworkflow: f\n${front}\n---\n`, base)
    await triggers.switchOn(space.folder, 'job')
    await pollAgain(space)
    return space.runs.length
  }
  await space.tick()
  expect(await runsAfterSaving('watch: one\nlimits: {timeout: 5m}')).toBe(1)
  expect(await runsAfterSaving('watch: two')).toBe(2)
  triggers.delete(space.folder, 'job')
  expect(await runsAfterSaving('watch: two', null)).toBe(3)
})
