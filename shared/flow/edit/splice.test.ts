import { expect, test } from 'vitest'
import { Refusal } from '../../errors.ts'
import { setInYaml } from './splice.ts'

test('starts an empty file, and one with only comments', () => {
  expect(setInYaml('', ['theme'], 'dark')).toBe('theme: dark\n')
  expect(setInYaml('# Mine', ['theme'], 'dark')).toBe('# Mine\ntheme: dark')
  expect(setInYaml('', ['theme'], undefined)).toBe('')
})

test('takes paths as keys', () => {
  const one = setInYaml('theme: dark # at night\n', ['workspaces', '/home/me/shop', 'trusted'], true)
  expect(setInYaml(one, ['workspaces', 'C:\\a: b', 'allow'], ['read(**)'])).toBe(
    'theme: dark # at night\nworkspaces:\n  /home/me/shop: {trusted: true}\n  "C:\\\\a: b": {allow: [read(**)]}\n',
  )
})

test('removes the last key of a map, and of the file', () => {
  expect(setInYaml('a: # why\n  b: 1\n', ['a', 'b'], undefined)).toBe('a: {} # why\n')
  expect(setInYaml('# Mine\na: 1\n', ['a'], undefined)).toBe('# Mine\n')
})

test('treats inherited names and << as ordinary keys', () => {
  expect(setInYaml('a: 1\n', ['__proto__', 'constructor'], 1)).toBe('a: 1\n__proto__: {constructor: 1}\n')
  expect(setInYaml('a: 1\n', ['<<'], 1)).toBe('a: 1\n"<<": 1\n')
})

test.each(['a: [', 'just text', '- a'])('refuses to overwrite %j', (text) => {
  expect(() => setInYaml(text, ['a'], 1)).toThrow(Refusal)
})
