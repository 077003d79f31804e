import { describe, expect, test } from 'vitest'
import { everythingOverHttp, everythingOverStdio, unrulyServer } from '../connectors/mcp/testing/servers.ts'
import { isRunning } from '../connectors/processes/testing/workspace.ts'
import { stopClock } from '../testing/clock.ts'
import { addScript, addServer, chain } from './testing/spaces.ts'

// The steps that start other programs: script and mcp_call.

const SCRIPT = { type: 'script', skill: 'kit', script: 'job' }
const tool = (name, settings = {}) => ({ type: 'mcp_call', server: 'kit', tool: name, ...settings })

/** As `npx` does, the shell stays between us and the server. */
function behindShell({ command, args, env }) {
  return { command: 'sh', args: ['-c', '"$@"; exit', 'sh', command, ...args], env }
}

async function pidIn(space, file) {
  await expect.poll(() => space.read(file)).toMatch(/\d\n/)
  return Number(space.read(file))
}

describe('script', () => {
  test('gets its arguments and the input with no shell between, and gives JSON', async () => {
    const space = chain([{ ...SCRIPT, args: ['{{ 1 + 1 }}', '$HOME'] }])
    addScript(space, 'job.js', 'console.log(JSON.stringify(process.argv.slice(2)))')
    expect((await space.run('flow', { input: 'a; `b`' })).data).toEqual(['2', '$HOME', 'a; `b`'])
  })

  test('always holds only while the file is the same, and so does a yes that waited', async () => {
    const space = chain([SCRIPT], 'auto')
    addScript(space, 'job.sh', 'echo one')
    await space.answer((await space.run('flow')).tasks[0], 'always')
    expect((await space.run('flow')).output).toBe('one\n')
    addScript(space, 'job.sh', 'echo two')
    const { tasks } = await space.run('flow')
    addScript(space, 'job.sh', 'echo three')
    expect(await space.answer(tasks[0], 'approve')).toMatchObject({
      status: 'waiting',
      tasks: [{ title: 'Run kit/job?' }],
    })
  })

  test.each(['Stop', 'Ctrl-C', 'a time limit'])('%s ends its whole tree', async (how) => {
    const space = chain([{ ...SCRIPT, timeout: '1h' }])
    addScript(space, 'job.sh', 'sleep 600 & echo $! > pid; wait')
    const command = how === 'Ctrl-C' ? space.spawn('run', 'flow') : undefined
    const started = command ? undefined : await space.start('flow')
    const pid = await pidIn(space, 'pid')
    if (how === 'Stop') space.service.runs.stop(started)
    if (how === 'a time limit') stopClock().pass(3_600_001)
    command?.child.kill('SIGINT')
    await (command?.ended ?? space.rest(started))
    await expect.poll(() => isRunning(pid)).toBe(false)
    expect(space.service.runs.heads(space.folder)[0].status).toBe(how === 'a time limit' ? 'failed' : 'stopped')
  })

  test('its whole tree ends with a Stepwell that is killed', async () => {
    const space = chain([SCRIPT])
    // Its input ends only once Stepwell has finished starting it.
    addScript(space, 'job.sh', 'cat; sleep 60 & echo $! > pid; wait')
    const { child } = space.spawn('run', 'flow')
    const pid = await pidIn(space, 'pid')
    child.kill('SIGKILL')
    await expect.poll(() => isRunning(pid)).toBe(false)
  })

  test('what it leaves running when it ends by itself outlives the command', async () => {
    const space = chain([SCRIPT])
    addScript(space, 'job.sh', '(until [ -e go ]; do sleep 0.05; done; echo > alive) > /dev/null 2>&1 &')
    expect((await space.spawn('run', 'flow').ended).code).toBe(0)
    space.write('go', '')
    await expect.poll(() => space.read('alive')).toBe('\n')
  })
})

describe('mcp_call', () => {
  test.each(['stdio', 'http'])('calls a tool over %s, and the command then exits', async (kind) => {
    const space = chain([tool('get-sum', { arguments: { a: '{{ double(input) }}', b: 3 } })])
    addServer(space, kind === 'stdio' ? everythingOverStdio() : (await everythingOverHttp()).server)
    expect(await space.spawn('run', 'flow', '2').ended).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('is 5'),
    })
  })

  test('the server is reused, and always holds only while its command is the same', async () => {
    const space = chain([tool('pid')], 'auto')
    addServer(space, unrulyServer())
    const { tasks } = await space.run('flow')
    expect(space.service.tasks.get(tasks[0].id).details[0].text).toContain('unruly.ts')
    const { output } = await space.answer(tasks[0], 'always')
    expect(await space.run('flow')).toMatchObject({ status: 'done', output })
    addServer(space, unrulyServer({ NODE_OPTIONS: '--no-warnings' }))
    expect((await space.run('flow')).status).toBe('waiting')
  })

  test('Stop cancels the call', async () => {
    const space = chain([tool('hang')])
    space.workflow('ask', { mode: 'bypass', nodes: [{ id: 'a', ...tool('heard') }] })
    addServer(space, unrulyServer())
    const run = await space.start('flow')
    await pidIn(space, 'hanging')
    space.service.runs.stop(run)
    expect((await space.rest(run)).status).toBe('stopped')
    expect((await space.run('ask')).output).toContain('notifications/cancelled')
  })

  test.each([
    ['SIGINT', 1],
    ['SIGTERM', 143],
  ])('after %s the command exits, and leaves no busy server behind a shell', async (signal, code) => {
    const space = chain([tool('hang')])
    addServer(space, behindShell(unrulyServer()))
    const { child, ended } = space.spawn('run', 'flow')
    const pid = await pidIn(space, 'hanging')
    child.kill(signal)
    expect((await ended).code).toBe(code)
    await expect.poll(() => isRunning(pid)).toBe(false)
  })
})
