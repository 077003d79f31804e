import { expect, test } from 'vitest'
import { windowsFault } from './portability.ts'

test.each([
  ['.mcp.json::$DATA', 'colon'],
  ['reports/09:30.md', 'colon'],
  ['.git./hooks/pre-commit', 'dot or a space'],
  ['.agents /x', 'dot or a space'],
  ['out/NUL.txt', 'device'],
  ['com1', 'device'],
])('Windows would misread %s', (target, words) => {
  expect(windowsFault(target)).toContain(words)
})

test.each(['', '.env', 'orders/*', 'console.log', 'null/Q1 (final).md'])('Windows reads %j as it is', (target) => {
  expect(windowsFault(target)).toBeUndefined()
})
