import { expect, test } from 'vitest'
import { inLine } from '../testing/flows.ts'
import { TestWorkspace } from '../testing/workspace.ts'

const COUNT = { id: 'count', type: 'remember', name: 'n', value: '{{ has(state.n) ? state.n + 1 : 1 }}' }
const show = (id) => ({ id, type: 'set', value: '{{ state.n }}' })
const COUNTER = {
  ...inLine(show('before'), COUNT, show('after')),
  result: '{{ steps.before.text }} {{ steps.after.text }}',
}

test('later steps and runs read it, until it is forgotten', async () => {
  const space = new TestWorkspace({ f: COUNTER })
  expect([(await space.run('f')).output, (await space.run('f')).output]).toEqual(['null 1', '1 2'])
  expect((await space.command('state', 'f')).stdout).toMatch(/Value +n +2 /)
  expect((await space.command('state', 'f', '--forget', 'm')).stderr).toContain('keeps nothing called "m"')
  await space.command('state', 'f', '--forget', 'n')
  expect((await space.run('f')).output).toBe('null 1')
})

test('a called workflow has a state of its own, which its calls share', async () => {
  const calls = { id: 'call', type: 'workflow', workflow: 'f', for_each: '[1, 2]', input: '{{ item }}', concurrency: 1 }
  const space = new TestWorkspace({
    f: COUNTER,
    outer: { ...inLine(calls), result: '{{ [steps.call.data, state.n] }}' },
  })
  expect((await space.run('outer')).data).toEqual([['null 1', '1 2'], null])
  expect((await space.run('f')).output).toBe('2 3')
})

test('going on does not count twice, and a test has the state that its run had', async () => {
  const read = { id: 'read', type: 'read_file', path: 'there.txt' }
  const space = new TestWorkspace({ f: inLine(COUNT, read, show('after')) })
  await space.run('f')
  const failed = await space.run('f')
  space.write('there.txt', '')
  const rerun = JSON.parse((await space.command('rerun', failed.run, '--json')).stdout)
  expect(rerun.output).toBe('2')
  expect(await space.service.debugging.saveTest(rerun.run)).toMatchObject({ status: 'passed' })
  expect((await space.run('f')).output).toBe('3')
})

test('a file that is remembered can be opened by the next run', async () => {
  const read = { id: 'read', type: 'read_file', path: 'a.txt', as: 'file' }
  const save = {
    id: 'save',
    type: 'save_file',
    path: 'b.txt',
    input: '{{ state.last }}',
    skip_if: 'state.last == null',
  }
  const keep = { id: 'keep', type: 'remember', name: 'last', value: '{{ incoming.data }}' }
  const space = new TestWorkspace({ f: inLine(save, read, keep) })
  space.settings({ mode: 'bypass' })
  for (const text of ['one', 'two']) {
    space.write('a.txt', text)
    await space.run('f')
  }
  expect(space.read('b.txt')).toBe('one')
})

test('the check warns of a name that nothing remembers', async () => {
  const space = new TestWorkspace({ f: inLine(COUNT, { id: 'typo', type: 'set', value: '{{ state.m }}' }) })
  expect((await space.command('check')).stdout).toContain(
    'No step here remembers "m", so it is null. Did you mean "n"?',
  )
})

test('items that would count over each other are stopped, and one at a time all count', async () => {
  const counting = (concurrency) => ({
    nodes: [
      { id: 'each', type: 'group', for_each: '[1, 2, 3]', concurrency },
      { ...COUNT, parent: 'each' },
    ],
    result: '{{ state.n }}',
  })
  const space = new TestWorkspace({ together: counting(), single: counting(1) })
  const { stdout, stderr } = await space.command('check', 'together')
  expect(stdout + stderr).toContain('Give "each" a "concurrency" of 1')
  expect((await space.run('single')).data).toBe(3)
})
