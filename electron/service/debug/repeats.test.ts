import { expect, test } from 'vitest'
import { warningsOf } from '#shared/debug/forecast.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { debuggingCalls } from './calls.ts'

const read = (id, more = {}) => ({ id, type: 'read_file', path: `${id}.txt`, ...more })
const append = { id: 'log', type: 'save_file', path: 'log.txt', append: true }
const chain = (...nodes) => ({
  mode: 'accept-edits',
  nodes,
  edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id })),
})

/** A run that has failed for want of `a.txt`, which is there now. */
async function failedOnce(...nodes) {
  const space = new TestWorkspace({ f: chain(read('a'), ...nodes) })
  const prepare = ({ run }) => space.service.debugging.prepare({ run, origin: 'command' })
  const rerun = async (earlier) => space.rest((await prepare(earlier)).start())
  const warnings = async (earlier) => warningsOf((await prepare(earlier)).forecast)
  const failed = await space.run('f')
  const failedAgain = await rerun(failed)
  space.write('a.txt', 'row\n')
  return { space, failed, failedAgain, prepare, rerun, warnings }
}

test('what a rerun did is named for every run of its family, under today’s id, and for no other', async () => {
  const { space, failed, failedAgain, rerun, warnings } = await failedOnce(read('b'), append)
  const [stranger, sibling] = [await space.run('f'), await rerun(failed)]
  expect(await warnings(failed)).toEqual([])
  space.write('b.txt', 'row\n')
  const { run } = await rerun(sibling)
  space.workflow('f', chain(read('a'), read('b'), { ...append, id: 'keep' }))
  for (const relative of [failed, failedAgain, sibling])
    expect(await warnings(relative)).toEqual([`keep: write(log.txt), in run ${run}`])
  expect([await warnings({ run }), await warnings(stranger)]).toEqual([[], []])
})

test('of a list, only the items that would run again are named', async () => {
  const each = { ...append, for_each: '["1", "2"]', concurrency: 1, path: '{{ item }}/log.txt' }
  const space = new TestWorkspace({ f: chain({ id: 'a', type: 'set', value: 'row' }, each) })
  const prepare = (run) => space.service.debugging.prepare({ run, origin: 'command' })
  space.settings({ permissions: { deny: ['write(2/**)'] } })
  const failed = await space.run('f')
  space.settings({ permissions: {} })
  await space.rest((await prepare(failed.run)).start())
  expect((await prepare(failed.run)).forecast.repeats).toMatchObject([{ effects: ['write(2/log.txt)'] }])
})

test('a rerun that still waits is told of, with what it has done so far', async () => {
  const ask = { id: 'ask', type: 'human_task' }
  const { failed, rerun, warnings } = await failedOnce(append, ask, { ...append, id: 'later' })
  const { run } = await rerun(failed)
  expect(await warnings(failed)).toEqual([
    `log: write(log.txt), in run ${run}`,
    expect.stringMatching(`^Run ${run} .* has not ended`),
  ])
})

test('a rerun that waits is no hindrance where nothing has an effect', async () => {
  const { failed, rerun, warnings } = await failedOnce({ id: 'ask', type: 'human_task' })
  expect([(await rerun(failed)).status, await warnings(failed)]).toEqual(['waiting', []])
})

test('of two reruns that were prepared side by side, only one starts', async () => {
  const { space, failed, prepare, warnings } = await failedOnce(append)
  const [first, second] = [await prepare(failed), await prepare(failed)]
  await space.rest(first.start())
  expect(second.start).toThrow('another rerun')
  const fromWindow = debuggingCalls(space.service.debugging)['reruns.start']
  await expect(fromWindow({ run: failed.run, agreed: [] })).rejects.toThrow('another rerun')
  expect(space.read('log.txt')).toBe('row\n')
  await space.rest(await fromWindow({ run: failed.run, agreed: await warnings(failed) }))
  expect(space.read('log.txt')).toBe('row\nrow\n')
})

test('with no terminal, an effect is repeated only with --yes', async () => {
  const { space, failed } = await failedOnce(append)
  expect((await space.command('rerun', failed.run)).code).toBe(0)
  expect(await space.command('rerun', failed.run)).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') })
  expect(space.read('log.txt')).toBe('row\n')
  expect([(await space.command('rerun', failed.run, '--yes')).code, space.read('log.txt')]).toEqual([0, 'row\nrow\n'])
})

test('a workflow that an agent was running as a tool when it was stopped is named', async () => {
  const space = new TestWorkspace({
    f: chain({ id: 'a', type: 'agent', agent: 'clerk', instructions: 'Go' }),
    inner: chain({ ...append, input: 'row' }, { id: 'ask', type: 'human_task' }),
  })
  space.write('.agents/agents/clerk.md', '---\ntools: [workflows]\n---\nWork.')
  await space.model(() => ({ calls: [['workflow__inner', {}]] }))
  const { run } = await space.run('f')
  space.service.runs.stop(run)
  await space.end(run)
  const { forecast } = await space.service.debugging.prepare({ run, origin: 'command' })
  expect([space.read('log.txt'), warningsOf(forecast)]).toEqual(['row', ['a: workflow__inner {}']])
})
