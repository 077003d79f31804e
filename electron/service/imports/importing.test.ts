import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { startSkilledAgent } from '../../connectors/a2a/testing/skilled-agent.ts'
import { fixture, importInto, openSpace } from '../../testing/imports.ts'
import { statuses } from '../../testing/workspace.ts'
import { workflowNames } from '../../workspace/workflow-files.ts'
import { fetchAgentCard } from '../app/probes.ts'
import { WorkspaceCheck } from '../workflows/checking.ts'
import { PendingImport } from './importing.ts'

const template = (id, rest = {}) => ({ id, steps: [{ id: 'look', skill_id: 'look', ...rest }] })

test('an import takes no name that a workflow, unsaved text or a chat command has', async () => {
  const space = openSpace()
  space.workflow('Job', 'mine')
  space.write('.agents/workflows/job-2.md', 'A command')
  space.service.workflows.keepDraft(space.folder, 'job-3', { text: 'typed', base: '' })
  const imported = await importInto(space, [template('job'), template('job')])
  expect(imported.map(({ workflow }) => workflow)).toEqual(['job-4', 'job-5'])
  expect(space.read('.agents/workflows/Job.flow.yaml')).toBe('mine')
})

test('a name that is taken at the last moment is not overwritten, and nothing is left behind', async () => {
  const space = openSpace()
  const text = JSON.stringify([template('a'), template('b')])
  const writing = (await PendingImport.of(space.service.workflows, { workspace: space.folder, text })).write()
  space.workflow('b', 'mine')
  await expect(writing).rejects.toThrow('has just been taken')
  expect([workflowNames(space.folder), space.read('.agents/workflows/b.flow.yaml')]).toEqual([['b'], 'mine'])
})

test('one workflow with a fault keeps all from being written, unless it is left out', async () => {
  const space = openSpace()
  const text = JSON.stringify({ workflows: [template('good'), template('bad', { depends_on: ['gone'] })] })
  const pending = await PendingImport.of(space.service.workflows, { workspace: space.folder, text })
  expect((await pending.preview()).workflows).toMatchObject([
    { workflow: 'good' },
    { id: 'bad', fault: expect.any(String) },
  ])
  await expect(pending.write()).rejects.toThrow(
    /^bad: Line 1, column \d+ \(workflows\[1\].steps\[0\].depends_on\[0\]\)/,
  )
  expect(fs.existsSync(path.join(space.folder, '.agents'))).toBe(false)
  expect(await pending.write([0])).toMatchObject([{ workflow: 'good' }])
})

test.each([
  ['help-desk.yaml', 'an agent spec'],
  ['orderTotal.json', 'an Agency workflow'],
  ['bridge-survey.yaml', 'a Prometheus template'],
  ['routes.txt', 'a Response Condition’s list of routes'],
])('check and run say what %s is, and how to import it', async (name, what) => {
  const space = openSpace()
  space.write(name, fixture(name))
  const file = path.join(space.folder, name)
  const told = `This file is ${what}, not a Stepwell workflow. Import it first, with \`stepwell import ${file}\``
  expect((await new WorkspaceCheck(space.folder).named(name)).problems).toMatchObject([
    { severity: 'error', message: expect.stringContaining(told) },
  ])
  await expect(space.start('foreign', { file })).rejects.toThrow(told)
})

test('a list of routes takes the first that matches', async () => {
  const space = openSpace()
  await space.model(({ prompt, line }) => (line === 'Polish.' ? 'Polished' : prompt.includes('please') ? 'Yes' : 'No'))
  const [{ problems }] = await importInto(space, fixture('routes.txt'))
  expect(problems).toEqual([{ severity: 'error', message: 'polish_answer: Fill in "instructions".' }])
  const text = space.read('.agents/workflows/routes.flow.yaml')
  space.workflow('routes', text.replace('title: Polish Answer', '$&\n    instructions: Polish.'))
  const ways = {
    'ERROR: draft 1': 'abort',
    '"none"': 'abort',
    'My DRAFT 2': 'polish_answer',
    'A statement.': 'next',
    'How, please?': 'next',
    'How?': 'polish_answer',
    'Why?': 'abort',
  }
  for (const [input, way] of Object.entries(ways)) {
    const run = await space.run('routes', { input })
    expect([input, statuses(run)[way], run.status]).toEqual([input, 'done', way === 'abort' ? 'failed' : 'done'])
  }
})

test('an agent’s card is fetched only where the settings allow', async () => {
  const space = openSpace()
  const agent = await startSkilledAgent({})
  expect(JSON.parse(await fetchAgentCard(agent.url)).name).toBe('Specialist')
  await expect(fetchAgentCard(`${agent.url}/other`)).rejects.toThrow('There is no agent card at')
  space.settings({ permissions: { deny: ['web(127.0.0.1)'] } })
  await expect(fetchAgentCard(agent.url)).rejects.toThrow('The rule web(127.0.0.1) in Settings denies it.')
  space.settings({ web: {}, permissions: {} })
  await expect(fetchAgentCard(agent.url)).rejects.toThrow('web.allow_private')
})

test('the command lists what an agent publishes, and imports one that then runs there', async () => {
  const space = openSpace()
  const agent = await startSkilledAgent({ look: () => 'Seen' })
  agent.workflows = [
    template('lab.full'),
    { ...template('lab.quick'), metadata: { source_agent_url: 'http://lab.test' } },
  ]
  expect((await space.command('import', agent.url, '--list')).stdout).toMatch(
    /lab.full +lab-full +1\nlab.quick +lab-quick/,
  )
  expect(workflowNames(space.folder)).toEqual([])

  const { code, stdout } = await space.command('import', agent.url, '--only', 'lab.quick', '--json')
  const file = path.join(space.folder, '.agents/workflows/lab-quick.flow.yaml')
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    [{ workflow: 'lab-quick', path: file, warnings: [expect.stringContaining('in place of http://lab.test')] }],
  ])
  expect((await space.run('lab-quick')).output).toBe('Seen')

  space.write('other.yaml', 'jobs: {}')
  expect(await space.command('import', 'other.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(
      'Nothing was imported from other.yaml.\nLine 1, column 1: This is in no known format.',
    ),
  })
})
