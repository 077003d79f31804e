import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'
import { unsavedBehind } from './unsaved.ts'

const TEXT = 'nodes: [{id: a, type: set, value: 1}]\n'
const DRAFT = { text: `${TEXT}# More\n`, base: TEXT }

test('a draft whose file has gone is listed, keeps its name, and can be renamed, deleted and brought back', async () => {
  const { folder, service } = new TestWorkspace({ gone: TEXT, edited: TEXT, plain: TEXT })
  const { workflows } = service
  const listed = async () => (await workflows.list(folder)).map(({ workflow, unsaved }) => `${workflow} ${unsaved}`)
  for (const name of ['gone', 'edited']) workflows.keepDraft(folder, name, DRAFT)
  fs.rmSync(path.join(folder, '.agents/workflows/gone.flow.yaml'))
  expect(await listed()).toEqual(['gone only', 'edited edits', 'plain undefined'])

  await expect(workflows.create(folder, 'gone', '', 'auto')).rejects.toThrow('unsaved edits')
  expect(() => workflows.rename(folder, 'plain', 'gone')).toThrow('unsaved edits')
  workflows.rename(folder, 'gone', 'kept')
  workflows.delete(folder, 'kept')
  expect(await listed()).toEqual(['edited edits', 'plain undefined'])
  await workflows.restore(folder, 'kept')
  expect(workflows.read(folder, 'kept')).toEqual({ text: null, draft: DRAFT })
})

test('a run is told of the unsaved edits that it would use, through calls that only a draft makes', async () => {
  const calling = (name) => `nodes: [{id: a, type: workflow, workflow: ${name}}]\n`
  const deep = 'nodes: [{id: a, type: agent, agent: writer}]\n'
  const workspace = new TestWorkspace({
    top: calling('mid'),
    mid: calling('old'),
    old: TEXT,
    next: calling('deep'),
    deep,
  })
  const { folder, service } = workspace
  const agentPath = (name) => `.agents/agents/${name}.md`
  const drafts = {
    top: { text: `${calling('mid')}# More\n`, base: calling('mid') },
    mid: { text: calling('next'), base: calling('old') },
    old: DRAFT,
    deep: { text: `${deep}# More\n`, base: deep },
  }
  for (const [name, draft] of Object.entries(drafts)) service.workflows.keepDraft(folder, name, draft)
  const draft = { text: 'Be brief.', base: 'Write.' }
  for (const place of ['writer', 'other'].map(agentPath)) {
    workspace.write(place, draft.base)
    service.agentFiles.keepDraft(folder, place, draft)
  }
  expect(unsavedBehind(service, folder, 'top')).toEqual([
    { name: 'mid', draft: drafts.mid },
    { name: 'deep', draft: drafts.deep },
    { path: agentPath('writer'), draft },
  ])
})
