import { expect, test } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'

test('unsaved text outlives a restart, and is not saved over a change on disk', () => {
  const space = new TestWorkspace()
  const place = space.service.agentFiles.create(space.folder, 'rules', 'brief', 'Be brief.')
  const draft = { text: 'Mine', base: space.read(place) ?? '' }
  space.service.agentFiles.keepDraft(space.folder, place, draft)
  space.quit()
  const { agentFiles } = space.service
  space.write(place, 'Theirs')
  expect(agentFiles.read(space.folder, place)).toEqual({ text: 'Theirs', draft })
  expect(agentFiles.save(space.folder, place, draft)).toEqual({ conflict: 'Theirs' })
  expect(space.read(place)).toBe('Theirs')
  agentFiles.save(space.folder, place, { ...draft, base: 'Theirs' })
  expect(agentFiles.list(space.folder, 'rules')).toMatchObject([{ name: 'brief', summary: 'Mine', isUnsaved: false }])
})

test('a name in use and a path to any other file are refused, and a deleted skill leaves its scripts', () => {
  const space = new TestWorkspace()
  const { agentFiles } = space.service
  const place = agentFiles.create(space.folder, 'skills', 'sums', '')
  expect(() => agentFiles.create(space.folder, 'skills', 'sums', '')).toThrow('is taken')
  for (const other of ['README.md', '.agents/rules/../../README.md', '.agents/skills/sums/scripts/add.sh']) {
    space.write(other, 'Kept')
    expect(() => agentFiles.delete(space.folder, other)).toThrow('is no agent')
  }
  agentFiles.delete(space.folder, place)
  expect([space.read(place), space.read('.agents/skills/sums/scripts/add.sh')]).toEqual([undefined, 'Kept'])
})
