import { spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { APP_ROOT } from '../workspace/home.ts'
import type { TestWorkspace } from './workspace.ts'

/** Runs a command on a terminal made by util-linux's `script`, and types each reply once its prompt is shown. */
export async function atTerminal(
  space: TestWorkspace,
  command: string,
  exchanges: [prompt: string, keys: string][],
): Promise<{ code: number | null; screen: string }> {
  const env = { ...process.env, SHELL: '/bin/sh', NODE: process.execPath, CLI: path.join(APP_ROOT, 'out/main/cli.cjs') }
  const child = spawn('script', ['-qec', `exec "$NODE" "$CLI" ${command}`, '/dev/null'], { cwd: space.folder, env })
  onTestFinished(() => void child.kill('SIGKILL'))
  const closed = once(child, 'close')
  let screen = ''
  child.stdout.on('data', (chunk) => {
    screen += chunk
  })
  let seen = 0
  for (const [prompt, keys] of exchanges) {
    await expect.poll(() => screen.slice(seen)).toContain(prompt)
    seen = screen.length
    child.stdin.write(keys)
  }
  const [code] = await closed
  return { code, screen }
}
