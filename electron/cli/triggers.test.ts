import { expect, test, vi } from 'vitest'
import { atTerminal } from '../testing/terminal.ts'
import { TestWorkspace } from '../testing/workspace.ts'

const until = (holds) => vi.waitFor(holds, { timeout: 20_000 })

test('worker lists, refuses and switches, and serve runs a dropped file and hands its run on at SIGTERM', async () => {
  const space = new TestWorkspace({
    f: { nodes: [{ id: 'think', type: 'agent', instructions: 'Answer.', tools: [] }] },
  })
  const model = await space.model(() => new Promise(() => undefined))
  space.write('.agents/workers/inbox/WORKER.md', '---\nworkflow: f\nwatch: inbox/*\n---\n')
  space.write('.agents/workers/vague/WORKER.md', '---\nworkflow: f\nschedule: now and then\n---\n')

  const [listed, refused] = await Promise.all([space.command('worker', 'list'), space.command('worker', 'on', 'vague')])
  expect(listed.stdout).toMatch(/^inbox +f +off +When a file lands in inbox\/\*$/m)
  expect(listed.stdout).toContain('vague: Line 3: "now and then" is not understood.')
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot be switched on. Line 3') })
  expect(JSON.parse((await space.command('worker', 'on', 'inbox', '--json')).stdout)).toMatchObject([
    { name: 'inbox', workflow: 'f', enabled: true, next: null, last: null },
  ])

  space.write('inbox/a.txt', 'a')
  const first = space.spawn('serve')
  await until(() => expect(model.requests).toHaveLength(1))
  first.child.kill('SIGTERM')
  expect(await first.ended).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('The worker vague has a problem.'),
  })

  await space.model(() => 'Read.')
  space.spawn('serve')
  await until(() =>
    expect(space.service.runs.heads(space.folder)).toMatchObject([{ input: 'inbox/a.txt', output: 'Read.' }]),
  )
  await space.command('worker', 'off', 'inbox')
  expect(space.service.triggers.list(space.folder)[0].enabled).toBe(false)
})

async function switchedOffByAnEdit() {
  const space = new TestWorkspace({ f: { nodes: [{ id: 'say', type: 'set', value: 'As it was' }] } })
  space.write('.agents/workers/inbox/WORKER.md', '---\nworkflow: f\nwatch: inbox/*\n---\n')
  await space.service.triggers.switchOn(space.folder, 'inbox')
  const edit = (value) => space.workflow('f', { nodes: [{ id: 'say', type: 'set', value }] })
  edit('Edited')
  space.write('inbox/a.txt', 'a')
  const backlog = () => {
    edit('Edited again')
    return space.service.triggers.backlog(space.folder, 'inbox')
  }
  return { space, backlog }
}

test.each([
  [[], ['inbox/a.txt']],
  [['--skip-backlog'], []],
])('with no terminal, worker on %j names the files that were missed, and leaves %j to run', async (options, left) => {
  const { space, backlog } = await switchedOffByAnEdit()
  expect((await space.command('worker', 'on', 'inbox', ...options)).stderr).toContain('  inbox/a.txt\n')
  expect(await backlog()).toEqual(left)
})

test.runIf(process.platform === 'linux')('at a terminal it asks, and Ctrl-C leaves the worker off', async () => {
  const { space, backlog } = await switchedOffByAnEdit()
  expect((await atTerminal(space, 'worker on inbox', [['Run or skip?', '\u0003']])).code).toBe(2)
  expect((await atTerminal(space, 'worker on inbox', [['Run or skip?', 'skip\n']])).code).toBe(0)
  expect(await backlog()).toEqual([])
})
