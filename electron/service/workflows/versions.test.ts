import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { KEPT_VERSIONS } from '#shared/api/versions.ts'
import { readWorkflow } from '#shared/flow/file/workflow.ts'
import { fileDataOf } from '#shared/flow/file/written.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { APP_ROOT } from '../../workspace/home.ts'
import { workflowOfText } from '../../workspace/workflow-files.ts'

const saying = (value: unknown): string => `# As written\nnodes: [{id: a, type: set, value: ${value}}]\n`

function kept({ service: { versions } }: TestWorkspace, folder: string, name: string): string[][] {
  return versions.list(folder, name).map(({ key, origin }) => [origin, versions.text(key)])
}

test('each save is kept, and what an edit from outside replaced, through a rename and a move', async () => {
  const space = new TestWorkspace({ f: saying(1) })
  const { workflows, locator } = space.service
  locator.recognise(space.folder)
  workflows.read(space.folder, 'f')
  await workflows.save(space.folder, 'f', { base: saying(1), text: saying(2) })
  await workflows.save(space.folder, 'f', { base: saying(2), text: saying(2) })
  space.workflow('f', saying(3))
  await workflows.save(space.folder, 'f', { base: saying(3), text: saying(4) })
  workflows.rename(space.folder, 'f', 'g')
  const moved = `${space.folder}-moved`
  fs.renameSync(space.folder, moved)
  locator.recognise(moved)
  workflows.read(moved, 'g')
  expect(kept(space, moved, 'g')).toEqual([
    ['saved', saying(4)],
    ['outside', saying(3)],
    ['saved', saying(2)],
    ['found', saying(1)],
  ])
})

test('the oldest go once there are too many, or too many bytes', async () => {
  const space = new TestWorkspace({ f: saying(0) })
  const { versions } = space.service
  for (let value = 0; value <= KEPT_VERSIONS.count; value += 1) versions.keepUnsaved(space.folder, 'f', saying(value))
  expect(kept(space, space.folder, 'f')).toHaveLength(KEPT_VERSIONS.count)
  expect(kept(space, space.folder, 'f').at(-1)).toEqual(['unsaved', saying(1)])
  for (const letter of 'abcdef') versions.keepUnsaved(space.folder, 'f', letter.repeat(KEPT_VERSIONS.bytes / 5))
  expect(kept(space, space.folder, 'f').map(([, text]) => text[0])).toEqual([...'fedcb'])
})

test('a run gives its workflow as it was, from a version or else from its own copy', async () => {
  const space = new TestWorkspace({ seen: saying(1), unseen: saying(1) })
  const { workflows, versions, runs } = space.service
  workflows.read(space.folder, 'seen')
  const [seen, unseen] = [await space.start('seen'), await space.start('unseen')].map((run) => runs.row(run))
  expect(versions.ofRun(unseen)).toEqual({ text: saying(1), since: 'same' })
  space.workflow('seen', saying(22))
  workflows.delete(space.folder, 'unseen')
  expect(versions.ofRun(seen)).toEqual({ text: saying(1), since: 'changed' })
  expect(versions.ofRun(unseen)).toEqual({
    text: 'nodes:\n  - id: a\n    type: set\n    value: 1\nedges: []\n',
    since: 'gone',
  })
})

test('a workflow that is written back from how it runs reads as the same', () => {
  const folder = path.join(APP_ROOT, 'workflows')
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => String(file).endsWith('.flow.yaml'))
  const timed = `limits: {time: 1h 1ms}
nodes: [{id: a, type: timer, wait: 90s, rate: 7/min, retry: {attempts: 2, delay: 1.5s}}, {id: b, type: set, value: 1, rate: 1/7d}]`
  expect(files.length).toBeGreaterThan(3)
  for (const text of [timed, ...files.map((file) => fs.readFileSync(path.join(folder, String(file)), 'utf8'))]) {
    const { workflow } = workflowOfText(text)
    expect(readWorkflow(fileDataOf(workflow), (_, message) => expect.fail(message)).workflow).toEqual(workflow)
  }
})
