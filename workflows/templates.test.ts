import { expect, test } from 'vitest'
import { TEMPLATES, type Template } from '#shared/studio.ts'
import { listWorkflows } from '../electron/service/workflows.ts'
import { TestWorkspace } from '../electron/testing/workspace.ts'

async function made(template: Template, space = new TestWorkspace()): Promise<TestWorkspace> {
  await space.service.workflows.create(space.folder, 'mine', '', 'bypass', template)
  return space
}

// Each template, with the file that it writes and something that its last model step must have been told.
const RESULTS = {
  'research-brief': ['briefs/topic.md', 'Eleven customers'],
  'draft-and-refine': ['drafts/latest.md', 'Choose the short, common word.'],
  'script-report': ['reports/sales.md', '153'],
} as const

test.each(TEMPLATES)('$value has no problem, and runs to its end', async ({ value }) => {
  const space = await made(value)
  const model = await space.model(() => 'Yes, all is well.')
  space.settings({ mode: 'bypass' })
  expect(await listWorkflows(space.folder)).toMatchObject([{ workflow: 'mine', problems: [] }])
  expect(await space.run('mine')).toMatchObject({ status: 'done' })
  const [file, told] = RESULTS[value]
  expect(space.read(file)).toContain('Yes, all is well.')
  expect(model.requests.map(({ system, prompt }) => system + prompt).join()).toContain(told)
})

test('a template overwrites no file, and makes no second agent of one name', async () => {
  const space = new TestWorkspace()
  space.write('notes/topic.md', 'Mine')
  space.write('.agents/agents/team/ann.md', '---\nname: writer\n---\nMine')
  await made('research-brief', space)
  expect(space.read('notes/topic.md')).toBe('Mine')
  expect(space.read('.agents/agents/writer.md')).toBeUndefined()
  await expect(made('script-report', space)).rejects.toThrow('already a workflow')
  expect(space.read('data/sales.json')).toBeUndefined()
})
