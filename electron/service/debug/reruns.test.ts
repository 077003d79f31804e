import { expect, test } from 'vitest'
import { likenessOf } from '#shared/debug/pins.ts'
import { atTerminal } from '../../testing/terminal.ts'
import { statuses, TestWorkspace } from '../../testing/workspace.ts'
import { agent, append, broken, chain, reused, set, setUp } from './testing/reruns.ts'

test('going on reuses what is unchanged, and runs what was edited and all that follows from it', async () => {
  const { space, asked, rerun } = await setUp({ f: chain(agent('a'), agent('b'), agent('c'), broken('d')) })
  const failed = await space.run('f', { input: 'given' })
  space.workflow(
    'f',
    chain(agent('a', { title: 'A', retry: { attempts: 2 } }), agent('b'), agent('c'), set('d', '{{ input }}')),
  )
  const mended = await rerun(failed)
  expect([mended.output, reused(mended), asked(), mended.usage.cost_usd]).toEqual(['given', ['a', 'b', 'c'], [], 0])
  expect(mended.forecast).toMatchObject({ toRun: ['d'], repeats: [] })
  expect([mended.rerun_of, space.service.runs.receipt(failed.run).status]).toEqual([failed.run, 'failed'])

  await rerun(mended, { from: 'c' })
  expect(asked()).toEqual(['c'])
  space.workflow('f', chain(agent('a'), agent('b', { instructions: 'new' }), agent('c'), set('d', 1)))
  await rerun(mended)
  expect(asked()).toEqual(['new', 'c'])
  await expect(rerun(mended, { from: 'bb' })).rejects.toThrow('no step "bb". Did you mean "b"?')
})

test('a renamed step is still reused, and so is one that reads it', async () => {
  const flow = (id, last) =>
    chain({ ...agent('a'), id }, agent('b', { instructions: `b {{ steps["${id}"].text }}` }), last)
  const { space, asked, rerun } = await setUp({ f: flow('a', broken('c')) })
  const failed = await space.run('f')
  space.workflow('f', flow('first-one', set('c', 1)))
  expect([reused(await rerun(failed)), asked()]).toEqual([['first-one', 'b'], []])
  await rerun(failed, { from: 'a' })
  expect(asked()).toEqual(['a', 'b a'])
})

test('a list goes on at the item that failed, or that is named, and an edit spares the items that it does not touch', async () => {
  const each = (instructions) => chain(agent('each', { instructions, for_each: '[1, 2, 3, 4]', concurrency: 1 }))
  const { space, model, asked, rerun } = await setUp({ f: each('n{{ item }}') }, ({ line }) =>
    line === 'n3' ? { status: 400 } : line,
  )
  const failed = await space.run('f')
  model.script = ({ line }) => line
  const done = await rerun(failed)
  expect([done.data, asked(), done.forecast.reused]).toEqual([
    ['n1', 'n2', 'n3', 'n4'],
    ['n3', 'n4'],
    [{ title: 'each', items: 2 }],
  ])
  expect(done.steps[0].items.map((item) => item.reused)).toEqual([true, true, false, false])

  await rerun(done, { from: 'each', item: 1 })
  expect(asked()).toEqual(['n2', 'n3', 'n4'])
  space.workflow('f', each('n{{ item == 2 ? 20 : item }}'))
  await rerun(done)
  expect(asked()).toEqual(['n20'])
})

test('an effect that would happen again is named beforehand, however many runs ago it was', async () => {
  const { space, model, rerun } = await setUp({ f: chain(agent('a'), append, broken('c')) })
  const failed = await space.run('f')
  const again = await rerun(failed)
  expect([again.forecast.repeats, space.read('log.txt')]).toEqual([[], 'a'])

  const repeats = [{ step: 'log', title: 'log', effects: ['write(log.txt)'], others: 0 }]
  model.script = () => ({ status: 400 })
  const cutShort = await rerun(again, { from: 'a' })
  expect([cutShort.forecast.repeats, statuses(cutShort).log]).toEqual([repeats, 'pending'])
  model.script = () => 'b'
  expect([(await rerun(cutShort)).forecast.repeats, space.read('log.txt')]).toEqual([repeats, 'ab'])
})

test('what an agent’s tools did is named too', async () => {
  const calls = [
    ['write_file', { path: 'a.txt', content: 'x' }],
    ['list_files', {}],
  ]
  const { space, rerun } = await setUp({ f: chain(agent('a', { tools: undefined })) }, ({ results }) =>
    results.length > 0 ? { status: 400 } : { calls },
  )
  const { forecast } = await rerun(await space.run('f'))
  expect(forecast.repeats.map(({ effects }) => effects)).toEqual([['write_file {"path":"a.txt","content":"x"}']])
})

test('earlier rounds, judges’ verdicts and the steps of a called workflow are reused', async () => {
  const outer = {
    nodes: [agent('draft', { instructions: 'draft {{ round }}' }), { id: 'call', type: 'workflow', workflow: 'inner' }],
    edges: [
      { from: 'draft', to: 'draft', loop: 1 },
      { from: 'draft', to: 'call', if: 'Good?' },
    ],
  }
  const { space, asked, rerun } = await setUp({ f: outer, inner: chain(agent('in'), broken('end')) }, () => 'yes')
  const failed = await space.run('f')
  space.workflow('inner', chain(agent('in'), set('end', 'fine')))
  const done = await rerun(failed)
  expect([done.output, asked(), reused(done)]).toEqual(['fine', [], ['draft']])
  expect([reused(await rerun(done)), asked()]).toEqual([['draft', 'call'], []])
})

test('an output is not paid for again because its link’s condition was wrong', async () => {
  const flow = (when) => ({ nodes: [agent('a'), set('b', 1)], edges: [{ from: 'a', to: 'b', when }] })
  const { space, asked, rerun } = await setUp({ f: flow('output.data.nope') })
  const failed = await space.run('f')
  space.workflow('f', flow('output.text == "a"'))
  expect([(await rerun(failed)).output, asked()]).toEqual(['1', []])
})

test('a failure that a link caught is tried again only if no other ended the run', async () => {
  const flow = (last) => ({ nodes: [agent('a'), last], edges: [{ from: 'a', to: 'b', error: true }] })
  const { space, asked, rerun } = await setUp({ f: flow(broken('b')) }, () => ({ status: 400 }))
  const failed = await space.run('f')
  space.workflow('f', flow(set('b', 'handled')))
  const handled = await rerun(failed)
  expect([handled.output, asked()]).toEqual(['handled', []])
  await rerun(handled)
  expect(asked()).toEqual(['a'])
})

test('a run that waits still reuses after a restart, and one that has not ended cannot be gone on from', async () => {
  const flow = (second) => ({
    nodes: [second, agent('a'), agent('b'), { id: 'ask', type: 'human_task' }],
    edges: [
      { from: 'a', to: 'b' },
      { from: 'b', to: 'x' },
      { from: 'x', to: 'ask' },
    ],
  })
  const { space, asked, rerun } = await setUp({ f: flow(broken('x')) })
  const failed = await space.run('f')
  space.workflow('f', { ...flow(set('x', 1)), requires_approval: true })
  const waiting = await rerun(failed)
  await expect(rerun(waiting)).rejects.toThrow('is still waiting')
  space.quit()
  expect([reused(await space.answer(waiting.tasks[0], 'approve')), asked()]).toEqual([['a', 'b'], []])
})

test('one step runs on the last data, up to a step runs what has changed, and neither goes further', async () => {
  const flow = (instructions) => {
    const { nodes, edges, mode } = chain(agent('a', { instructions }), agent('b'), append)
    return { mode, nodes: [...nodes, agent('beside')], edges, result: '{{ steps.log.text }}' }
  }
  const { space, asked, rerun, tryOut } = await setUp({ f: flow('old') })
  const first = await tryOut('a')
  expect([first.output, asked()]).toEqual(['old', ['old']])
  expect(statuses(first)).toEqual({ a: 'done', b: 'pending', log: 'pending', beside: 'pending' })
  const whole = await space.run('f')
  space.workflow('f', flow('new'))

  const alone = await rerun(whole, { from: 'b', reach: 'step' })
  expect([alone.status, alone.output, asked(), reused(alone)]).toEqual(['done', 'b', ['b'], ['a', 'beside']])
  expect([alone.forecast.repeats, space.read('log.txt')]).toEqual([[], 'b'])
  await rerun(alone, { from: 'b', reach: 'up-to' })
  expect(asked()).toEqual(['new', 'b'])
  expect(space.service.runs.read((await space.run('f')).run).run.start.facts.last_success).toBe(whole.started)
})

test('a run up to a step takes its answer while a later step is unfinished, until the workflow is changed', async () => {
  const flow = (more = {}) =>
    chain({ id: 'ask', type: 'human_task', title: 'Go?', ...more }, { id: 'later', type: 'data' })
  const { space, tryOut } = await setUp({ f: flow() })
  const { tasks, versions, runs } = space.service
  const answer = async (receipt) =>
    (await tasks.answer(receipt.tasks[0].id, { action: 'approve', data: {} }, false)).outcome
  const first = await tryOut('ask')
  expect(versions.ofRun(runs.row(first.run)).since).toBe('same')
  expect(await answer(first)).toBe('accepted')
  await space.rest(first.run)
  const second = await tryOut('ask')
  space.workflow('f', flow({ timeout: '1h' }))
  expect(await answer(second)).toBe('changed')
})

test('a pin stands in on the canvas alone, follows its step and its workflow, and is marked', async () => {
  const flow = (id) => chain({ ...agent('a'), id }, set('b', '<{{ incoming.text }}>'))
  const { space, model, asked, rerun, tryOut } = await setUp({ f: flow('a') }, () => 'pinned')
  const { debugging, runs, workflows } = space.service
  const { run } = await tryOut()
  debugging.pin(run, 'a', likenessOf('a', runs.read(run).run.root.graph.workflow))
  model.script = () => 'live'
  asked()
  space.workflow('f', flow('renamed'))

  const pinned = await tryOut()
  expect([pinned.output, pinned.steps[0].pinned, asked()]).toEqual(['<pinned>', true, []])
  expect((await tryOut('renamed')).output).toBe('live')
  for (const origin of ['command', 'chat', 'worker']) expect((await space.run('f', { origin })).output).toBe('<live>')
  expect((await rerun(pinned)).output).toBe('<live>')
  expect((await rerun(pinned, { origin: 'canvas' })).output).toBe('<pinned>')

  space.workflow('f', chain(agent('other', { position: { x: 9, y: 9 } }), set('b', '<{{ incoming.text }}>')))
  expect((await tryOut()).output).toBe('<live>')
  workflows.rename(space.folder, 'f', 'g')
  expect(debugging.pins.list(space.folder, 'g')).toMatchObject([{ preview: 'pinned' }])
})

test('a comparison finds the first difference, and has diffs of prompts, outputs and links', async () => {
  const flow = (instructions, id) => ({
    nodes: [set('no', 0), set('yes', 1), agent('b', { instructions }), { ...agent('a'), id }],
    edges: [
      { from: id, to: 'b' },
      { from: 'b', to: 'yes', when: 'output.text == "new"' },
      { from: 'b', to: 'no', default: true },
    ],
  })
  const { space, rerun } = await setUp({ f: flow('old', 'a') })
  const before = await space.run('f')
  space.workflow('f', flow('new', 'first'))
  const ids = [before.run, (await rerun(before)).run]
  const { steps, first, whole } = space.service.debugging.compare(ids)
  expect(steps.map(({ title, changes }) => [title, ...changes])).toEqual([
    ['no', 'Status'],
    ['yes', 'Status'],
    ['b', 'Settings', 'Prompt', 'Output', 'Links taken'],
    ['first'],
  ])
  expect([first, steps[3].sides.map(({ cost }) => cost), whole]).toEqual([
    2,
    [0.015, 0],
    [{ label: 'Output', diff: '-0\n+1' }],
  ])
  const diffs = space.service.debugging.differences(ids, ['b', 'b']).map(({ diff }) => diff)
  expect(diffs.slice(1)).toEqual([expect.stringContaining('\n-old\n+new\n'), '-old\n+new', '-to no\n+to yes'])
})

test('a comparison of two prompts over a list has the change, and the items that came out otherwise', async () => {
  const flow = (instructions) =>
    chain(agent('each', { instructions, for_each: '["a", "b", "c"]', input: '{{ item }}' }))
  const { space } = await setUp({ f: flow('old') }, ({ line, prompt }) => (/^b$/m.test(prompt) ? line : 'same'))
  const before = await space.run('f')
  space.workflow('f', flow('new'))
  const ids = [before.run, (await space.run('f')).run]
  expect(space.service.debugging.compare(ids).steps.map(({ title, changes }) => [title, ...changes])).toEqual([
    ['each', 'Settings', 'Output of 1 of 3 items'],
    ['Item 2', 'Settings', 'Prompt', 'Output'],
  ])
  expect(space.service.debugging.differences(ids, ['each', 'each'])).toEqual([
    { label: 'Settings', diff: expect.stringContaining('-instructions: old\n+instructions: new') },
    { label: 'Output of 1 of 3 items', diff: '@@ Item 2: b\n-old\n+new' },
  ])
})

test('a comparison shows what Extract found once, and not again as its text', async () => {
  const flow = chain({ id: 'x', type: 'extract', fields: [{ name: 'label' }] })
  const labels = ['old', 'new']
  const { space } = await setUp({ f: flow }, () => JSON.stringify({ label: labels.shift() }))
  const ids = [(await space.run('f')).run, (await space.run('f')).run]
  expect(space.service.debugging.differences(ids, ['x', 'x'])).toEqual([
    { label: 'Output', diff: '-label: old\n+label: new' },
  ])
})

test('an edit of an agent’s file is a change, but a list that failed keeps its finished items', async () => {
  const flow = chain(
    agent('a', { agent: 'one' }),
    agent('each', { agent: 'two', instructions: 'n{{ item }}', for_each: '[1, 2]', concurrency: 1 }),
  )
  const { space, asked, rerun } = await setUp({ f: flow }, ({ line, system }) =>
    line === 'n2' && system.startsWith('Old') ? { status: 400 } : line,
  )
  for (const name of ['one', 'two']) space.write(`.agents/agents/${name}.md`, 'Old.')
  const failed = await space.run('f')
  space.write('.agents/agents/two.md', 'Mended.')
  const done = await rerun(failed)
  expect([done.status, asked()]).toEqual(['done', ['n2']])
  space.write('.agents/agents/one.md', 'Edited.')
  await rerun(done)
  expect(asked()).toEqual(['a', 'n1', 'n2'])
})

test('runs are found by words in any letter case, in large texts too, and by workflow, status, origin and date', async () => {
  const space = new TestWorkspace({ f: chain(set('a', 'Grüße, 100% [sure]')), g: chain(broken('a')) })
  const first = await space.run('f', { input: `needle ${'x'.repeat(5000)}`, origin: 'canvas' })
  const second = await space.run('g', { input: 'ÉCLAIR' })
  const found = (filter) =>
    space.service.overview
      .search(space.folder, filter, 10)
      .map(({ workflow }) => workflow)
      .join('')
  expect(
    [' éclair  NOPE', 'GRÜßE [sure]', 'needle', first.run, '*', 'éclair needle', ''].map((text) => found({ text })),
  ).toEqual(['g', 'f', 'f', 'f', '', '', 'gf'])
  const moment = Date.parse(second.started)
  expect(
    [{ workflow: 'f' }, { mark: 'failed' }, { origin: 'canvas' }, { since: moment }, { before: moment }].map(found),
  ).toEqual(['f', 'g', 'f', 'g', 'f'])
  expect(space.service.overview.workflows(space.folder)).toEqual(['f', 'g'])
})

test('a step that reads an input runs again when the input has gained a default', async () => {
  const flow = (field, last) => ({
    ...chain(set('a', 1), set('b', '{{ inputs.tone }}'), last),
    inputs: [{ name: 'tone', type: 'string', optional: true, ...field }],
  })
  const { space, rerun } = await setUp({ f: flow({}, broken('c')) })
  const failed = await space.run('f')
  space.workflow('f', flow({}, set('c', 1)))
  expect(reused(await rerun(failed))).toEqual(['a', 'b'])
  space.workflow('f', flow({ default: 'warm' }, set('c', '{{ incoming.text }}')))
  const mended = await rerun(failed)
  expect([reused(mended), mended.output]).toEqual([['a'], 'warm'])
})

test('so do the steps behind a link that reads it, and those of a called workflow that were not given it', async () => {
  const tone = (more) => [{ name: 'tone', type: 'string', optional: true, ...more }]
  const routed = (more) => ({
    inputs: tone(more),
    nodes: [set('a', 'A'), set('b', 'B'), set('join', '{{ incoming.text }}')],
    edges: [
      { from: 'a', to: 'join' },
      { from: 'b', to: 'join', when: 'null !=\ninputs.tone' },
    ],
  })
  const inner = (more) => ({ ...chain(agent('first'), set('say', '{{ inputs.tone }}')), inputs: tone(more) })
  const call = (id, inputs) => ({ id, type: 'workflow', workflow: 'inner', inputs })
  const { space, asked, rerun } = await setUp({
    routed: routed({}),
    inner: inner({ default: 'cold' }),
    outer: chain(call('given', { tone: 'dry' }), call('bare', {})),
  })
  const [before, called] = [await space.run('routed'), await space.run('outer')]
  space.workflow('routed', routed({ default: 'warm' }))
  space.workflow('inner', inner({ default: 'warm' }))
  const after = await rerun(before)
  expect([after.output, reused(after)]).toEqual([expect.stringMatching(/A.*B/s), ['a', 'b']])
  const { output, forecast } = await rerun(called)
  expect([output, forecast.reused[0]]).toEqual(['warm', { title: 'given', inside: 2 }])
  expect(asked()).toEqual(['first'])
})

test.runIf(process.platform === 'linux')('at a terminal, an effect is repeated only after a yes', async () => {
  const space = new TestWorkspace({ f: chain(set('a', 'x'), append) })
  const { run } = await space.run('f')
  const typing = (keys) => atTerminal(space, `rerun ${run} --from a`, [['Go on? (yes or no)', keys]])
  for (const refused of await Promise.all(['\r', '\x04'].map(typing))) {
    expect(refused).toEqual({ code: 2, screen: expect.stringMatching(/write\(log\.txt\).*Nothing was run/s) })
  }
  expect([(await typing(' Yes\r')).code, space.read('log.txt')]).toEqual([0, 'xx'])
})
