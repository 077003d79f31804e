import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { workspaceWith } from '../connectors/processes/testing/workspace.ts'
import { writeWhole } from './writing.ts'

/** A limit on the size of files acts as a full disk does: one write comes up short, and the next fails. */
function withLittleRoom(folder, call) {
  const code = `const w = await import(${JSON.stringify(import.meta.resolve('./writing.ts'))}), big = 'x'.repeat(200_000)
    try { w.${call} } catch (error) { console.log(error.code) }`
  const args = ['-c', 'ulimit -f 64; exec "$0" --input-type=module -e "$1"', process.execPath, code]
  return spawnSync('sh', args, { cwd: folder, encoding: 'utf8' }).stdout.trim()
}

test.each([
  'writeWhole("old.txt", big)',
  'writeWhole("new/deep/a.txt", big)',
  'createWhole("new.txt", big)',
  'appendWhole("old.txt", big, {})',
  'appendWhole("new/a.txt", big, {})',
])('%s with no room fails, and changes nothing', (call) => {
  const folder = workspaceWith({ 'old.txt': 'old' })
  expect(withLittleRoom(folder, call)).toBe('EFBIG')
  expect(fs.readdirSync(folder)).toEqual(['old.txt'])
  expect(fs.readFileSync(path.join(folder, 'old.txt'), 'utf8')).toBe('old')
})

test('a symbolic link stays one, and its file is replaced', () => {
  const folder = workspaceWith({ 'dotfiles/real.yaml': 'old' })
  fs.symlinkSync('dotfiles/real.yaml', path.join(folder, 'link.yaml'))
  writeWhole(path.join(folder, 'link.yaml'), 'new')
  expect(fs.lstatSync(path.join(folder, 'link.yaml')).isSymbolicLink()).toBe(true)
  expect(fs.readFileSync(path.join(folder, 'dotfiles/real.yaml'), 'utf8')).toBe('new')
})
