import { expect, test } from 'vitest'
import { inLine, withServer } from '../testing/flows.ts'

const ROWS = { id: 'rows', type: 'read_file', path: 'in.csv' }
const SAVE = { id: 'save', type: 'save_file', path: 'out.csv' }
const EACH = { for_each: 'incoming.data', keep_going: true }

/** The first and the last row fail, with one and the same message. */
async function saved(after, before) {
  const { space, post } = await withServer(({ body }, response) =>
    body.includes('Bolt') ? response.end('{"sku": "b", "left": 4}') : response.writeHead(400).end(),
  )
  space.write('in.csv', 'sku,name\na,Axe\nb,Bolt\nc,Cog\n')
  if (before) space.write('out.csv', before)
  space.workflow('f', inLine(ROWS, post('look', EACH), ...after))
  const { error, steps } = await space.run('f')
  expect([error, Object.keys(steps[1].data[0])]).toEqual([null, ['error']])
  return space
    .read('out.csv')
    .replace(/127\.0.*/g, 'failed')
    .trim()
    .split('\n')
}

test.each([
  ['at once', [SAVE]],
  ['through a second repeated step', [{ id: 'again', type: 'set', ...EACH, value: '{{ item.body }}' }, SAVE]],
])('a failed item keeps its own columns, with the error last, when it is saved %s', async (_, after) => {
  const lines = await saved(after)
  expect(lines.map((line) => line.split(',').slice(0, 3).join())).toEqual(['sku,left,name', 'a,,Axe', 'b,4,', 'c,,Cog'])
  expect(lines.map((line) => line.split(',')[3] !== '')).toEqual([true, true, false, true])
  expect(lines[0]).toMatch(/,error$/)
})

test('the failures alone can be saved', async () => {
  const only = { id: 'bad', type: 'list', where: 'has(item.error)' }
  expect(await saved([only, SAVE])).toEqual(['sku,name,error', 'a,Axe,failed', 'c,Cog,failed'])
})

test.each([{}, { for_each: 'incoming.data', concurrency: 1 }])(
  'a file that is added to keeps its columns: %j',
  async (each) => {
    expect(await saved([{ ...SAVE, append: true, ...each }], 'sku,left,error\n')).toEqual([
      'sku,left,error',
      'a,,failed',
      'b,4,',
      'c,,failed',
    ])
  },
)
