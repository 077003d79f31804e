import { expect, test } from 'vitest'
import { receiptTexts } from '#shared/run/receipt-text.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

const WARNING =
  'grow@2: The loop back to "grow" reached its limit of 2 times while its condition still held, and no link is for that case.'
const SHORT = { when: 'size(output.text) < 9' }

function looping(back, ...others) {
  const ends = { on: { type: 'accumulate' }, aside: { type: 'accumulate' }, stop: { type: 'stop' } }
  const nodes = [...new Set(others.map(({ to }) => to))].map((id) => ({ id, ...ends[id] }))
  return new TestWorkspace({
    f: {
      nodes: [{ id: 'grow', type: 'set', value: '{{ incoming.text }}x' }, ...nodes],
      edges: [{ to: 'grow', loop: 2, ...back }, ...others].map((link) => ({ from: 'grow', ...link })),
    },
  })
}

const warningsOf = (receipt) => Object.fromEntries(receiptTexts(receipt)).Warnings

test.each([
  ['no other link', []],
  ['a plain link', [{ to: 'on' }]],
  ['Otherwise as its only way on', [{ to: 'on', default: true }]],
  ['a link for success alone', [{ to: 'on', when: 'size(output.text) >= 9' }]],
  [
    'Otherwise beside a link that stops',
    [
      { to: 'stop', when: 'input != ""' },
      { to: 'on', default: true },
    ],
  ],
])('a loop that runs out with %s says so', async (_, others) => {
  const receipt = await looping(SHORT, ...others).run('f')
  expect([receipt.status, warningsOf(receipt)]).toEqual(['done', WARNING])
  expect(receipt.links[0]).toMatchObject({ taken: false, why: expect.stringMatching(/its limit.* is true/) })
})

test.each([
  ['its last round mends it', { when: 'size(output.text) < 3' }, [{ to: 'on' }]],
  ['it has no condition', {}, [{ to: 'on' }]],
  [
    'a link has the same condition',
    SHORT,
    [
      { to: 'aside', ...SHORT },
      { to: 'on', default: true },
    ],
  ],
  [
    'Otherwise is not the way of success',
    SHORT,
    [
      { to: 'on', when: 'input != ""' },
      { to: 'aside', default: true },
    ],
  ],
  ['Otherwise stops', SHORT, [{ to: 'stop', default: true }]],
])('there is no warning where %s', async (_, back, others) => {
  const receipt = await looping(back, ...others).run('f')
  expect([receipt.status, receipt.steps[0].output, warningsOf(receipt)]).toEqual(['done', 'xxx', undefined])
})

test('a model is asked about the last round too, which a test need not answer', async () => {
  const space = looping({ if: 'It is short' }, { to: 'on' })
  const model = await space.model(() => 'yes')
  const receipt = await space.run('f')
  expect([warningsOf(receipt), model.requests.length]).toEqual([WARNING, 3])
  const { debugging } = space.service
  expect((await debugging.saveTest(receipt.run)).problems).toEqual([])
  const yes = { calls: [{ reply: 'yes' }] }
  space.write(
    '.agents/workflows/tests/f/two.yaml',
    JSON.stringify({ steps: { grow: yes, 'grow@1': yes }, expect: { status: 'done' } }),
  )
  expect((await debugging.runTests(space.folder, 'f')).map(({ status }) => status)).toEqual(['passed', 'passed'])
})

test('the command says so, of a loop inside an item too', async () => {
  const space = looping(SHORT)
  space.workflow('each', {
    nodes: [{ id: 'call', type: 'workflow', workflow: 'f', for_each: '[1]', input: '{{ item }}' }],
  })
  expect((await space.command('run', 'each')).stderr).toContain(`call[0]/${WARNING}`)
})
