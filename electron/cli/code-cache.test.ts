import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { compileCached } from './code-cache.ts'

function setUp() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'stepwell-code-'))
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }))
  const file = path.join(folder, 'part.cjs')
  const write = (word) =>
    fs.writeFileSync(file, `exports.say = () => '${word} ' + require('node:path').basename(__filename)`)
  function start(command, cacheFolder = folder) {
    const module = { exports: {} }
    const { run, save } = compileCached(file, cacheFolder, command)
    run(module)
    const said = module.exports.say()
    save()
    return said
  }
  write('öne')
  return { folder, write, start, cache: path.join(folder, 'stepwell-part.cjs.code') }
}

test('the cache is written once for each command', () => {
  const { start, cache } = setUp()
  const head = () => JSON.parse(fs.readFileSync(cache, 'latin1').split('\n')[0])
  for (const command of ['run', 'run', 'runs', 'run']) expect(start(command)).toBe('öne part.cjs')
  expect(head().commands).toEqual(['run', 'runs'])
})

test('a file that has changed and kept its length runs as it is now', () => {
  const { start, write } = setUp()
  start('run')
  write('twö')
  expect(start('run')).toBe('twö part.cjs')
})

test.each([
  ['is empty', () => ''],
  ['is cut short', (bytes) => bytes.subarray(0, -40)],
  ['has other bytes', (bytes) => Buffer.from(bytes).fill(0, bytes.length - 80, bytes.length - 20)],
])('a cache that %s is made again', (_, damage) => {
  const { start, cache } = setUp()
  start('run')
  fs.writeFileSync(cache, damage(fs.readFileSync(cache)))
  const damaged = fs.readFileSync(cache)
  expect(start('run')).toBe('öne part.cjs')
  expect(fs.readFileSync(cache).equals(damaged)).toBe(false)
})

test('a cache that cannot be written does no harm', () => {
  const { start, folder } = setUp()
  expect(start('run', path.join(folder, 'missing'))).toBe('öne part.cjs')
})
