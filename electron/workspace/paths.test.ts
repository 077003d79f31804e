import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'
import { fileInWorkspace, suggestFiles, workspaceAt } from './paths.ts'

function linkedWorkspace() {
  const space = new TestWorkspace()
  space.write('notes/a.md', '')
  const links = { inside: 'notes', up: '..', dangling: '../not-yet', circle: 'circle', self: '.' }
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(space.folder, name))
  return space
}

test.each([
  ['./notes//a.md', { target: 'notes/a.md' }],
  [' notes\\new\\b.md ', { target: 'notes/new/b.md' }],
  ['notes/../..dots', { target: '..dots' }],
  ['inside/new.md', { target: 'notes/new.md', via: 'inside/new.md' }],
])('%j is in the workspace', (typed, place) => {
  const { folder } = linkedWorkspace()
  expect(fileInWorkspace(folder, typed)).toEqual({ file: path.join(folder, place.target), ...place })
})

test.each([
  ['../a', 'outside the workspace'],
  ['..\\a', 'outside the workspace'],
  ['../workspace-2/a', 'outside the workspace'],
  ['/a', 'outside the workspace'],
  ['C:\\a', 'outside the workspace'],
  ['up/new/a', 'outside the workspace'],
  ['dangling', 'outside the workspace'],
  ['dangling/a', 'outside the workspace'],
  ['circle', 'in a circle'],
  ['notes/', 'no file name'],
  ['notes/a.md/b', 'is a file, not a folder'],
  ['a\0b', 'a character that no file can have'],
])('%j is refused', (typed, words) => {
  expect(() => fileInWorkspace(linkedWorkspace().folder, typed)).toThrow(words)
})

test('a workspace around Stepwell’s own folder reaches only the starter workspace in it', () => {
  const around = path.dirname(new TestWorkspace().home)
  expect(() => fileInWorkspace(around, 'home/settings.yaml')).toThrow('Stepwell’s own folder')
  expect(fileInWorkspace(around, 'home/Starter/a').target).toBe('home/Starter/a')
})

test('a workspace is the same through a link', () => {
  const { folder } = linkedWorkspace()
  expect(workspaceAt(path.join(folder, 'self'))).toBe(folder)
})

test('suggestions leave out hidden files and packages', async () => {
  const space = new TestWorkspace()
  for (const file of ['b/c.md', 'a.md', '.env', 'node_modules/x.js']) space.write(file, '')
  expect(await suggestFiles(space.folder)).toEqual(['a.md', 'b/c.md'])
})
