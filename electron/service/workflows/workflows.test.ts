import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'
import { listWorkflows, workspaceInfo } from './workflows.ts'

const TEXT = '\uFEFF# Mine\r\nnodes: [{id: a, type: set, value: 1}]\r\n'
const DRAFT = { text: `${TEXT}# More\r\n`, base: TEXT }

function open() {
  const space = new TestWorkspace({ one: TEXT })
  return { space, folder: space.folder, workflows: space.service.workflows }
}

test('a new workflow has its description and mode', async () => {
  const { folder, workflows } = open()
  await workflows.create(folder, 'two', 'Note: this', 'ask')
  expect(workflows.read(folder, 'two').text).toBe('description: "Note: this"\nmode: ask\nnodes: []\nedges: []\n')
})

test.each([
  ['one', 'already a workflow called one'],
  ['upper', 'already a workflow called Upper'],
  ['Two words', 'lower-case letters'],
  ['../out', 'lower-case letters'],
  ['a'.repeat(65), '64 characters'],
])('the name %s is refused', async (name, words) => {
  const { space, folder, workflows } = open()
  for (const other of ['Upper', 'other']) space.workflow(other, TEXT)
  await expect(workflows.create(folder, name, '', 'auto')).rejects.toThrow(words)
  expect(() => workflows.rename(folder, 'other', name)).toThrow(words)
})

test('the workspace’s info leaves the open workflow unread, unless another calls it', async () => {
  const space = new TestWorkspace({ one: { inputs: [{ name: 'city' }], nodes: [] } })
  const inputs = async () => (await workspaceInfo(space.folder, { open: 'one' })).workflows.one.inputs
  expect(await inputs()).toEqual([])
  space.workflow('two', { nodes: [{ id: 'a', type: 'workflow', workflow: 'one' }] })
  expect(await inputs()).toMatchObject([{ name: 'city' }])
})

test('a draft outlives a restart, and goes once it is saved', async () => {
  const { space, folder, workflows } = open()
  workflows.keepDraft(folder, 'one', DRAFT)
  space.quit()
  const reopened = space.service.workflows
  expect(reopened.read(folder, 'one')).toEqual({ text: TEXT, draft: DRAFT })
  expect(await reopened.save(folder, 'one', DRAFT)).toBeNull()
  expect(reopened.read(folder, 'one')).toEqual({ text: DRAFT.text, draft: null })
})

test('what is typed while a save is on its way stays a draft', async () => {
  const { folder, workflows } = open()
  workflows.keepDraft(folder, 'one', { text: 'later', base: TEXT })
  await workflows.save(folder, 'one', DRAFT)
  expect(workflows.read(folder, 'one').draft).toEqual({ text: 'later', base: DRAFT.text })
})

test('a save does not write over a change from outside', async () => {
  const { space, folder, workflows } = open()
  space.workflow('one', 'theirs')
  expect(await workflows.save(folder, 'one', DRAFT)).toEqual({ conflict: 'theirs' })
  expect(workflows.read(folder, 'one').text).toBe('theirs')
})

test('a rename takes the draft and the runs along', async () => {
  const { space, folder, workflows } = open()
  const { run } = await space.run('one')
  workflows.keepDraft(folder, 'one', DRAFT)
  workflows.rename(folder, 'one', 'two')
  expect(workflows.read(folder, 'one')).toEqual({ text: null, draft: null })
  expect(workflows.read(folder, 'two')).toEqual({ text: TEXT, draft: DRAFT })
  expect(space.service.runs.heads(folder, 'two')).toMatchObject([{ run }])
})

test('each copy gets a free name and the same bytes', async () => {
  const { folder, workflows } = open()
  expect(await workflows.duplicate(folder, 'one')).toBe('one-copy')
  expect(await workflows.duplicate(folder, 'one')).toBe('one-copy-2')
  expect(workflows.read(folder, 'one-copy-2').text).toBe(TEXT)
})

test('a deleted workflow comes back with its draft, but not over a new one', async () => {
  const { space, folder, workflows } = open()
  workflows.keepDraft(folder, 'one', DRAFT)
  workflows.delete(folder, 'one')
  expect(workflows.read(folder, 'one')).toEqual({ text: null, draft: null })
  await workflows.restore(folder, 'one')
  expect(workflows.read(folder, 'one')).toEqual({ text: TEXT, draft: DRAFT })
  workflows.delete(folder, 'one')
  space.workflow('one', 'new')
  await expect(workflows.restore(folder, 'one')).rejects.toThrow('name is in use')
})

test('a workflow that is gone is named as such', async () => {
  const { folder, workflows } = open()
  expect(() => workflows.rename(folder, 'gone', 'two')).toThrow('There is no workflow "gone".')
  expect(() => workflows.delete(folder, 'gone')).toThrow('There is no workflow "gone".')
  await expect(workflows.duplicate(folder, 'gone')).rejects.toThrow('There is no workflow "gone".')
})

test('files that cannot be read or run hide no other', async () => {
  const { space, folder } = open()
  space.workflow('Bad Name', TEXT)
  space.workflow('calls', { nodes: [{ id: 'a', type: 'workflow', workflow: 'large' }] })
  space.workflow('large', '#'.repeat(5 * 1024 * 1024 + 1))
  space.write('.agents/workflows/latin.flow.yaml', Buffer.from('# café', 'latin1'))
  fs.mkdirSync(path.join(folder, '.agents/workflows/folder.flow.yaml'))
  const listed = await listWorkflows(folder)
  expect(Object.fromEntries(listed.map(({ workflow, problems }) => [workflow, problems[0]?.message]))).toEqual({
    'Bad Name': expect.stringContaining('Rename this workflow'),
    calls: expect.stringContaining('/large has problems'),
    folder: expect.stringContaining('no ordinary file'),
    large: expect.stringContaining('5 MB at most'),
    latin: expect.stringContaining('not UTF-8'),
    one: undefined,
  })
})

test('the list is checked again only when a workflow, or something that one names, has changed', async () => {
  const { space, folder } = open()
  const faulty = async () =>
    (await listWorkflows(folder)).flatMap(({ workflow, problems }) => (problems.length > 0 ? workflow : []))
  space.workflow('calls', { nodes: [{ id: 'a', type: 'workflow', workflow: 'sums' }] })
  space.workflow('sums', { nodes: [{ id: 'a', type: 'function', module: 'sums.js', function: 'one' }] })
  expect(await faulty()).toEqual(['calls', 'sums'])
  expect(await listWorkflows(folder)).toBe(await listWorkflows(folder))
  space.write('sums.js', 'export function one() { return 1 }')
  expect(await faulty()).toEqual([])
  space.workflow('one', 'nodes: []')
  expect(await faulty()).toEqual(['one'])
})

test('the first workspace is the starter, and then the one last opened that is still there', () => {
  const { space, folder } = open()
  const { workspaces } = space.service
  const starter = path.join(space.home, 'Starter')
  expect(workspaces.list().current).toBe(starter)
  expect(workspaces.open(folder)).toEqual({ current: folder, recent: [folder, starter] })
  fs.rmSync(folder, { recursive: true })
  expect(workspaces.list()).toEqual({ current: starter, recent: [starter] })
})
