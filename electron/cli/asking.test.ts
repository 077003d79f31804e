import { describe, expect, test } from 'vitest'
import { atTerminal } from '../testing/terminal.ts'
import { TestWorkspace } from '../testing/workspace.ts'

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

async function runRefund(...exchanges) {
  const space = new TestWorkspace({ refund: REFUND })
  return { space, ...(await atTerminal(space, 'run refund', exchanges)) }
}

describe.runIf(process.platform === 'linux')('at a terminal', () => {
  test('a refused answer is asked again, a secret is never shown, and an approval follows', async () => {
    const { space, code, screen } = await runRefund(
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
    const { space, code } = await runRefund(['Amount [600]:', key])
    expect(code).toBe(exitCode)
    expect(space.service.runs.heads(space.folder)).toMatchObject([{ status }])
  })
})
