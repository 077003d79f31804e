import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'
import { copyInto, homeOf, openable } from './opened-files.ts'

test('a workspace’s own workflow is known by its place, whether a path or an address names it', () => {
  const space = new TestWorkspace({ 'two words': 'nodes: []' })
  space.write('a/b/loose.flow.yaml', 'nodes: []')
  space.write('notes.txt', '')
  const file = path.join(space.folder, '.agents/workflows/two words.flow.yaml')
  const words = [file, pathToFileURL(file).href, space.folder, path.join(space.folder, 'notes.txt'), `${file}.yaml`]
  expect(words.map(openable)).toEqual([file, file, space.folder, undefined, undefined])
  expect(homeOf(file)).toEqual({ workspace: space.folder, workflow: 'two words' })
  expect(homeOf(path.join(space.folder, 'a/b/loose.flow.yaml'))).toBeUndefined()
})

test('a file from elsewhere is copied byte for byte, after a yes, once, and over nothing', async () => {
  const space = new TestWorkspace({ 'cafe-orders': 'nodes: []' })
  const text = '\uFEFF# Theirs\r\nnodes: []\r\n'
  space.write('Café Orders.FLOW.YAML', text)
  const copy = (answer) =>
    copyInto(
      space.service.workflows,
      space.folder,
      path.join(space.folder, 'Café Orders.FLOW.YAML'),
      async () => answer,
    )
  expect([await copy(false), await copy(true), await copy(false)]).toEqual([
    undefined,
    'cafe-orders-2',
    'cafe-orders-2',
  ])
  const read = (name) => space.read(`.agents/workflows/${name}.flow.yaml`)
  expect([read('cafe-orders'), read('cafe-orders-2')]).toEqual(['nodes: []', text])
})
