import fs from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test, vi } from 'vitest'
import { likenessOf } from '#shared/debug/pins.ts'
import { stopClock } from '../../testing/clock.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { findSecret, listSecrets, removeSecret, setSecret } from '../../workspace/secrets.ts'
import { readSettings, workspaceMode } from '../../workspace/settings.ts'
import { inputs, settle, watching } from '../triggers/testing/watching.ts'

// A keychain in memory, so that the real one is never asked.
vi.mock('@napi-rs/keyring', () => {
  const kept = new Map()
  class AsyncEntry {
    constructor(_service, account) {
      this.getPassword = async () => kept.get(account) ?? null
      this.setPassword = async (value) => void kept.set(account, value)
      this.deleteCredential = async () => kept.delete(account)
    }
  }
  return { AsyncEntry }
})

const SAVE = { id: 'save', type: 'save_file', path: 'out/o.txt', input: 'saved' }
const before = (step, last = SAVE) => ({
  mode: 'accept-edits',
  nodes: [{ id: 'first', ...step }, last],
  edges: [{ from: 'first', to: last.id }],
})
const ASKING = before({ type: 'human_task' })

function opened(workflows) {
  const space = new TestWorkspace(workflows)
  space.service.workspaces.open(space.folder)
  return space
}

/** To where no search finds it. */
function moveAway({ folder }) {
  const to = path.join(folder, '../far/away')
  fs.mkdirSync(path.dirname(to))
  fs.renameSync(folder, to)
  return to
}

const saved = (folder) => fs.readFileSync(path.join(folder, 'out/o.txt'), 'utf8')

async function furnished() {
  const space = opened({ f: ASKING, echo: { nodes: [{ id: 'say', type: 'set', value: '{{ input }}' }] } })
  const { service, folder: workspace } = space
  fs.writeFileSync(
    path.join(space.home, 'settings.yaml'),
    `workspaces:\n  ${workspace}: # The shop\n    mode: accept-edits\n`,
  )
  const echoed = await space.run('echo')
  service.debugging.pin(echoed.run, 'say', likenessOf('say', service.runs.read(echoed.run).run.root.graph.workflow))
  await service.triggers.save(workspace, 'hook', '---\nworkflow: echo\nwebhook: true\n---\n', null)
  await service.triggers.switchOn(workspace, 'hook')
  service.approvals.add(workspace, 'write(always.txt)')
  service.workflows.keepDraft(workspace, 'echo', { text: '# Unsaved', base: '' })
  service.appState.set('composer', JSON.stringify({ state: { sessions: { [`${workspace}\necho`]: 'typed' } } }))
  await space.rest((await service.chats['chats.send']({ workspace, chat: null, text: '/echo hi', inputs: {} })).run)
  await setSecret({ key: 'token', workspace }, 'the secret')
  return { space, waiting: await space.run('f') }
}

async function belongings({ service, databaseFile }, workspace) {
  service.workspaces.open(workspace)
  const sqlite = new Sqlite(databaseFile)
  const pins = sqlite.prepare('SELECT count(*) FROM pins WHERE workspace = ?').pluck().get(workspace)
  sqlite.close()
  return {
    runs: service.runs.heads(workspace).filter((head) => head.workspace === workspace).length,
    tasks: service.tasks.inWorkspace(workspace).filter((task) => task.workspace === workspace).length,
    isOn: service.triggers.list(workspace)[0].enabled,
    approvals: service.approvals.list(workspace).length,
    pins,
    draft: service.workflows.read(workspace, 'echo').draft?.text,
    composer: JSON.parse(service.appState.get('composer')).state.sessions[`${workspace}\necho`],
    chats: (await service.chats['chats.list']({ workspace })).length,
    secret: (await findSecret({ key: 'token', workspace }))?.value,
    mode: workspaceMode(readSettings(), workspace),
  }
}

const ALL = {
  runs: 3,
  tasks: 1,
  isOn: true,
  approvals: 1,
  pins: 1,
  draft: '# Unsaved',
  composer: 'typed',
  chats: 1,
  secret: 'the secret',
  mode: 'accept-edits',
}
const NOTHING = { runs: 0, tasks: 0, isOn: false, approvals: 0, pins: 0, chats: 0, mode: 'auto' }

test('a moved workspace has all that it had, and its waiting run finishes there', async () => {
  const { space, waiting } = await furnished()
  const moved = moveAway(space)
  expect(await belongings(space, moved)).toEqual(ALL)
  expect(fs.readFileSync(path.join(space.home, 'settings.yaml'), 'utf8')).toContain('# The shop')
  expect(await space.answer(waiting.tasks[0], 'approve')).toMatchObject({ status: 'done', workspace: moved })
  expect([saved(moved), fs.existsSync(space.folder)]).toEqual(['saved', false])
})

test('a copy has none of it, even once the original has gone, until its user says that it was moved', async () => {
  const { space } = await furnished()
  const copy = `${space.folder}-copy`
  fs.cpSync(space.folder, copy, { recursive: true, preserveTimestamps: true })
  expect(await belongings(space, copy)).toEqual(NOTHING)
  expect(space.service.locator.likelyOrigin(copy)).toBeUndefined()
  fs.rmSync(space.folder, { recursive: true })
  expect(await belongings(space, copy)).toEqual(NOTHING)
  expect(space.service.locator.likelyOrigin(copy)).toBe(space.folder)
  space.service.locator.takeOver(space.folder, copy)
  expect(await belongings(space, copy)).toEqual(ALL)
})

test('a copy in the place of a renamed workspace has none of it, and each has secrets of its own', async () => {
  const { space } = await furnished()
  const [workspace, renamed] = [space.folder, `${space.folder}-old`]
  fs.renameSync(workspace, renamed)
  fs.cpSync(renamed, workspace, { recursive: true })
  expect(await belongings(space, workspace)).toEqual(NOTHING)
  await setSecret({ key: 'token', workspace }, 'another')
  expect(await belongings(space, renamed)).toEqual(ALL)
  await removeSecret({ key: 'token', workspace: renamed })
  expect([listSecrets(renamed), await findSecret({ key: 'token', workspace: renamed })]).toEqual([[], undefined])
  expect((await findSecret({ key: 'token', workspace })).value).toBe('another')
})

test('a folder that is restored from a backup is the workspace still', async () => {
  const { space } = await furnished()
  const backup = `${space.folder}-backup`
  fs.cpSync(space.folder, backup, { recursive: true })
  fs.rmSync(space.folder, { recursive: true })
  fs.renameSync(backup, space.folder)
  expect(await belongings(space, space.folder)).toEqual(ALL)
})

test('two workspaces that swap names each keep their own', async () => {
  const { space } = await furnished()
  const [one, other, aside] = ['', '-other', '-aside'].map((ending) => space.folder + ending)
  fs.cpSync(one, other, { recursive: true })
  space.service.workspaces.open(other)
  for (const [from, to] of [
    [one, aside],
    [other, one],
    [aside, other],
  ])
    fs.renameSync(from, to)
  expect([await belongings(space, one), await belongings(space, other)]).toEqual([NOTHING, ALL])
})

test('a webhook that is sent again after a move, to the old address, finds its run', async () => {
  const { space } = await furnished()
  const { triggers, workspaces } = space.service
  const send = () => triggers.receiveWebhook(workspaces.now(space.folder), 'hook', 'body', 'key')
  const { run } = await space.rest(await send())
  workspaces.open(moveAway(space))
  expect(await send()).toBe(run)
})

test('while it is missing an answer is refused, and nothing makes the folder again', async () => {
  const { space, waiting } = await furnished()
  const { service, folder } = space
  moveAway(space)
  const attempts = [
    () => space.answer(waiting.tasks[0], 'approve'),
    () => service.workflows.save(folder, 'echo', { text: 'nodes: []', base: '' }),
    () => service.workflows.create(folder, 'new', '', 'auto', 'digest'),
    () => service.agentFiles.create(folder, 'rules', 'new', 'Be brief.'),
    () => service.triggers.save(folder, 'new', '---\nworkflow: echo\nwebhook: true\n---\n', null),
    () => service.triggers.switchOn(folder, 'hook'),
    () => space.run('echo'),
  ]
  for (const attempt of attempts) await expect(async () => attempt(), String(attempt)).rejects.toThrow('is missing')
  expect([fs.existsSync(folder), service.tasks.count()]).toEqual([false, 1])
})

test('a run whose timer falls due waits for its workspace, and goes on once that is back', async () => {
  const space = opened({ f: before({ type: 'timer', wait: '1h' }) })
  const clock = stopClock()
  const { run } = await space.run('f')
  const moved = moveAway(space)
  clock.pass(3_600_000)
  expect(await space.rest(run)).toMatchObject({ status: 'waiting', tasks: [{ kind: 'missing' }] })
  expect(await space.answer((await space.rest(run)).tasks[0], 'retry')).toMatchObject({ tasks: [{ kind: 'missing' }] })
  space.service.supervisor.start()
  fs.renameSync(moved, space.folder)
  await expect.poll(() => space.service.runs.row(run).status).toBe('done')
  expect([saved(space.folder), space.service.tasks.count()]).toEqual(['saved', 0])
})

test('a run that is under way waits too, pays for nothing twice, and is not charged for the time', async () => {
  const list = { id: 'list', type: 'list_files', path: '*.txt' }
  const space = opened({
    f: { limits: { time: '1m' }, ...before({ type: 'agent', instructions: 'Think', tools: [] }, list) },
  })
  const clock = stopClock()
  space.write('a.txt', '')
  let moved = ''
  const model = await space.model(() => {
    moved = moveAway(space)
    return 'Thought'
  })
  const { run, tasks } = await space.run('f')
  expect(tasks).toMatchObject([{ kind: 'missing' }])
  clock.pass(3_600_000)
  space.service.workspaces.open(moved)
  expect(await space.rest(run)).toMatchObject({ status: 'done', data: ['a.txt'] })
  expect(model.requests).toHaveLength(1)
})

test('a watch stays on while its workspace is away, follows a rename by itself, and runs no old file again', async () => {
  const space = watching()
  const { service, folder } = space
  service.workspaces.open(folder)
  await space.enable('watch: inbox/*')
  space.write('inbox/a.txt', 'a')
  await settle(space)
  const moved = moveAway(space)
  // As an unplugged drive leaves it.
  fs.mkdirSync(folder)
  for (const _ of [1, 2, 3, 4]) await settle(space)
  expect([inputs(space), space.notices.map(({ title }) => title)]).toEqual([
    ['inbox/a.txt'],
    ['The worker job is waiting'],
  ])

  const renamed = `${folder}-renamed`
  fs.renameSync(moved, renamed)
  fs.writeFileSync(path.join(renamed, 'inbox/b.txt'), 'b')
  service.supervisor.start()
  await settle(space)
  expect(service.runs.heads(renamed).map(({ input }) => input)).toEqual(['inbox/b.txt', 'inbox/a.txt'])
})

test('a new starter workspace takes nothing from one that was moved', async () => {
  const { service, folder } = new TestWorkspace()
  const starter = service.workspaces.list().current
  service.approvals.add(starter, 'write(always.txt)')
  const moved = path.join(folder, 'mine')
  fs.renameSync(starter, moved)
  expect(service.approvals.list(service.workspaces.list().current)).toEqual([])
  expect(service.approvals.list(service.workspaces.open(moved).current)).toEqual(['write(always.txt)'])
})

test('the commands find a moved workspace, and tell how to bring one from another disk', async () => {
  const space = new TestWorkspace({ f: ASKING })
  const { tasks } = JSON.parse((await space.command('run', 'f', '--json')).stdout)
  const [moved, copy] = [moveAway(space), `${space.folder}-copy`]
  // The commands of a test start in it.
  fs.mkdirSync(space.folder)
  expect((await space.command('-C', moved, 'tasks')).stdout).toContain(tasks[0].id)
  fs.cpSync(moved, copy, { recursive: true })
  fs.rmSync(moved, { recursive: true })
  expect(await space.command('-C', copy, 'answer', tasks[0].id, 'approve')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`stepwell moved-from "${moved}"`),
  })
  expect((await space.command('-C', copy, 'moved-from', moved)).code).toBe(0)
  expect((await space.command('-C', copy, 'answer', tasks[0].id, 'approve')).code).toBe(0)
  expect([saved(copy), fs.existsSync(moved)]).toEqual(['saved', false])
})
