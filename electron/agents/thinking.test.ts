import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { reasoningKey } from '#shared/run/model-calls.ts'
import { detailAt } from '../service/runs/step-values.ts'
import { chunk, onTheWire } from '../testing/wire.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { ThinkingSplitter } from './thinking.ts'

test.each([
  ['<think>\nHm < 3.\n</think>\n\nYes', '\nHm < 3.\n', 'Yes'],
  ['\n <think>a</think><think>b</think> c </think>', 'ab', 'c </think>'],
  ['<think>Never closed </thi', 'Never closed </thi', ''],
  [' Write <think>this</think>.', '', ' Write <think>this</think>.'],
  ['<thin', '', '<thin'],
  ['  <table>', '', '  <table>'],
])('%j is split alike wherever its pieces end', async (reply, reasoning, text) => {
  const property = fc.property(fc.array(fc.nat(reply.length)), (cuts) => {
    const heard = { text: '', reasoning: '' }
    const splitter = new ThinkingSplitter(
      (piece) => (heard.text += piece),
      (piece) => (heard.reasoning += piece),
    )
    const ends = [0, ...cuts.toSorted((a, b) => a - b)]
    for (const [index, start] of ends.entries()) splitter.add(reply.slice(start, ends[index + 1]))
    splitter.end()
    expect(heard).toEqual({ reasoning, text })
  })
  await fc.assert(property, { seed: 1, numRuns: 100 })
})

const ASK = { id: 'a', type: 'agent', instructions: 'Go' }

test.each(['<think>Is it {"n": 1}?</think>\n{"n": 2}', 'Is it {"n": 1}?\n</think>\n\n{"n": 2}'])(
  'the reasoning in %j is in the call, and not in the output or its data',
  async (reply) => {
    const space = new TestWorkspace({ flow: { nodes: [ASK] } })
    await space.model(() => reply)
    const receipt = await space.run('flow')
    expect(receipt).toMatchObject({ output: '{"n": 2}', data: { n: 2 } })
    const [call] = detailAt(space.service.runs.read(receipt.run).run, 'a').calls
    expect(call.reply).toBe('[reasoning]\nIs it {"n": 1}?\n\n[reply]\n\n{"n": 2}')
  },
)

test('a reply that is all reasoning is no answer', async () => {
  const space = new TestWorkspace({ flow: { nodes: [ASK] } })
  await space.model(() => '<think>Let me see')
  expect((await space.run('flow')).error).toContain('was empty')
})

test('a judge’s verdict is what follows its reasoning', async () => {
  const nodes = [
    { id: 'a', type: 'inclusive' },
    { id: 'b', type: 'set', value: 'taken' },
  ]
  const space = new TestWorkspace({ flow: { nodes, edges: [{ from: 'a', to: 'b', if: 'It is a drink' }] } })
  await space.model(() => '<think>No, wait.</think>\n\nYes, it is.')
  expect((await space.run('flow', { input: 'Tea' })).output).toBe('taken')
})

test('reasoning streams apart from the text, and goes when the step ends', async () => {
  const { promise: reply, resolve } = Promise.withResolvers()
  const { space } = await onTheWire((_, response) => resolve(response))
  const run = await space.start('flow')
  const write = async (event: object) => (await reply).write(`data: ${JSON.stringify(event)}\n\n`)
  const streams = () => space.service.runs.follow(run, 0).streams
  await write(chunk({ content: '<think>Hm' }))
  await expect.poll(streams).toEqual({ [reasoningKey('a')]: 'Hm' })
  await write(chunk({ content: '</think>Tea' }))
  await expect.poll(streams).toEqual({ [reasoningKey('a')]: 'Hm', a: 'Tea' })
  await write(chunk({}, 'stop'))
  ;(await reply).end()
  expect([(await space.end(run)).output, streams()]).toEqual(['Tea', {}])
})
