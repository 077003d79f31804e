import { expect, test } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'

const set = { id: 'n', type: 'set', value: '{{ item }}' }

/** The journal's own times, of which only a lower bound is sure on a busy machine. */
async function gapsIn(nodes: object[], paced: RegExp): Promise<number[]> {
  const space = new TestWorkspace({ f: { nodes } })
  const { events } = await space.run('f')
  const times = events
    .filter(({ type, step }) => /started$/.test(type) && paced.test(`${step}`))
    .map(({ time }) => Date.parse(time))
  return times.slice(1).map((time, index) => time - times[index])
}

test.each([
  ['a step', [{ ...set, for_each: '[1, 2, 3, 4]', rate: '20/s' }], /^n\[\d\]$/],
  [
    'a group',
    [
      { id: 'g', type: 'group', for_each: '[1, 2, 3, 4]', rate: '1200/min' },
      { ...set, parent: 'g' },
    ],
    /^g\[\d\]$/,
  ],
  [
    'a step in a group, for all its items together',
    [
      { id: 'g', type: 'group', for_each: '[1, 2]' },
      { ...set, parent: 'g', for_each: '[1, 2]', rate: '1/50ms' },
    ],
    /n\[\d\]$/,
  ],
  [
    'further tries',
    [
      {
        id: 'n',
        type: 'read_file',
        path: '{{ item }}',
        for_each: '["a", "b"]',
        keep_going: true,
        retry: { attempts: 2, delay: '1ms' },
        rate: '20/s',
      },
    ],
    /^n\[\d\]$/,
  ],
])('a rate spaces the starts of %s', async (_, nodes, paced) => {
  const gaps = await gapsIn(nodes, paced)
  expect(gaps).toHaveLength(3)
  expect(gaps.reduce((sum, gap) => sum + gap)).toBeGreaterThanOrEqual(100)
})

test('after a failure no item waits on for its turn', async () => {
  const nodes = [{ id: 'n', type: 'read_file', path: '{{ item }}', for_each: '["gone", "b"]', rate: '1/h' }]
  const { error, steps } = await new TestWorkspace({ f: { nodes } }).run('f')
  expect([error, steps[0].items.map(({ status }) => status)]).toEqual([
    expect.stringContaining('Item 1'),
    ['failed', 'pending'],
  ])
})

test('a rate holds across a restart, and waiting for a turn is no part of a time-out', async () => {
  const ask = { id: 'n', type: 'set', value: '{{ item }}', for_each: '[1, 2]', rate: '1/700ms', timeout: '350ms' }
  const space = new TestWorkspace({ f: { nodes: [ask] } })
  const run = await space.start('f')
  await expect.poll(() => space.service.runs.receipt(run).steps[0].items?.[0].status).toBe('done')
  space.quit()
  const [first, second] = (await space.rest(run)).steps[0].items
  expect(second.status).toBe('done')
  expect(Date.parse(second.started) - Date.parse(first.started)).toBeGreaterThanOrEqual(700)
})

test.each(['5', '0/s', '5/parsec', '/s', 5])('%j is no rate', async (rate) => {
  const space = new TestWorkspace({ f: { nodes: [{ ...set, for_each: '[1]', rate }] } })
  await expect(space.start('f')).rejects.toThrow('"rate" needs a number of items for a length of time')
})
