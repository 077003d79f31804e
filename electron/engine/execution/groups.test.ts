import { expect, test } from 'vitest'
import { replay } from '#shared/run/advance.ts'
import { framesShown } from '#shared/run/groups.ts'
import { receiptTable, receiptTexts } from '#shared/run/receipt-text.ts'
import { withServer } from '../../testing/flows.ts'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'

const parent = 'each'
const each = (list: unknown, rest = {}) => ({ id: 'each', type: 'group', for_each: JSON.stringify(list), ...rest })
const set = (id: string, value: unknown, rest = {}) => ({ id, type: 'set', value, ...rest })
const link = (from: string, to: string, rest = {}) => ({ from, to, ...rest })
function run(nodes: object[], edges: object[] = [], input = '') {
  const space = new TestWorkspace({ f: { mode: 'bypass', nodes, edges } })
  space.settings({ mode: 'bypass' })
  return space.run('f', { input })
}

test('each item takes its own way, and one with no result is left out', async () => {
  const space = new TestWorkspace({
    f: {
      nodes: [
        each([1, 20, 3]),
        set('n', { n: '{{ incoming.data }}' }, { parent }),
        set('low', '{{ index }}:{{ steps.n.data.n }}', { parent }),
      ],
      edges: [link('n', 'low', { when: 'item < 5' })],
    },
  })
  const receipt = await space.run('f')
  expect([receipt.data, receipt.output]).toEqual([['0:1', '2:3'], '## 1\n\n0:1\n\n## 3\n\n2:3'])
  expect(receipt.steps[0].items[1]).toMatchObject({ left_out: 'filtered', links: [{ to: 'low', taken: false }] })
  expect(receiptTable(receipt).map((row) => row.slice(0, 2).join(': '))).toEqual([
    'Step: Status',
    'each (3 of 3 items done, 1 left out): done',
    'each › n: 3 done',
    'each › low: 2 done, 1 skipped',
    'Total: done',
  ])

  const { root } = space.service.runs.read(receipt.run).run
  const { list } = root.steps[0]
  expect(list).toMatchObject({ count: 3, settled: 3 })
  expect(list.items.filter(({ phase }) => phase === 'failed')).toEqual([])
  expect(list.items.filter(({ leftOut }) => leftOut)).toMatchObject([{ index: 1 }])
  const shown = framesShown(root, new Map([['each', 1]])).flatMap(({ steps }) => steps)
  expect(shown.map(({ path, phase }) => `${path} ${phase}`)).toEqual([
    'each done',
    'each[1]/n done',
    'each[1]/low skipped',
  ])
  expect(space.service.runs.value(receipt.run, 'each[1]/n', 'input')).toEqual({ text: '20', data: 20 })
})

test('members read the run’s input, the steps before their groups, and both items', async () => {
  const receipt = await run(
    [
      set('first', 'F'),
      each([{ lines: ['a', 'b'] }, { lines: ['c'] }]),
      set('size', '{{ size(item.lines) }}', { parent }),
      { id: 'lines', type: 'group', for_each: 'item.lines', parent },
      set('line', '{{ input }}{{ steps.first.text }}{{ item }}{{ steps.size.text }}{{ parent_item.lines[0] }}', {
        parent: 'lines',
      }),
    ],
    [link('first', 'each'), link('size', 'lines')],
    'I',
  )
  expect(receipt.data).toEqual([['IFa2a', 'IFb2a'], ['IFc1c']])
})

test('a stop ends only its item', async () => {
  const stop = (status: string) => ({ id: status, type: 'stop', status, message: `${status} {{ item }}`, parent })
  const ways = ['done', 'rejected', 'failed']
  const receipt = await run(
    [
      each([...ways, 'on'], { keep_going: true }),
      { id: 'how', type: 'exclusive', parent },
      ...ways.map(stop),
      set('on', 'went on', { parent }),
    ],
    [...ways.map((way) => link('how', way, { when: `item == "${way}"` })), link('how', 'on', { default: true })],
  )
  expect(receipt.data).toMatchObject(['done done', { error: 'failed failed' }, 'went on'])
  expect(receiptTexts(receipt)).toContainEqual(['Failed items', 'Item 3: Step "each" failed: failed failed'])
})

test('a failure names its item and its member, and an error link on the group catches it', async () => {
  const nodes = [each([{ n: 1 }, {}]), set('n', '{{ item.n }}', { parent })]
  expect((await run(nodes)).error).toMatch(/^Step "each" failed: Item 2: Step "n" failed: `item.n`/)
  const caught = await run([...nodes, set('sorry', 'sorry')], [link('each', 'sorry', { error: true })])
  expect([caught.status, caught.output]).toEqual(['done', 'sorry'])
})

test('a group with no list runs once on its input, and takes no link if it has no result', async () => {
  const nodes = [
    set('a', { n: '{{ int(input) }}' }),
    { id: 'each', type: 'group' },
    { id: 'test', type: 'exclusive', parent },
    set('big', '{{ incoming.data.n }}!', { parent }),
    set('after', '{{ incoming.text }}?'),
  ]
  const edges = [link('a', 'each'), link('test', 'big', { when: 'output.data.n > 5' }), link('each', 'after')]
  expect((await run(nodes, edges, '9')).output).toBe('9!?')
  expect(statuses(await run(nodes, edges, '1'))).toEqual({ a: 'done', each: 'skipped', after: 'skipped' })
})

test('a Reject in a group with no list keeps the steps after it from running, unless they look at it', async () => {
  const nodes = [{ id: 'each', type: 'group' }, { id: 'ask', type: 'human_task', parent }, set('after', 'sent')]
  const space = new TestWorkspace({
    plain: { nodes, edges: [link('each', 'after')] },
    looks: { nodes, edges: [link('each', 'after', { when: 'output.data.action == "reject"' })] },
  })
  const rejected = async (name: string) => space.answer((await space.run(name)).tasks[0], 'reject')
  expect(await rejected('plain')).toMatchObject({ status: 'rejected', error: 'The answer to "ask" was to reject.' })
  expect(await rejected('looks')).toMatchObject({ status: 'done', output: 'sent' })
})

test('items wait for their own answers across a restart, and each task shows its item', async () => {
  const space = new TestWorkspace({
    f: {
      nodes: [
        each([{ sku: 'a' }, { sku: 'b' }]),
        set('text', 'In stock', { parent }),
        { id: 'ask', type: 'human_task', parent },
        set('ok', '{{ item.sku }}', { parent }),
      ],
      edges: [link('text', 'ask'), link('ask', 'ok')],
    },
  })
  const tasks = (await space.run('f')).tasks.toSorted((a, b) => a.items[0] - b.items[0])
  expect(tasks[1]).toMatchObject({
    step: 'ask',
    items: [2],
    details: [{ label: 'Item 2', text: '{"sku":"b"}' }, { text: 'In stock' }],
  })
  space.quit()
  expect((await space.answer(tasks[1], 'approve')).status).toBe('waiting')
  const receipt = await space.answer(tasks[0], 'reject')
  expect([receipt.data, receipt.steps[0].items[0].left_out]).toEqual([['b'], 'rejected'])
})

test('retry goes on from the failure, and sends nothing twice', async () => {
  let gets = 0
  const { space, requests, post } = await withServer(({ method }, response) =>
    response.writeHead(method === 'GET' && ++gets === 1 ? 500 : 200).end('ok'),
  )
  space.workflow('f', {
    mode: 'bypass',
    nodes: [
      each(['a'], { retry: { attempts: 2, delay: '1ms' } }),
      post('send', { parent }),
      post('get', { parent, method: 'GET' }),
    ],
    edges: [link('send', 'get')],
  })
  expect((await space.run('f')).status).toBe('done')
  expect(requests.map(({ url }) => url)).toEqual(['/send', '/get', '/get'])
})

test('a request that may have taken effect is tried again only if its group is repeatable', async () => {
  for (const [repeatable, count] of [
    [false, 1],
    [true, 2],
  ]) {
    const { space, requests, post } = await withServer((_, response) => response.writeHead(500).end())
    const group = each(['a'], { repeatable, retry: { attempts: 2, delay: '1ms' } })
    space.workflow('f', { mode: 'bypass', nodes: [group, post('send', { parent })] })
    expect([(await space.run('f')).status, requests.length]).toEqual(['failed', count])
  }
})

test('a time-out is for each item', async () => {
  const { space, post } = await withServer(({ url }, response) => url === '/slow' || response.end('ok'))
  const get = post('get', { parent, method: 'GET' }, '{{ item }}')
  space.workflow('f', { mode: 'bypass', nodes: [each(['slow'], { timeout: '50ms', keep_going: true }), get] })
  expect((await space.run('f')).data).toMatchObject([{ error: 'It timed out: its time-out is 50 ms.' }])
})

test('a cost limit is for all items together', async () => {
  const space = new TestWorkspace()
  const model = await space.model()
  const think = { id: 'think', type: 'agent', tools: [], instructions: '{{ item }}', parent }
  space.workflow('f', { nodes: [each([1, 2, 3, 4, 5, 6], { limits: { cost: 0.001 } }), think] })
  expect((await space.run('f')).error).toMatch(/^Step "each" failed: It spent .* past its cost limit/)
  expect(model.requests).toHaveLength(1)
})

test('one item does not replace what another has saved, unless it has read that', async () => {
  const group = each(['a', 'b'], { concurrency: 1 })
  const save = { id: 'save', type: 'save_file', path: 'out.txt', parent }
  expect((await run([group, save])).error).toMatch(/Item 2: Step "save" failed: .*item 1/i)

  const read = { id: 'read', type: 'read_file', path: 'out.txt', parent }
  const nodes = [group, read, { ...save, input: '{{ incoming.text }}{{ item }}' }]
  const space = new TestWorkspace({ f: { mode: 'bypass', nodes, edges: [link('read', 'save')] } })
  space.settings({ mode: 'bypass' })
  space.write('out.txt', '>')
  await space.run('f')
  expect(space.read('out.txt')?.replace(/\s/g, '')).toBe('>ab')
})

test('a later step over the same list is never given another item’s result', async () => {
  const receipt = await run(
    [
      set('xs', [1, 2, 3]),
      { id: 'each', type: 'group', for_each: 'incoming.data' },
      { id: 'test', type: 'exclusive', parent },
      set('odd', 'n{{ item }}', { parent }),
      { id: 'save', type: 'save_file', for_each: 'steps.xs.data', path: '{{ item }}.txt' },
    ],
    [link('xs', 'each'), link('test', 'odd', { when: 'item != 2' }), link('each', 'save')],
  )
  expect(receipt.error).toContain('it cannot be told which is whose')
})

test('with one item, only the first runs, and nothing after the group', async () => {
  const nodes = [
    each([1, 2]),
    set('a', 'a{{ item }}', { parent }),
    set('b', 'b{{ item }}', { parent }),
    set('after', 1),
  ]
  const space = new TestWorkspace({ f: { nodes, edges: [link('a', 'b'), link('each', 'after')] } })
  const tried = async (until: string, oneItem: boolean) =>
    space.rest(
      await space.service.debugging.tryOut(
        { workspace: space.folder, name: 'f', input: '', inputs: {} },
        until,
        oneItem,
      ),
    )
  const receipt = await tried('each', true)
  expect([receipt.data, receipt.one_item, statuses(receipt).after]).toEqual([['b1'], true, 'pending'])
  expect((await tried('a', false)).data).toEqual(['a1', 'a2'])
})

test('the window can fold a run whose list is too large to be sent to it', async () => {
  const off = set('off', 1, { parent, skip_if: 'true' })
  const space = new TestWorkspace({ f: { nodes: [each(['x'.repeat(5000)]), off] } })
  const { events } = space.service.runs.follow((await space.run('f')).run, 0)
  expect(replay(events).status).toBe('done')
})

test('a result reads the members, and leaves out an item that was kept from one of them, or gives null', async () => {
  const members = [set('n', '{{ item * 10 }}', { parent }), set('big', 'big', { parent })]
  const resultOf = async (result: unknown, more: object[] = []) => {
    const receipt = await run([each([1, 2], { result }), ...members, ...more], [link('n', 'big', { when: 'item > 1' })])
    return receipt.error ?? receipt.data
  }
  expect(await resultOf({ item: '{{ item }}', n: '{{ steps.n.data }}' })).toEqual([
    { item: 1, n: 10 },
    { item: 2, n: 20 },
  ])
  expect(await resultOf('{{ steps.big.text }} {{ index }}')).toEqual(['big 1'])
  expect(await resultOf('{{ item == 1 ? item : null }}')).toEqual([1])
  // The item has come to an end by another way, so to drop it would lose it.
  expect(await resultOf('{{ steps.big.text }}', [set('other', 1, { parent })])).toMatch(/Item 1: Its "result" failed/)
})

test('the command tells of a group’s failures only, and prints its results', async () => {
  const space = new TestWorkspace({
    f: { nodes: [each([{ n: 1 }, {}], { keep_going: true }), set('n', '{{ item.n }}', { parent })] },
  })
  const { code, stdout, stderr } = await space.command('run', 'f')
  expect([code, stdout]).toEqual([0, expect.stringContaining('## 1\n\n1')])
  expect(stderr.match(/^each\[\S+/gm)).toEqual(['each[1]/n:', 'each[1]:'])
  const shown = await space.command('show', space.service.runs.heads(space.folder)[0].run)
  expect(shown.stdout).toMatch(/Item 2: [\s\S]*each › n +1 done, 1 failed/)
})
