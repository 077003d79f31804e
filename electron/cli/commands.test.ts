import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { TestWorkspace } from '../testing/workspace.ts'
import { APP_ROOT } from '../workspace/home.ts'

afterEach(() => vi.unstubAllEnvs())

const WORKFLOWS = {
  hello: `title: Hello
inputs: [{name: times, type: number, default: 1}]
nodes: [{id: a, type: set, value: "Hello {{ input }} {{ inputs.times }}"}]`,
  fails: 'nodes: [{id: a, type: stop, status: failed, message: No tea}]',
  broken: 'nodes:\n  - {id: a, type: sett}',
  save: 'mode: ask\nnodes: [{id: a, type: save_file, path: out/a.txt}]',
  asks: 'nodes: [{id: a, type: human_task, instructions: Ready?}]',
  later: 'nodes: [{id: a, type: timer, wait: 1d}]',
}

async function json(space, ...args) {
  const { code, stdout } = await space.command(...args, '--json')
  return { code, value: JSON.parse(stdout) }
}

test('the executable finds its runtime from any folder, and passes the exit code on', () => {
  const { folder, home } = new TestWorkspace(WORKFLOWS)
  const stepwell = (...args) =>
    spawnSync(path.join(APP_ROOT, manifest.bin.stepwell), args, { cwd: home, encoding: 'utf8' })
  expect(stepwell('--version')).toMatchObject({ status: 0, stdout: `${manifest.version}\n` })
  expect(stepwell('-C', folder, 'run', 'fails')).toMatchObject({ status: 1, stderr: expect.stringContaining('No tea') })
})

test('--help lists the commands', async () => {
  const { code, stdout } = await new TestWorkspace().command('--help')
  expect(code).toBe(0)
  for (const name of ['run', 'answer', 'resume', 'stop', 'check', 'list', 'runs', 'show', 'tasks']) {
    expect(stdout).toContain(`\n  ${name} `)
  }
})

test('run prints the output alone, and runs and show find it again', async () => {
  const space = new TestWorkspace(WORKFLOWS)
  const ran = await space.command('run', '.agents/workflows/hello.flow.yaml', 'you', '--inputs', '{"times": 2}')
  expect(ran).toMatchObject({ code: 0, stdout: 'Hello you 2\n', stderr: expect.stringContaining('a: Done') })
  const [head] = (await json(space, 'runs', 'hello')).value
  expect(head).not.toHaveProperty('steps')
  expect((await json(space, 'show', head.run)).value).toMatchObject({ input: 'you', steps: [{ status: 'done' }] })
})

test.each([
  [['rnu'], 'Did you mean "run"?'],
  [['run', 'hello', '--fast'], 'Unknown option'],
  [['run', 'helo'], 'Did you mean "hello"?'],
  [['run', 'broken'], '2:13 (a) There is no step type'],
  [['run', 'hello', '--inputs', '[]'], 'needs a JSON object'],
  [['run', 'hello', '--inputs', '{"times": "x"}'], 'needs a number'],
  [['run', 'hello', '--approve', 'all'], 'needs a rule'],
  [['run', 'hello', '--policy', 'gone.yaml'], 'no such file'],
  [['-C', 'gone', 'list'], 'There is no folder'],
  [['show', 'x'], 'There is no run'],
])('%j does nothing, and says why', async (args, words) => {
  const space = new TestWorkspace(WORKFLOWS)
  const { code, stdout, stderr } = await space.command(...args, '--json')
  expect([code, JSON.parse(stdout)]).toEqual([2, { error: stderr.trim() }])
  expect(stderr).toContain(words)
  expect(space.service.runs.heads(space.folder)).toEqual([])
})

test('check prints its list whatever it finds, and list exits with 0', async () => {
  const space = new TestWorkspace(WORKFLOWS)
  const problem = { severity: 'error', step: 'a', field: 'type', line: 2, column: 13, message: expect.any(String) }
  expect(await json(space, 'check', 'save', 'broken')).toEqual({
    code: 2,
    value: [
      { workflow: 'save', problems: [], effects: ['write(out/a.txt)'] },
      { workflow: 'broken', problems: [problem], effects: [] },
    ],
  })
  expect(await space.command('check', 'hello')).toMatchObject({ code: 0, stdout: 'hello: no problems\n' })
  expect(await space.command('list')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/broken +1\n.*hello +Hello/s),
  })
  space.settings({ web: 'off' })
  expect(await space.command('check', 'hello')).toMatchObject({
    code: 2,
    stdout: 'hello: no problems\n',
    stderr: expect.stringContaining('settings.yaml, line 2'),
  })
})

test.each([
  [[], 3],
  [['--approve', 'write(out/**)'], 0],
  [['--approve', 'write(other/**)'], 3],
  [['--approve', 'write', '--reject', 'write:out/a.txt'], 1],
  [['--policy', 'policy.yaml'], 0],
])('a write with %j exits with %d', async (args, code) => {
  const space = new TestWorkspace(WORKFLOWS)
  space.write('policy.yaml', 'allow: [write]')
  expect((await space.command('run', 'save', 'text', ...args)).code).toBe(code)
  expect(space.read('out/a.txt')).toBe(code === 0 ? 'text' : undefined)
})

test('away from a terminal a task waits for the answer command', async () => {
  const space = new TestWorkspace(WORKFLOWS)
  expect(await space.command('run', 'asks')).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/Ready\? +approve, reject/),
  })
  const [{ id }] = (await json(space, 'tasks')).value
  expect((await space.command('answer', id, 'maybe')).code).toBe(2)
  space.workflow('asks', WORKFLOWS.hello)
  expect(await space.command('answer', id, 'approve')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--as-started'),
  })
  const answered = await space.command('answer', id, 'approve', '--data', '{"note": "Go"}', '--as-started')
  expect(answered).toMatchObject({ code: 0, stdout: 'action: approve\nnote: Go\n' })
})

test('a long wait is left waiting, and can be stopped', async () => {
  const space = new TestWorkspace(WORKFLOWS)
  const { code, value } = await json(space, 'run', 'later')
  expect(code).toBe(3)
  expect(await json(space, 'stop', value.run)).toMatchObject({ code: 0, value: { status: 'stopped' } })
  expect((await space.command('resume', value.run)).code).toBe(1)
})

test.runIf(process.platform === 'linux')(
  'with no display, the starter workflow runs in place of the window',
  async () => {
    for (const name of ['DISPLAY', 'WAYLAND_DISPLAY']) vi.stubEnv(name, undefined)
    const space = new TestWorkspace()
    expect(await space.command()).toMatchObject({ code: 0, stdout: expect.stringContaining('/welcome: done') })
    expect(await space.command('.')).toMatchObject({ code: 2, stderr: expect.stringContaining('no display') })
  },
)

test('a word too many is refused by a command under another too', async () => {
  const { code, stderr } = await new TestWorkspace().command('secret', 'list', 'mine')
  expect([code, stderr]).toEqual([2, expect.stringContaining('Too many arguments')])
})
