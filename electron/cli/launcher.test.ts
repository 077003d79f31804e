import { spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'
import { APP_ROOT } from '../workspace/home.ts'

const LAUNCHER = path.join(APP_ROOT, 'scripts/stepwell.js')

/** Starts a program, kills it once the command has said `ready`, and gives all that was said until the command ended. */
async function killed(space, program, args, ready, env = {}) {
  const child = spawn(program, args, { cwd: space.folder, detached: true, env: { ...process.env, ...env } })
  let [said, hasEnded] = ['', false]
  onTestFinished(() => void (hasEnded || process.kill(-child.pid, 'SIGKILL')))
  child.stderr.on('data', (text) => (said += text))
  await expect.poll(() => said, { timeout: 20_000 }).toContain(ready)
  child.kill('SIGKILL')
  // The command shares the launcher's output, which closes only when both have ended.
  await once(child, 'close')
  hasEnded = true
  return said
}

describe.skipIf(process.platform === 'win32')('when its launcher is killed', () => {
  test('serve stops', async () => {
    expect(await killed(new TestWorkspace(), process.execPath, [LAUNCHER, 'serve'], 'Serving')).toContain('Stopping.')
  })

  test('a command that follows a run ends, and leaves the run waiting', async () => {
    const space = new TestWorkspace({ f: { nodes: [{ id: 'wait', type: 'timer', wait: '1d' }] } })
    await killed(space, process.execPath, [LAUNCHER, 'run', 'f', '--wait'], 'wait: ')
    expect(space.service.runs.heads(space.folder)).toMatchObject([{ status: 'waiting' }])
  })

  test.runIf(process.platform === 'linux')('serve stops though a shell lies between it and npm', async () => {
    // As npm runs a script. The last command keeps the shell from giving its place to the first.
    const npm = `child_process.spawn('sh', ['-c', '"$0" "$1" serve; true', ...process.argv], { stdio: 'inherit' })`
    const env = { npm_lifecycle_event: 'npx', npm_lifecycle_script: 'stepwell' }
    expect(await killed(new TestWorkspace(), process.execPath, ['-e', npm, LAUNCHER], 'Serving', env)).toContain(
      'Stopping.',
    )
  })
})
