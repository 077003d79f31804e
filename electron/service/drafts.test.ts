import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'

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
