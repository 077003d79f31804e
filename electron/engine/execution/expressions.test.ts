import { expect, test } from 'vitest'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'

const LIST = 'steps.file.data'
const ENDLESS = `${LIST}.all(a, ${LIST}.all(b, ${LIST}.all(c, ${LIST}.all(d, a + b + c + d >= 0))))`

function spaceWith(expression: string, keys = '') {
  const space = new TestWorkspace({
    flow: `nodes:
  - {id: file, type: read_file, path: list.json}
  - {id: work, type: set, value: "{{ ${expression} }}", ${keys}}
edges: [{from: file, to: work}]`,
  })
  space.write('list.json', JSON.stringify(Array.from({ length: 300 }, (_, index) => index)))
  return space
}

test('a long expression gives its value, with all that it reads', async () => {
  const space = spaceWith(`[${LIST}.filter(a, ${LIST}.exists(b, b == a + 1)).size(), input, 'file' in steps]`)
  expect((await space.run('flow', { input: 'given' })).data).toEqual([299, 'given', true])
})

test('a fault late in a long expression names what was missing', async () => {
  const space = spaceWith(`${LIST}.filter(a, ${LIST}.exists(b, b == a + 1)).size() + ${LIST}[300]`)
  expect((await space.run('flow')).error).toMatch(/list of 300 items, so it has no \[300\]/)
})

test('an expression ends at its limit of 5 s, and is not tried again', async () => {
  const { error, steps } = await spaceWith(ENDLESS, 'retry: {attempts: 3}').run('flow')
  expect([error, steps[1].attempts]).toEqual([expect.stringMatching(/"work".*limit of 5 s for one expression/), 1])
})

test('a step’s time-out covers its expressions', async () => {
  expect((await spaceWith(ENDLESS, 'timeout: 100ms').run('flow')).error).toMatch(/"work".*time-out is 100 ms/)
})

test('Stop does not wait for an expression', async () => {
  const space = spaceWith(ENDLESS)
  const run = await space.start('flow')
  await expect.poll(() => statuses(space.service.runs.receipt(run)).file).toBe('done')
  space.service.runs.stop(run)
  expect((await space.rest(run)).status).toBe('stopped')
})
