import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import type { AgentFileKind } from '#shared/agents/files.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { readSettings } from '../../workspace/settings.ts'

const FILES = {
  '.agents/workflows/main.flow.yaml': `# The writer and its kit\r
effects: ['script(kit/count)', "read(.agents/skills/kit/**)", script(kit-2)]\r
nodes:\r
  - {id: ask, type: human_task}\r
  - id: draft\r
    type: agent   # not the writer of old\r
    instructions: Ask the writer about kit.\r
    agent: &who "writer"\r
    skills: kit-2,  kit\r
    rules: [brief]\r
  - {id: count, type: script, skill: 'kit', script: count}\r
  - {id: notes, type: read_file, path: .agents/skills/kit/notes.md}\r
  - {id: sub, type: workflow, workflow: inner}\r
edges: [{from: ask, to: draft}, {from: draft, to: count}, {from: count, to: notes}, {from: notes, to: sub}]\r
`,
  '.agents/workflows/inner.flow.yaml': 'nodes: [{id: keep, type: remember, name: last, value: "{{ input }}"}]\n',
  '.agents/workers/job/WORKER.md':
    '---\nworkflow: /inner # nightly\nwebhook: true\npermissions: script:kit\n---\ninner',
  '.agents/workers/all/WORKER.md': '---\nworkflow: main\nwebhook: true\n---\n',
  '.agents/agents/team/writer.md': '---\nname: writer\n---\nYou are the writer.',
  '.agents/skills/kit/SKILL.md': '---\nname: kit\n---\nCount.',
  '.agents/skills/kit/notes.md': 'Notes',
  '.agents/skills/kit/scripts/count.js': 'console.log("counted")',
  '.agents/skills/kit-2/SKILL.md': 'Another.',
  '.agents/rules/brief.md': 'It is brief.',
  '.agents/rules/kind.md': '---\nwhen: after_agent\nagents: [writer]\n---\nIt is kind.',
}

async function workspace(permissions = { allow: ['script(kit)'] } as Record<string, string[]>): Promise<TestWorkspace> {
  const space = new TestWorkspace()
  for (const [file, text] of Object.entries(FILES)) space.write(file, text)
  await space.model(() => 'yes')
  space.settings({ agent: 'writer', permissions })
  return space
}

function rename(space: TestWorkspace, kind: AgentFileKind, from: string, to: string): string {
  const { agentFiles } = space.service
  const place = agentFiles.list(space.folder, kind).find(({ name }) => name === from)?.path ?? ''
  return agentFiles.rename(space.folder, kind, place, to)
}

function renameAll(space: TestWorkspace): void {
  rename(space, 'agents', 'writer', 'author')
  rename(space, 'skills', 'kit', 'box')
  rename(space, 'skills', 'box', 'tools')
  rename(space, 'rules', 'brief', 'short')
  space.service.workflows.rename(space.folder, 'inner', 'keeper')
}

function contents({ folder, home }: TestWorkspace): string[][] {
  const files = fs.readdirSync(folder, { recursive: true }).map((file) => path.join(folder, String(file)))
  return [...files.sort(), path.join(home, 'settings.yaml')].map((file) =>
    fs.statSync(file).isFile() ? [file, fs.readFileSync(file, 'utf8')] : [file],
  )
}

test('all that names a thing is rewritten, no other byte changes, and workers stay on', async () => {
  const space = await workspace()
  const { triggers, workflows, versions, approvals } = space.service
  const main = FILES['.agents/workflows/main.flow.yaml']
  for (const name of ['job', 'all']) await triggers.switchOn(space.folder, name)
  workflows.read(space.folder, 'main')
  workflows.keepDraft(space.folder, 'main', { base: main, text: `${main}title: Typed\r\n` })
  approvals.add(space.folder, 'script(kit/count) #abc')
  renameAll(space)

  const expected = main
    .replace('(kit/', '(tools/')
    .replaceAll('skills/kit/', 'skills/tools/')
    .replace('"writer"', '"author"')
    .replace(',  kit', ',  tools')
    .replace('[brief]', '[short]')
    .replace("'kit'", "'tools'")
    .replace(': inner', ': keeper')
  expect(workflows.read(space.folder, 'main')).toEqual({
    text: expected,
    draft: { base: expected, text: `${expected}title: Typed\r\n` },
  })
  expect(versions.list(space.folder, 'main').map(({ key }) => versions.text(key))).toEqual([expected])
  expect(space.read('.agents/workers/job/WORKER.md')).toBe(
    '---\nworkflow: /keeper # nightly\nwebhook: true\npermissions: script:tools\n---\ninner',
  )
  expect(space.read('.agents/agents/team/author.md')).toBe('---\nname: author\n---\nYou are the writer.')
  expect(space.read('.agents/skills/tools/SKILL.md')).toBe('---\nname: tools\n---\nCount.')
  expect(space.read('.agents/rules/kind.md')).toContain('agents: [author]')
  expect(readSettings()).toMatchObject({ agent: 'author', permissions: { allow: ['script(tools)'] } })
  expect(approvals.list(space.folder)).toEqual(['script(tools/count) #abc'])
  expect(triggers.list(space.folder)).toMatchObject([{ enabled: true }, { enabled: true }])
})

test('a run that waits goes on under the new names, and keeps its state with the renamed workflow', async () => {
  const space = await workspace()
  const { tasks } = await space.run('main')
  renameAll(space)
  expect(await space.answer(tasks[0], 'approve')).toMatchObject({ status: 'done', error: null })
  expect(space.service.states.show(space.folder, { name: 'keeper' }).values).toMatchObject([{ value: 'Notes' }])
})

test('a script that was asked about before its skill was renamed is not asked about again', async () => {
  const space = await workspace({ ask: ['script(kit)'] })
  const { tasks } = await space.answer((await space.run('main')).tasks[0], 'approve')
  expect(tasks).toMatchObject([{ title: 'Run kit/count?' }])
  renameAll(space)
  expect(await space.answer(tasks[0], 'approve')).toMatchObject({ status: 'done' })
})

test('a run’s own deny rule still holds after a rename', async () => {
  const space = await workspace()
  const { tasks } = await space.run('main', { rules: { allow: [], ask: [], deny: ['script(kit)'] } })
  renameAll(space)
  expect((await space.answer(tasks[0], 'approve')).error).toContain('script(tools/count) is refused')
})

test('saved tests still pass, and a past run is of the same workflow', async () => {
  const space = await workspace()
  const { run } = await space.answer((await space.run('main')).tasks[0], 'approve')
  await space.service.debugging.saveTest(run)
  renameAll(space)
  space.service.workflows.rename(space.folder, 'main', 'outer')
  expect(JSON.parse((await space.command('test', '--json')).stdout)).toMatchObject([
    { workflow: 'outer', problems: [] },
  ])
  expect(space.service.versions.ofRun(space.service.runs.row(run)).since).toBe('same')
})

test('a rerun takes a rename for no edit', async () => {
  const space = await workspace()
  space.workflow('f', {
    nodes: [
      { id: 'count', type: 'script', skill: 'kit', script: 'count' },
      { id: 'sub', type: 'workflow', workflow: 'inner' },
      { id: 'read', type: 'read_file', path: 'late.txt' },
    ],
    edges: [
      { from: 'count', to: 'sub' },
      { from: 'sub', to: 'read' },
    ],
  })
  const { run } = await space.run('f')
  renameAll(space)
  space.write('late.txt', 'here')
  const { steps } = JSON.parse((await space.command('rerun', run, '--json')).stdout)
  expect(steps).toMatchObject([{ reused: true }, { reused: true }, { status: 'done' }])
})

test.each([
  ['a file that may name it does not parse', 'nodes: [{skill: kit', 'broken.flow.yaml may name it'],
  ['a rule with a * would lose it', 'effects: [script(k*)]\nnodes: []', 'script(k*) of /broken would no longer cover'],
  ['a rule would gain it', 'effects: [script(tools)]\nnodes: []', 'would begin to cover script(tools/count)'],
])('nothing is changed when %s', async (_, text, message) => {
  const space = await workspace()
  const { triggers, approvals } = space.service
  space.workflow('broken', text)
  await triggers.switchOn(space.folder, 'all')
  approvals.add(space.folder, 'script(kit/count) #abc')
  const before = contents(space)
  expect(() => rename(space, 'skills', 'kit', 'tools')).toThrow(message)
  expect(contents(space)).toEqual(before)
  expect(approvals.list(space.folder)).toEqual(['script(kit/count) #abc'])
  expect(triggers.list(space.folder)[0]).toMatchObject({ name: 'all', enabled: true })
})

test('a rename that is killed after its files have changed is taken back at the next start', async () => {
  const space = await workspace()
  await space.service.triggers.switchOn(space.folder, 'all')
  const before = contents(space)
  const [root, move] = [path.dirname(space.folder), fs.renameSync]
  const left = fs.mkdtempSync(`${root}-killed-`)
  const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    move(from, to)
    if (`${from}`.endsWith('inner.flow.yaml')) fs.cpSync(root, left, { recursive: true })
  })
  space.service.workflows.rename(space.folder, 'inner', 'keeper')
  spy.mockRestore()
  space.quit()
  fs.cpSync(path.join(left, 'home'), space.home, { recursive: true })
  fs.rmSync(left, { recursive: true })
  expect(space.read('.agents/workflows/main.flow.yaml')).toContain('workflow: keeper')

  const { triggers } = space.service
  expect(contents(space)).toEqual(before)
  expect(triggers.list(space.folder)[0]).toMatchObject({ name: 'all', enabled: true })
})

test('a name that is taken or wrong is refused', async () => {
  const space = await workspace()
  space.write('.agents/skills/left/scripts/old.sh', '')
  expect(() => rename(space, 'skills', 'kit', 'kit-2')).toThrow('taken by .agents/skills/kit-2/SKILL.md')
  expect(() => rename(space, 'skills', 'kit', 'left')).toThrow('taken by .agents/skills/left')
  expect(() => rename(space, 'rules', 'brief', '../x')).toThrow('lower-case letters')
})

test('saving an agent with another name renames it', async () => {
  const space = await workspace()
  const place = '.agents/agents/team/writer.md'
  const text = '---\nname: Chief $& writer\n---\nNew words.'
  space.service.agentFiles.save(space.folder, place, { base: FILES[place], text })
  expect(space.read(place)).toBe(text)
  expect(space.read('.agents/workflows/main.flow.yaml')).toContain('agent: &who "Chief $& writer"')
})

test('renaming one of two agents with one name leaves the steps to the other', async () => {
  const space = await workspace()
  space.write('.agents/agents/copy.md', '---\nname: writer\n---\n')
  expect(rename(space, 'agents', 'writer', 'author')).toBe('.agents/agents/copy.md')
  expect(space.read('.agents/agents/copy.md')).toBe('---\nname: author\n---\n')
  expect(space.read('.agents/workflows/main.flow.yaml')).toBe(FILES['.agents/workflows/main.flow.yaml'])
})

test('settings go on holding for another workspace that has the old name', async () => {
  const space = await workspace({ deny: ['script(kit)'] })
  const other = `${space.folder}-2`
  fs.cpSync(space.folder, other, { recursive: true })
  space.service.locator.recognise(other)
  renameAll(space)
  expect(readSettings()).toMatchObject({
    agent: 'writer',
    workspaces: { [space.folder]: { agent: 'author' } },
    permissions: { deny: ['script(kit)', 'script(tools)'] },
  })
})

test('what uses a thing is what names it, and not what has the word', async () => {
  const { service, folder } = await workspace()
  const uses = (kind, name): string[] => service.uses(folder, kind, name).map((use) => `${use.by} ${use.name}`)
  expect(uses('agents', 'writer')).toEqual(['workflow main', 'rule kind', 'settings Settings'])
  expect(uses('skills', 'kit')).toEqual(['workflow main', 'worker job', 'settings Settings'])
  expect(uses('workflows', 'inner')).toEqual(['workflow main', 'worker job'])
  expect(uses('rules', 'kind')).toEqual([])
})
