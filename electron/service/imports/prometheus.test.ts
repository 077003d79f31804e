import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { startSkilledAgent } from '../../connectors/a2a/testing/skilled-agent.ts'
import { fixture, importInto, openSpace } from '../../testing/imports.ts'
import { statuses } from '../../testing/workspace.ts'

const step = (id, rest = {}) => ({ id, skill_id: id, ...rest })

/** No call ends until so many are under way, and then only after a pause in which one too many would show. */
function meeting(count) {
  const met = Promise.withResolvers()
  let arrived = 0
  return (result) => async () => {
    if (++arrived === count) met.resolve()
    await met.promise
    return sleep(40, result)
  }
}

async function surveying() {
  const space = openSpace()
  const together = meeting(2)
  const agent = await startSkilledAgent({
    get_bridge: () => ({ result: { span_m: 120, paint: null }, drawings: ['plan.pdf'] }),
    assess_wind: together('Sways a little'),
    assess_rust: together({ rust: 'light' }),
    assess_load: together({ result: { tonnes: 40 } }),
    write_report: () => ({ result: { verdict: 'sound' }, took: 3 }),
  })
  const [imported] = await importInto(space, fixture('bridge-survey.yaml').replace('http://surveyor.test', agent.url))
  async function run(more = {}) {
    const inputs = { bridge_id: 'B7', 'context.wind_kmh': 80, 'context.traffic': 'heavy', ...more }
    const asking = await space.run('civil-bridge-survey', { inputs })
    expect([asking.tasks[0].kind, agent.log]).toEqual(['approval', []])
    return space.answer(asking.tasks[0], 'approve')
  }
  return { space, agent, imported, run }
}

test('a DAG runs in order and two at a time, with the payloads that its bindings describe', async () => {
  const { agent, imported, run } = await surveying()
  expect(imported).toMatchObject({ warnings: [expect.stringMatching(/^matching: /)], problems: [] })
  const receipt = await run()
  expect(receipt).toMatchObject({ status: 'done', data: { verdict: 'sound' } })
  expect([agent.log.slice(0, 2), agent.log.slice(-2), agent.mostAtOnce]).toEqual([
    ['+get_bridge', '-get_bridge'],
    ['+write_report', '-write_report'],
    2,
  ])
  const always = { conversation_id: receipt.run, artifacts: ['plan.pdf'] }
  expect(agent.payloads).toEqual({
    get_bridge: { bridge_id: 'B7', conversation_id: receipt.run },
    assess_wind: { ...always, span: 120, weather: { wind: 80 } },
    assess_rust: { ...always, depth: 3, sample: { from: 'input.nothing', mark: '#1 {{x}}' }, artifacts: ['photo.png'] },
    assess_load: { ...always, traffic: 'heavy', signed_by: ['office'] },
    write_report: {
      ...always,
      bridge: { span_m: 120, paint: null },
      findings: ['Sways a little', { rust: 'light' }],
      tonnes: 40,
    },
  })
})

test('a value that is in the context already skips its step, and optional inputs are sent when given', async () => {
  const { agent, run } = await surveying()
  const receipt = await run({
    'context.bridge': { span_m: 9 },
    'context.tide_m': 2,
    inspector: 'north',
    deputy: 'south',
  })
  expect(statuses(receipt)).toMatchObject({ look_up: 'skipped', report: 'done' })
  expect(agent.payloads.assess_wind).toEqual({ span: 9, weather: { wind: 80, tide: 2 }, conversation_id: receipt.run })
  expect(agent.payloads.assess_load.signed_by).toEqual(['office', 'north', 'south'])
})

test('no skill is called if the agent lacks one of them or does not answer', async () => {
  const space = openSpace()
  const agent = await startSkilledAgent({ a: () => 'A' })
  await importInto(space, { id: 'two', steps: [step('a'), step('b')] }, agent.url)
  expect(await space.run('two')).toMatchObject({ status: 'failed', error: expect.stringContaining('no skill "b"') })
  expect(agent.log).toEqual([])
  agent.close()
  expect(statuses(await space.run('two'))).toEqual({ a: 'pending', b: 'pending' })
})

test('sequential mode runs one ready step at a time, and a step sees what those before it wrote', async () => {
  const space = openSpace()
  const slowly = (result) => () => sleep(20, result)
  const agent = await startSkilledAgent({
    a: slowly({ x: 1 }),
    b: slowly({ y: 2 }),
    c: slowly({ result: 3 }),
    d: () => 'D',
    e: () => ({ result: 3 }),
  })
  const steps = [
    step('c', { depends_on: ['b'], params: { part: { from: 'context.part' } } }),
    step('a', { outputs: [{ to_context: 'part.x', from: 'x' }] }),
    step('b', { outputs: [{ to_context: 'part.y', from: 'y' }] }),
    step('d', { when: { not_in_context: 'part.x' } }),
    step('e'),
  ]
  await importInto(space, { id: 'line', execution: { mode: 'sequential', max_concurrency: 3 }, steps }, agent.url)
  expect(await space.run('line')).toMatchObject({ status: 'done', data: { result: 3 } })
  expect(agent.log.join(' ')).toBe('+a -a +b -b +c -c +e -e')
  expect(agent.payloads.c.part).toEqual({ x: 1, y: 2 })
})

test('parallel mode runs three at once unless told otherwise, and gives the first final step’s result', async () => {
  const space = openSpace()
  const together = meeting(3)
  const ids = ['a', 'b', 'c', 'd', 'e']
  const agent = await startSkilledAgent(Object.fromEntries(ids.map((id) => [id, together(id)])))
  const steps = ids.map((id) => step(id, { is_final: id === 'b' || id === 'd' }))
  await importInto(space, { id: 'wide', execution: { mode: 'parallel' }, steps }, agent.url)
  expect([(await space.run('wide')).output, agent.mostAtOnce]).toEqual(['b', 3])
})

test.each([
  ['fail_fast', { bad: 'failed', after: 'pending', good: 'pending' }, ''],
  ['continue_with_partial', { bad: 'failed', after: 'pending', good: 'done' }, 'Good'],
])('%s', async (on_error, ended, output) => {
  const space = openSpace()
  // The SDK's server logs a skill that fails.
  vi.spyOn(console, 'error').mockImplementationOnce(() => undefined)
  const agent = await startSkilledAgent({
    bad: () => Promise.reject(new Error('No')),
    after: () => 'After',
    good: () => 'Good',
  })
  const steps = [step('bad'), step('after', { depends_on: ['bad'], is_final: true }), step('good')]
  await importInto(space, { id: 'job', execution: { on_error }, steps }, agent.url)
  const run = await space.run('job')
  expect([run.status, statuses(run), run.output]).toEqual(['failed', ended, output])
})

test('a template with no agent is imported, and cannot run until it has one', async () => {
  const space = openSpace()
  const [imported] = await importInto(space, { id: 'job', steps: [step('a'), step('b')] })
  expect(imported.warnings).toEqual([expect.stringContaining('No agent is named')])
  expect(imported.problems).toEqual([{ severity: 'error', message: 'a and 1 more: Fill in "url".' }])
  await expect(space.run('job')).rejects.toThrow('cannot run')
})

test('a number in a path is a list’s index or a record’s key, whichever the result holds', async () => {
  const space = openSpace()
  const agent = await startSkilledAgent({ a: () => ({ years: { 2024: 'wet' }, days: ['dry'] }), b: () => 'B' })
  const optional = (path) => ({ from: `step.a.${path}`, optional: true })
  const params = {
    needed: { from: 'step.a.years.2024' },
    year: optional('years.2024'),
    noYear: optional('years.1'),
    day: optional('days.0'),
    noDay: optional('days.1'),
  }
  await importInto(space, { id: 'job', steps: [step('a'), step('b', { params })] }, agent.url)
  const { run } = await space.run('job')
  expect(agent.payloads.b).toEqual({ needed: 'wet', year: 'wet', day: 'dry', conversation_id: run })
})

test('braces, quotes and emoji in a value reach the skill as they are', async () => {
  const space = openSpace()
  const agent = await startSkilledAgent({ a: () => 'A' })
  const texts = [
    '{{',
    '{{ 1 }}',
    '{{\n',
    '{{{secrets:x}}}',
    '{secrets:x}',
    `"'\\ }} 👩\u200D🔧\u00A0\u2028`,
    ' a: #b\n',
  ]
  const params = { texts, gapped: [...texts, { from: 'input.none', optional: true }] }
  await importInto(space, { id: 'job', steps: [step('a', { params })] }, agent.url)
  const { run } = await space.run('job')
  expect(agent.payloads.a).toEqual({ texts, gapped: texts, conversation_id: run })
})
