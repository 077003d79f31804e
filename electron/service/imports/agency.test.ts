import { expect, test } from 'vitest'
import { fixture, importInto, openSpace } from '../../testing/imports.ts'
import { NEVER } from '../../testing/model.ts'

const HEADING = `export function heading(words: string[], style: { mark: string }): string {
  if (words.includes('Dust')) throw new Error('Not for sale')
  return words.join(' ') + style.mark
}`
const order = (tea) => ({ inputs: { lines: [{ tea, price: 4.5 }], boxes: 2 } })
const agency = (steps, rest = {}) => ({ workflow: { format: 1, name: 'job', inputs: '{}', steps, ...rest } })
const llm = (rest) => ({ id: 'ask', kind: 'llm', prompt: 'Go.', context: [], ...rest })

test('the check says which function to write, and the workflow then runs to its result', async () => {
  const space = openSpace()
  const model = await space.model(({ line }) =>
    line.startsWith('Write') ? '```json\n{"title": "Tea", "items": ["tin", "lid"]}\n```' : '{"thanks": 1}',
  )
  const [imported] = await importInto(space, fixture('orderTotal.json'))
  const toWrite = expect.stringMatching(
    /shop\/labels\.ts.*heading\(words, style\)|heading\(words, style\).*shop\/labels\.ts/,
  )
  expect(imported).toMatchObject({ workflow: 'order-total', warnings: [toWrite], problems: [{ message: toWrite }] })
  await expect(space.run('order-total', order('Assam'))).rejects.toThrow('export function heading(words, style)')

  space.write('shop/labels.ts', HEADING)
  await expect(space.run('order-total', { inputs: { lines: [], boxes: 'two' } })).rejects.toThrow(
    '"boxes" needs a number',
  )
  const run = await space.run('order-total', { ...order('Assam'), input: 'not for the model' })
  expect(run.data).toEqual({ total: 9, parts: ['Order of Assam{{x}}', 'lid', '{"thanks": 1}'] })
  expect(model.requests).toMatchObject([
    {
      model: 'label-model',
      tools: [],
      prompt: [
        'Write a label. Keep {{this}} and {secrets:that} as they are.',
        'steps.heading:\nOrder of Assam{{x}}',
        'Context 2:\n{"sum":9,"note":null}',
        'Context 3:\nFragile',
      ].join('\n\n'),
    },
    { model: 'test', tools: [], prompt: 'Say thank you.', body: { messages: { length: 2 } } },
  ])
  expect(await space.run('order-total', order('Dust'))).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/heading.*Not for sale/i),
  })
})

test('with no result, the run gives the last step’s value', async () => {
  const space = openSpace()
  await space.model(() => '```json\n["a"]\n```')
  await importInto(space, agency([llm({ output: 'string[]' })]))
  await importInto(space, agency([{ id: 'sum', kind: 'tool', module: 'std::math', tool: 'add', args: { a: 1, b: 2 } }]))
  expect([(await space.run('job')).output, (await space.run('job-2')).output]).toEqual(['["a"]', '3'])
})

test.each([
  ['the workflow’s time', { limits: { maxTime: 60 } }, {}, /time limit/],
  ['a step’s time', { limits: { maxTime: 60_000 } }, { limits: { maxTime: 60 } }, /time limit/],
  ['the workflow’s cost', { limits: { maxCost: 0.001 } }, {}, /cost limit/],
  ['a step’s cost', {}, { limits: { maxCost: 0.001 } }, /cost limit/],
])('%s is a hard limit', async (what, ofWorkflow, ofStep, error) => {
  const space = openSpace()
  await space.model(() => (what.endsWith('time') ? NEVER : 'Done'))
  await importInto(space, agency([llm(ofStep)], ofWorkflow))
  expect(await space.run('job')).toMatchObject({ status: 'failed', error: expect.stringMatching(error) })
})

test('raises holds a step that is added later to its effects', async () => {
  const space = openSpace()
  await importInto(space, agency([llm()], { raises: ['FileRead'] }))
  const text = space.read('.agents/workflows/job.flow.yaml')
  space.workflow('job', text.replace('nodes:\n', 'nodes:\n  - {id: save, type: save_file, path: a.txt}\n'))
  await expect(space.run('job')).rejects.toThrow('write(a.txt) is not among')
})
