import fs from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { likenessOf } from '#shared/debug/pins.ts'
import * as registry from '../../steps/registry.ts'
import { inLine, withServer } from '../../testing/flows.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

const TRIAL = { trial: true }
const save = { id: 'save', type: 'save_file', path: 'a.md' }

test('a trial reads and asks models, does and asks about nothing else, and shows what it would have', async () => {
  const { space, post, requests } = await withServer()
  const calls = [
    ['write_file', { path: 'b.md', content: 'Bee' }],
    ['run_script', { skill: 'kit', script: 'touch' }],
  ]
  const model = await space.model(({ results }) => (results.length > 0 ? 'Done' : { calls }))
  space.settings({
    permissions: { ask: ['write', 'script', 'email', 'mcp(tools:go)'] },
    email: { main: { host: '127.0.0.1', port: 1, from: 'me@example.com' } },
  })
  space.write('a.md', 'old')
  space.write('.agents/skills/kit/SKILL.md', '---\nname: kit\ndescription: A kit\n---\n')
  space.write('.agents/skills/kit/scripts/touch.mjs', `import fs from 'node:fs'; fs.writeFileSync('touched', '')`)
  space.write('.agents/agents/doer.md', '---\ntools: [write_file, scripts]\n---\nDo it.')
  space.workflow('inner', inLine(post('inner', { repeatable: true })))
  space.workflow(
    'flow',
    inLine(
      post('get', { method: 'GET' }),
      save,
      { id: 'script', type: 'script', skill: 'kit', script: 'touch' },
      { id: 'sql', type: 'data', database: 'a.db', allow_writes: true, sql: 'CREATE TABLE a (b)' },
      { id: 'mail', type: 'email', to: ['you@example.com'], subject: 'Hello' },
      { id: 'call', type: 'workflow', workflow: 'inner' },
      { id: 'agent', type: 'agent', agent: 'doer', instructions: 'Go', memory: 'key' },
      { id: 'keep', type: 'remember', name: 'last', value: 1 },
      { id: 'new', type: 'only_new', from: '[1, 2]' },
    ),
  )
  const { code, stdout } = await space.command('run', 'flow', '--trial', '--json')
  const receipt = JSON.parse(stdout)
  expect([receipt.error, code, receipt.trial, receipt.data]).toEqual([null, 0, true, [1, 2]])
  expect([requests.map(({ method }) => method), space.read('a.md')]).toEqual([['GET'], 'old'])
  expect(fs.readdirSync(space.folder).sort()).toEqual(['.agents', 'a.md'])
  const { files, actions } = receipt.changes
  expect([files, actions.map(({ path }) => path)]).toEqual([
    [],
    ['save', 'script', 'sql', 'mail', 'call/inner', 'agent', 'agent'],
  ])
  expect(actions[0].details[0].text).toContain('-old\n+ok')
  expect(actions[3].details[0].text).toContain('Subject: Hello')
  expect(model.requests[1].results[1]).toContain('not carried out')
  expect(receipt.events.filter(({ type }) => type === 'warning').map(({ step }) => step)).toEqual(['script', 'sql'])
  expect(space.service.states.show(space.folder, 'flow')).toEqual({ values: [], items: [], conversations: [] })
})

test('a trial fails where a rule would refuse the real run', async () => {
  const space = new TestWorkspace({ flow: inLine(save) })
  const rules = { allow: [], ask: [], deny: ['write'] }
  expect((await space.run('flow', { ...TRIAL, input: 'a', rules })).error).toContain('is refused')
})

test('a step that has permission for a change does nothing more, however it records that', async () => {
  const space = new TestWorkspace({ flow: inLine({ id: 'a', type: 'set', value: 1 }) })
  onTestFinished(() => void vi.restoreAllMocks())
  vi.spyOn(registry, 'execute').mockImplementation(async (_, context) => {
    await context.permit({ kind: 'write', target: 'a.md' })
    await context.record('write', async () => space.write('a.md', 'new') ?? null)
    return context.input
  })
  const { run } = await space.run('flow', TRIAL)
  expect([space.service.runs.changes.list(run, 9).actions[0].action, space.read('a.md')]).toEqual([
    'write(a.md)',
    undefined,
  ])
})

test('it stays a trial after a wait and in whatever goes on from it, and leaves no test, pin or success', async () => {
  const { space, post, requests } = await withServer()
  const flow = inLine({ id: 'ask', type: 'human_task' }, save, post('post'), {
    id: 'last',
    type: 'set',
    value: '{{ run.last_success == null }}',
  })
  space.workflow('flow', flow)
  const waiting = await space.run('flow', { ...TRIAL, input: 'new' })
  expect(waiting.tasks[0].note).toContain('trial')
  space.quit()
  const { run, status } = await space.answer(waiting.tasks[0], 'approve')
  const [{ debugging }, { changes }] = [space.service, space.service.runs]
  const { forecast, start } = await debugging.prepare({ run, origin: 'command' })
  const again = await space.rest(start())
  expect([status, forecast.repeats, again.trial, changes.list(again.run, 9).count]).toEqual(['done', [], true, 2])
  expect([requests, space.read('a.md')]).toEqual([[], undefined])
  await expect(debugging.saveTest(run)).rejects.toThrow('A trial makes no test')
  const drawing = space.service.runs.read(run).run.start.workflows.flow
  expect(() => debugging.pin(run, 'post', likenessOf('post', drawing))).toThrow('no output of its own')
  await expect(changes.undo(run, false)).rejects.toThrow(/a trial, .* nothing to undo\.$/)
  expect((await space.command('runs')).stdout).toContain('with 1 warning, trial')
  expect((await space.answer((await space.run('flow', { input: 'new' })).tasks[0], 'approve')).data).toBe(true)
})

test('Compare pairs a failed model call with its successor', async () => {
  const space = new TestWorkspace({ flow: inLine({ id: 'ask', type: 'agent', instructions: 'Think' }) })
  const model = await space.model(() => ({ status: 400, message: 'No' }))
  const failed = await space.run('flow')
  model.script = ({ results }) => (results.length > 0 ? 'Yes' : { calls: [['list_files', {}]] })
  const differences = async () =>
    space.service.debugging.differences([failed.run, (await space.run('flow')).run], ['ask', 'ask'])
  expect((await differences()).map(({ label }) => label)).toEqual(['Output', 'Error'])
  space.workflow('flow', inLine({ id: 'ask', type: 'agent', instructions: 'Ponder', model: 'local/other' }))
  const { Model, Prompt } = Object.fromEntries((await differences()).map(({ label, diff }) => [label, diff]))
  expect([Model, Prompt.match(/^[+-].*/gm)]).toEqual(['-local/test\n+local/other', ['-Think', '+Ponder']])
})
