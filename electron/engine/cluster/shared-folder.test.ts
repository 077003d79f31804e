import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { buffer } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'
import { SharedFolder } from './shared-folder.ts'

test.each([undefined, 'a long key'])('with the key %s, texts, files and parcels come back whole', async (key) => {
  const space = new TestWorkspace()
  const folder = new SharedFolder(space.folder, key, 'shop')
  // More than one frame holds.
  const bytes = randomBytes(4 * 1024 * 1024 + 5)
  space.write('scan.bin', bytes)
  await folder.write('a/file', { file: path.join(space.folder, 'scan.bin') })
  await folder.write('a/text', 'Grüße 🙂')
  expect([(await buffer(folder.read('a/file'))).equals(bytes), await folder.readText('a/text')]).toEqual([
    true,
    'Grüße 🙂',
  ])

  const values = [{ n: 1 }, randomBytes(2000).toString('hex')]
  const parcels = await Promise.all(values.map((value) => folder.seal(value, 'state')))
  expect(await Promise.all(parcels.map((parcel) => folder.unseal(parcel)))).toEqual(values)
  expect(fs.readdirSync(folder.pathOf('state'))).toHaveLength(1)
  for (const parcel of parcels) await folder.discard(parcel)
  expect(fs.readdirSync(folder.pathOf('state'))).toEqual([])
})

test('a frame is not read with another key, when it was changed, or when it is cut short', async () => {
  const { folder: root } = new TestWorkspace()
  const folder = new SharedFolder(root, 'one key', 'shop')
  await folder.write('text', 'Confidential')
  await expect(new SharedFolder(root, 'another key', 'shop').readText('text')).rejects.toThrow('authenticate')

  const stored = fs.readFileSync(folder.pathOf('text'))
  fs.writeFileSync(folder.pathOf('text'), stored.with(20, stored[20] ^ 1))
  await expect(folder.readText('text')).rejects.toThrow('authenticate')
  fs.writeFileSync(folder.pathOf('text'), stored.subarray(0, -1))
  await expect(folder.readText('text')).rejects.toThrow('cut short')
})

test('no name leads out of the store, and nothing is written where it is not mounted', async () => {
  const root = path.join(new TestWorkspace().folder, 'store')
  const folder = new SharedFolder(root, undefined, 'shop')
  for (const name of ['../a', 'runs/../../a', '/a', 'runs\\a', ''])
    expect(() => folder.pathOf(name)).toThrow('names nothing')
  await expect(folder.write('runs/a', '')).rejects.toThrow('ENOENT')
  expect(fs.existsSync(root)).toBe(false)
})
