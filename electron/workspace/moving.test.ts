import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { workspaceWith } from '../connectors/processes/testing/workspace.ts'
import { APP_ROOT } from './home.ts'
import { move } from './moving.ts'
import { writeWhole } from './writing.ts'

const refusal = (code) => Object.assign(new Error(code), { code })

/** A ledger on a system that refuses the next renames with these codes. */
function heldLedger(platform, codes, whileHeld = (_file) => undefined) {
  const file = path.join(workspaceWith({ 'ledger.csv': 'old' }), 'ledger.csv')
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform)
  vi.spyOn(Atomics, 'wait').mockImplementation(() => whileHeld(file))
  const rename = vi.spyOn(fs, 'renameSync')
  for (const code of codes)
    rename.mockImplementationOnce(() => {
      throw refusal(code)
    })
  const left = () =>
    fs.readdirSync(path.dirname(file)).map((name) => fs.readFileSync(path.join(file, '..', name), 'utf8'))
  return { file, left }
}

test('on Windows a save waits for a scanner to let go', () => {
  const { file, left } = heldLedger('win32', ['EPERM', 'EBUSY', 'EACCES'])
  writeWhole(file, 'new')
  expect(left()).toEqual(['new'])
})

test.each([
  ['a file that stays open', 'win32', Array(9).fill('EPERM')],
  ['another fault', 'win32', ['ENOSPC']],
  ['a refusal on Linux', 'linux', ['EPERM']],
])('%s fails the save, and changes nothing', (_, platform, codes) => {
  const { file, left } = heldLedger(platform, codes)
  expect(() => writeWhole(file, 'new')).toThrow(codes[0])
  expect(left()).toEqual(['old'])
})

test('what the holder saved meanwhile is not written over', () => {
  const { file, left } = heldLedger('win32', ['EBUSY'], (held) => fs.writeFileSync(held, 'typed in Excel'))
  expect(() => writeWhole(file, 'new')).toThrow('EBUSY')
  expect(left()).toEqual(['typed in Excel'])
})

test('a move that does not block waits too', async () => {
  const { file } = heldLedger('win32', [])
  vi.spyOn(fs.promises, 'rename').mockRejectedValueOnce(refusal('EPERM')).mockRejectedValueOnce(refusal('EBUSY'))
  await move(file, `${file}.moved`)
  expect(fs.readdirSync(path.dirname(file))).toEqual(['ledger.csv.moved'])
})

test('nothing else renames a file by itself', () => {
  const folder = path.join(APP_ROOT, 'electron')
  const renaming = fs
    .globSync('**/*.ts', { cwd: folder })
    .filter((name) => !/\.test\.ts$|\btesting\b/.test(name))
    .filter((name) => /\brenameSync\b|\b(fs|promises)\.rename\b/.test(fs.readFileSync(path.join(folder, name), 'utf8')))
  // A cache is not worth waiting for.
  expect(renaming.sort()).toEqual(['cli/code-cache.ts', 'workspace/moving.ts'].map(path.normalize))
})
