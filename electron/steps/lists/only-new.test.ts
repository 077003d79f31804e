import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { likenessOf } from '#shared/debug/pins.ts'
import { readWorkflow } from '#shared/flow/file/workflow.ts'
import { inLine, withServer } from '../../testing/flows.ts'

const FEED = { id: 'feed', type: 'read_file', path: 'feed.json' }
const NEW = { id: 'new', type: 'only_new', key: 'item.id' }
const EACH = { for_each: 'incoming.data', concurrency: 1 }
const ASK = { id: 'ask', type: 'human_task' }

/** A feed of a, b and c, and a server that refuses the first post of each of `refused`. */
async function feed(make, refused = []) {
  const [posted, refusing] = [[], new Set(refused)]
  const hooks = { before: async () => undefined }
  const { space, post } = await withServer(async ({ url }, response) => {
    const name = url.slice(1)
    if (refusing.delete(name)) return response.writeHead(400).end()
    posted.push(name)
    await hooks.before(name)
    response.end('ok')
  })
  const put = (ids) => space.write('feed.json', JSON.stringify([...ids].map((id) => ({ id, title: `About ${id}` }))))
  const file = make((rest = EACH, address = '{{ item.id }}') => post('post', rest, address))
  put('abc')
  space.workflow('f', file)
  return { space, posted, put, file, hooks }
}

const plain = (post) => inLine(FEED, NEW, post())
const inGroup = (post) => {
  const file = inLine(FEED, NEW, { id: 'each', type: 'group', ...EACH })
  const first = { id: 'first', parent: 'each', type: 'set', value: 1 }
  return {
    ...file,
    nodes: [...file.nodes, first, post({ parent: 'each' })],
    edges: [...file.edges, { from: 'first', to: 'post' }],
  }
}
/** Steps in a line, of which those with a `parent` are in a line of their own. */
function nested(...nodes) {
  const lines = Map.groupBy(nodes, ({ parent }) => parent).values()
  return { mode: 'bypass', nodes, edges: [...lines].flatMap((line) => inLine(...line).edges) }
}
const GROUP = { id: 'each', type: 'group' }
const INSIDE = { parent: 'each' }
const PAGE = 'steps.feed.data.slice(item, item + 2)'
const PAGES = [FEED, { ...GROUP, ...EACH, for_each: '[0, 2]' }, { ...NEW, ...INSIDE, from: PAGE }]
const TO_TEXT = {
  id: 'shape',
  type: 'list',
  sort_by: 'item.title',
  select: { to: '{{ item.title.substring(6) + "" }}!' },
}
const WAYS = {
  'a repeated step': plain,
  'a group': inGroup,
  'a list that reshapes them': (post) => inLine(FEED, NEW, TO_TEXT, post(EACH, '{{ item.to.substring(0, 1) }}')),
  'a map': (post) =>
    inLine(FEED, NEW, post({ ...EACH, for_each: 'incoming.data.map(x, x.title)' }, '{{ item.substring(6) }}')),
  SQL: (post) =>
    inLine(FEED, NEW, { id: 'sql', type: 'data', sql: 'select id as code from input' }, post(EACH, '{{ item.code }}')),
  'a repeated step that only prepares them': (post) =>
    inLine(
      FEED,
      NEW,
      { id: 'word', type: 'set', ...EACH, value: '{{ item.id }}?' },
      post(EACH, '{{ item.substring(0, 1) }}'),
    ),
  'a repeated step that is skipped first': (post) =>
    inLine(FEED, NEW, { ...post(), id: 'never', skip_if: 'true' }, post()),
  'a group that runs once around the post': (post) => nested(FEED, NEW, GROUP, post({ ...EACH, ...INSIDE })),
  'itself inside a group': (post) => nested(FEED, { ...GROUP, ...EACH }, { ...NEW, ...INSIDE }, post(INSIDE)),
  'itself inside a group, which rewords each for the post after it': (post) =>
    nested(
      FEED,
      { ...GROUP, ...EACH },
      { ...NEW, ...INSIDE },
      { id: 'word', type: 'set', value: '{{ item.id }}?', ...INSIDE },
      post(EACH, '{{ item.substring(0, 1) }}'),
    ),
  'itself inside a group of pages, and the post after it': (post) =>
    nested(...PAGES, post({ ...EACH, for_each: 'incoming.data.flatten()' })),
}

const statusOf = ({ status, quiet }) => (quiet ? 'quiet' : status)
const stateOf = async (space, ...args) => JSON.parse((await space.command('state', 'f', '--json', ...args)).stdout)

test.each(Object.keys(WAYS))('each item is posted once though a post fails, with %s', async (way) => {
  const { space, posted, put } = await feed(WAYS[way], ['b'])
  expect([(await space.run('f')).status, (await space.run('f')).status, (await space.run('f')).status]).toEqual([
    'failed',
    'done',
    'done',
  ])
  put('bcd')
  await space.run('f')
  expect(posted).toEqual(['a', 'b', 'c', 'd'])
})

test.each(Object.keys(WAYS))('going on from a failure, twice, deals with the rest, with %s', async (way) => {
  const { space, posted } = await feed(WAYS[way], ['b', 'c'])
  const goOn = async ({ run }) => JSON.parse((await space.command('rerun', run, '--json')).stdout)
  expect((await goOn(await goOn(await space.run('f')))).status).toBe('done')
  await space.run('f')
  expect(posted).toEqual(['a', 'b', 'c'])
})

test.each(['finds', 'posts'])('each item is posted once though a post fails, where a call %s them', async (does) => {
  const call = { id: 'call', type: 'workflow', workflow: 'g' }
  const files = {}
  const { space, posted } = await feed(
    (post) => {
      files.g = does === 'finds' ? inLine(FEED, NEW) : inLine(post({ ...EACH, for_each: 'fromJson(input)' }))
      return does === 'finds' ? inLine(call, post()) : inLine(FEED, NEW, call)
    },
    ['b'],
  )
  space.workflow('g', files.g)
  expect([(await space.run('f')).status, (await space.run('f')).status]).toEqual(['failed', 'done'])
  expect(posted).toEqual(['a', 'b', 'c'])
})

test('Stop lets go of a group’s waiting item, and not of those that were approved or rejected', async () => {
  const { space, posted } = await feed((post) =>
    nested(FEED, NEW, { ...GROUP, ...EACH }, { ...ASK, ...INSIDE, instructions: '{{ item.id }}' }, post(INSIDE)),
  )
  const { run, tasks } = await space.run('f')
  await space.answer(tasks[0], 'approve')
  await space.answer(tasks[1], 'reject')
  space.service.runs.stop(run)
  await space.rest(run)
  expect([posted, (await space.run('f')).steps[1].data]).toMatchObject([['a'], [{ id: 'c' }]])
})

test('going on is refused once a later run has taken the items', async () => {
  const { space, posted } = await feed(plain, ['b'])
  const failed = await space.run('f')
  await space.run('f')
  const { stdout } = await space.command('rerun', failed.run, '--json')
  expect(JSON.parse(stdout).error).toContain('Another run has taken 2 items of its list since')
  expect([posted, statusOf(await space.run('f'))]).toEqual([['a', 'b', 'c'], 'quiet'])
})

test('what is only prepared for one post is not lost when that fails', async () => {
  const word = { id: 'word', type: 'set', ...EACH, value: '{{ item.id }}' }
  const { space, posted } = await feed(
    (post) => inLine(FEED, NEW, word, post({}, '{{ incoming.data.join() }}')),
    ['abc'],
  )
  for (const _ of [1, 2, 3]) await space.run('f')
  expect(posted).toEqual(['abc'])
})

test('nor is it if a group has prepared it', async () => {
  const word = { id: 'word', type: 'set', ...EACH, ...INSIDE, value: '{{ item.id }}' }
  const { space, posted } = await feed(
    (post) => nested(...PAGES, word, post({}, '{{ incoming.data.flatten().join() }}')),
    ['abc'],
  )
  const ends = []
  for (const _ of [1, 2, 3]) ends.push(statusOf(await space.run('f')))
  expect([ends, posted]).toEqual([['failed', 'done', 'quiet'], ['abc']])
})

test('what the earlier rounds of a loop have posted stays dealt with', async () => {
  const paged = { ...NEW, from: 'steps.feed.data.slice(round, round + 1)' }
  const { space, posted, put } = await feed(
    (post) => {
      const file = inLine(FEED, paged, post())
      return { ...file, edges: [...file.edges, { from: 'post', to: 'new', loop: 3, when: 'round < 2' }] }
    },
    ['c'],
  )
  expect((await space.run('f')).status).toBe('failed')
  expect((await stateOf(space)).items).toMatchObject([{ dealt: 2 }])
  put('cab')
  await space.run('f')
  expect(posted).toEqual(['a', 'b', 'c'])
})

test('first_run: none holds for every item of a group', async () => {
  const [pages, last] = [PAGES.slice(0, -1), { ...PAGES.at(-1), first_run: 'none' }]
  const { space, posted, put } = await feed((post) => nested(...pages, last, post({ ...EACH, ...INSIDE })))
  await space.run('f')
  put('abcd')
  await space.run('f')
  expect(posted).toEqual(['d'])
})

test('a waiting run holds its items: Stop lets them go, and Reject deals with them', async () => {
  const { space, put } = await feed(() => inLine(FEED, NEW, ASK))
  const idsOf = ({ steps }) => steps[1].data.map(({ id }) => id).join('')
  const first = await space.run('f')
  put('abcd')
  const second = await space.run('f')
  expect(idsOf(second)).toBe('d')
  expect(second.events).toContainEqual(
    expect.objectContaining({ message: `1 of 4 items is new. Run ${first.run}, which has not ended, has 3.` }),
  )
  expect((await stateOf(space, '--forget')).items[0].held).toHaveLength(2)
  space.service.runs.stop(first.run)
  await space.rest(first.run)
  expect((await space.answer(second.tasks[0], 'reject')).status).toBe('rejected')
  expect(idsOf(await space.run('f'))).toBe('abc')
})

test('with nothing new it takes no link, not even Otherwise, and needs no result', async () => {
  const { space, posted } = await feed((post) => {
    const file = { ...plain(post), result: '{{ steps.post.text }}' }
    file.edges[1].default = true
    return file
  })
  expect(statusOf(await space.run('f'))).toBe('done')
  const quiet = await space.run('f')
  expect(quiet).toMatchObject({
    status: 'done',
    quiet: true,
    output: '',
    links: [{}, { taken: false, why: 'Nothing is new.' }],
  })
  expect([posted.length, space.service.runs.summaries(space.folder, 'f', 1)[0].mark]).toEqual([3, 'quiet'])
})

test('first_run: none starts from what is there, an empty list too', async () => {
  const { space, posted, put } = await feed((post) => inLine(FEED, { ...NEW, first_run: 'none' }, post()))
  for (const ids of ['abc', 'abcd']) {
    put(ids)
    await space.run('f')
  }
  await space.command('state', 'f', '--forget', 'new')
  for (const ids of ['', 'a']) {
    put(ids)
    await space.run('f')
  }
  expect(posted).toEqual(['d', 'a'])
})

test('a partial run, a run with a pin and a saved test claim nothing', async () => {
  const { space, posted, file } = await feed(plain)
  const { debugging } = space.service
  const tryOut = async (until) =>
    space.rest(await debugging.tryOut({ workspace: space.folder, name: 'f', input: '', inputs: {} }, until))
  const partial = await tryOut('new')
  debugging.pin(partial.run, 'feed', likenessOf('feed', readWorkflow(file, () => undefined).workflow))
  await tryOut()
  expect((await stateOf(space)).items).toEqual([])

  const [whole, quiet] = [await space.run('f'), await space.run('f')]
  await space.command('state', 'f', '--forget')
  for (const { run } of [whole, quiet]) expect((await debugging.saveTest(run)).status).toBe('passed')
  expect([posted.join(''), (await stateOf(space)).items]).toEqual(['abcabc', []])
})

test('its items follow a step, a workflow and a workspace that are renamed', async () => {
  const { space, posted } = await feed(plain)
  await space.run('f')
  space.workflow('f', space.read('.agents/workflows/f.flow.yaml').replaceAll('"new"', '"unseen"'))
  expect((await stateOf(space)).items).toMatchObject([{ name: 'unseen', dealt: 3 }])
  space.service.workflows.rename(space.folder, 'f', 'g')
  const moved = path.join(space.folder, '../moved')
  fs.renameSync(space.folder, moved)
  space.service.locator.recognise(moved)
  expect([statusOf(await space.run('g', { workspace: moved })), posted.length]).toEqual(['quiet', 3])
})

test('a key that is missing fails, and one that is repeated is passed on once', async () => {
  const { space, posted } = await feed(plain)
  space.write('feed.json', '[{"id": 1}, {"id": null}]')
  expect((await space.run('f')).error).toMatch(/"new".*"key" is null for item 2/)
  space.write('feed.json', '{"items": [{"id": 1}]}')
  expect((await space.run('f')).error).toContain('Set "from" to incoming.data.items.')
  space.write('feed.json', '[{"id": 1}, {"id": 2}, {"id": "1", "more": true}]')
  const warning = (await space.run('f')).events.find(({ type }) => type === 'warning')
  expect(warning).toMatchObject({ step: 'new', message: expect.stringContaining('Item 3 has the key "1" of item 1') })
  expect(posted).toEqual(['1', '2'])
})

test('processes that run at once share the items out', async () => {
  const { space, posted, put } = await feed(plain)
  put('abcdefgh')
  const ends = await Promise.all([1, 2, 3].map(() => space.spawn('run', 'f').ended))
  expect([ends.map(({ code }) => code), posted.join('')]).toEqual([[0, 0, 0], 'abcdefgh'])
})

test.each([
  ['a repeated step', 'skip'],
  ['a group', 'skip'],
  ['a group', 'fail'],
])('a run that is killed during %s keeps its items, until the answer is %s', async (way, action) => {
  const { space, posted, hooks } = await feed(WAYS[way])
  const { child, ended } = space.spawn('run', 'f')
  hooks.before = async (name) => name === 'b' && child.kill('SIGKILL') && ended
  await ended
  expect([statusOf(await space.run('f')), posted]).toEqual(['quiet', ['a', 'b']])

  const [{ run }] = (await stateOf(space)).items[0].held
  await space.answer((await space.rest(run)).tasks[0], action)
  await space.run('f')
  expect(posted.join('')).toBe(action === 'skip' ? 'abc' : 'abcb')
})

test('a file is known by its bytes, whatever its name', async () => {
  const { space } = await withServer()
  const read = { id: 'read', type: 'read_file', path: '{{ input }}', as: 'file' }
  space.workflow('f', inLine(read, { id: 'new', type: 'only_new' }))
  async function arrives(name, content) {
    space.write(name, content)
    return statusOf(await space.run('f', { input: name }))
  }
  expect(await arrives('bill.txt', 'March')).toBe('done')
  expect(await arrives('bill (1).txt', 'March')).toBe('quiet')
  expect(await arrives('bill.txt', 'April')).toBe('done')
})

test.each([
  [{}, 'abc'],
  [{ forget_gone: true }, 'abcba'],
])('with %j, an item that has gone and come back is posted as in %s', async (settings, wanted) => {
  const { space, posted, put } = await feed((post) => inLine(FEED, { ...NEW, ...settings }, post()))
  for (const ids of ['abc', 'ac', 'abc', 'abc', '', 'a']) {
    put(ids)
    await space.run('f')
  }
  expect(posted.join('')).toBe(wanted)
})

test('what is gone cannot be told from one part of a list', async () => {
  const { space } = await feed(() => nested(FEED, { ...GROUP, ...EACH }, { ...NEW, ...INSIDE, forget_gone: true }))
  await expect(space.run('f')).rejects.toThrow('would forget the others')

  space.workflow('part', { nodes: [{ id: 'new', type: 'only_new', forget_gone: true }] })
  space.workflow('f', inLine(FEED, { id: 'call', type: 'workflow', workflow: 'part', ...EACH }))
  expect(await space.run('f')).toMatchObject({ status: 'failed', error: expect.stringContaining('forget the others') })
})

test('going on from a group’s failed item does that item alone, though the run had dealt with it', async () => {
  const each = { ...GROUP, ...EACH, keep_going: true }
  const { space, posted } = await feed((post) => nested(FEED, each, { ...NEW, ...INSIDE }, post(INSIDE)), ['b'])
  const { run, status } = await space.run('f')
  expect([status, posted]).toEqual(['done', ['a', 'c']])
  expect(await space.spawn('rerun', run, '--yes').ended).toMatchObject({ code: 0 })
  expect(posted).toEqual(['a', 'c', 'b'])
})
