import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { safeName } from '#shared/files/record.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { openStore } from './store.ts'

function open() {
  const { home } = new TestWorkspace()
  const store = openStore(home)
  onTestFinished(() => store.close())
  return { files: store.files, database: store.database, stored: () => fs.readdirSync(path.join(home, 'files')) }
}

const bytes = Buffer.from([0, 1, 2, 255])

test('the same bytes are stored once, under their hash, whoever writes them', async () => {
  const { files, stored } = open()
  const first = await files.of('run a').write({ name: 'a.png', bytes })
  const second = await files.of('run b').write({ name: '../../b', type: 'Image/GIF; x=1', bytes })
  expect(first).toEqual({ $file: hash('sha256', bytes), name: 'a.png', type: 'image/png', size: 4 })
  expect(second).toEqual({ ...first, name: 'b.gif', type: 'image/gif' })
  expect(stored()).toEqual([first.$file])
  const unnamed = await files.of('run a').write({ name: 'output', bytes: Buffer.from('%PDF-1.4') })
  expect(unnamed).toMatchObject({ name: 'output.pdf', type: 'application/pdf' })
})

test('a run opens only what it made or was given', async () => {
  const { files } = open()
  const file = await files.of('run a').write({ name: 'a.png', bytes })
  await expect(files.of('run b').open(file)).rejects.toThrow('this run was not given that file')
  files.share('run c', 'run b', [file])
  expect(files.has('run b', file)).toBe(false)
  files.share('run a', 'run b', [file])
  const opened = await files.of('run b').open({ ...file, name: '../x.png', size: 9 })
  expect([opened.name, opened.size, fs.readFileSync(opened.path)]).toEqual(['x.png', 4, bytes])
})

test('bytes go with their last holder', async () => {
  const { files, database, stored } = open()
  await files.of('run a').write({ name: 'a.png', bytes })
  files.share('run a', 'pin 1')
  for (const [holder, left] of [
    ['run a', 1],
    ['pin 1', 0],
  ] as const) {
    database.run('DELETE FROM file_uses WHERE holder = ?', holder)
    Array.from(files.sweep())
    expect(stored()).toHaveLength(left)
  }
})

test('a stream that breaks off leaves nothing', async () => {
  const { files, stored } = open()
  async function* broken() {
    yield bytes
    throw new Error('cut')
  }
  await expect(files.of('run a').write({ name: 'a', bytes: broken() })).rejects.toThrow('cut')
  expect(stored()).toEqual([])
})

test('a stream that was stopped before it is read fails the write, and not the process', async () => {
  const stopped = fs.createReadStream(import.meta.filename, { signal: AbortSignal.abort() })
  const writing = open().files.of('run a').write({ name: 'a', bytes: stopped })
  expect(stopped.listenerCount('error')).toBeGreaterThan(0)
  await expect(writing).rejects.toThrow('aborted')
})

test.each([
  ['C:\\Users\\x\\a.pdf', 'a.pdf'],
  ['..', 'file'],
  ['..\u00a0', 'file'],
  ['.'.repeat(257), 'file'],
  [`a${'.'.repeat(130)}-`, 'a'],
  ['photo\u202Egnp.exe', 'photo_gnp.exe'],
  ['nul.txt', 'nul_.txt'],
  ['a.exe. ', 'a.exe'],
  [`${'请'.repeat(300)}.pdf`, `${'请'.repeat(80)}.pdf`],
])('the name %j is stored as a safe one', (given, name) => expect(safeName(given)).toBe(name))
