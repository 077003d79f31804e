import { spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'
import { APP_ROOT } from '../workspace/home.ts'

const REFUND = `mode: ask
nodes:
  - id: ask
    type: human_task
    form:
      data: {amount: 600, pin: ""}
      components:
        - {id: root, component: Column, children: [amount, pin, send]}
        - id: amount
          component: TextField
          label: Amount
          variant: number
          value: {path: /amount}
          checks: [{call: numeric, args: {value: {path: /amount}, max: 500}, message: At most 500}]
        - {id: pin, component: TextField, label: Pin, variant: obscured, value: {path: /pin}}
        - {id: send, component: Button, child: label, action: {event: {name: send}}}
        - {id: label, component: Text, text: Send}
  - {id: save, type: save_file, path: a.txt, input: "{{ incoming.data.amount }} {{ size(incoming.data.pin) }}"}
edges: [{from: ask, to: save}]`

/** Runs the workflow on a terminal made by util-linux's `script`, and types each reply once its prompt is shown. */
async function atTerminal(...exchanges) {
  const space = new TestWorkspace({ refund: REFUND })
  const env = { ...process.env, SHELL: '/bin/sh', NODE: process.execPath, CLI: path.join(APP_ROOT, 'out/main/cli.cjs') }
  const child = spawn('script', ['-qec', 'exec "$NODE" "$CLI" run refund', '/dev/null'], { cwd: space.folder, env })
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
  return { space, code, screen }
}

describe.runIf(process.platform === 'linux')('at a terminal', () => {
  test('a refused answer is asked again, a secret is never shown, and an approval follows', async () => {
    const { space, code, screen } = await atTerminal(
      ['Amount [600]:', '\r'],
      ['Pin:', 'hunter2\r'],
      ['1 Send?', 'what\r'],
      ['1 Send?', '1\r'],
      ['Amount [600]:', '\x1b[A\x1b[A\x1b[A\x1540\r'],
      ['Pin:', '\r'],
      ['1 Send?', 'send\r'],
      ['3 Reject?', 'approve\r'],
    )
    expect([code, space.read('a.txt')]).toEqual([0, '40 7'])
    expect(screen).toContain('Amount: At most 500')
    expect(screen).not.toContain('hunter2')
  })

  test.each([
    ['Ctrl-C', 'stopped', '\x03', 1],
    ['Ctrl-D', 'waiting', '\x04', 3],
  ])('%s leaves the run %s', async (_, status, key, exitCode) => {
    const { space, code } = await atTerminal(['Amount [600]:', key])
    expect(code).toBe(exitCode)
    expect(space.service.runs.heads(space.folder)).toMatchObject([{ status }])
  })
})
