import { expect, test } from 'vitest'
import { patternFault } from './patterns.ts'

test.each([
  '(?i)error:\\s+\\d{3}',
  '(?<code>\\p{L}+)\\Q.*\\E',
  '[a&b]&&c',
  '\\[a&&\\[',
  '[[:alpha:]]',
  '[[\\]]',
  '\\[[a-z]]',
  '',
])('%s can run', (pattern) => {
  expect(patternFault(pattern)).toBeUndefined()
})

test.each([
  ['a(?=b)', 'no lookahead'],
  ['(?<!a)b', 'no lookahead or lookbehind'],
  ['(a)\\1', 'no backreferences'],
  ['a*+', 'no possessive repeats'],
  ['(?>a)', 'atomic groups'],
  ['[a-z&&[^b]]', 'no && between classes'],
  ['[a-d[m-p]]', 'no class inside a class'],
  ['(a', 'cannot run: missing closing )'],
  ['\\h', 'cannot run: invalid escape sequence'],
])('%s cannot', (pattern, why) => {
  expect(patternFault(pattern)).toContain(why)
})
