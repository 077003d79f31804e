import { expect, test } from 'vitest'
import { lineDiff, shortDiff } from './line-diff.ts'

const numbered = (word, count) => Array.from({ length: count }, (_, index) => `${word} ${index}`)

test('a diff says where each change is, and is empty where there is none', () => {
  const before = numbered('line', 20).join('\n')
  expect(lineDiff(before, before)).toBe('')
  expect(lineDiff(before, before.replace('line 19', 'last'))).toBe(
    '@@ line 17\n line 16\n line 17\n line 18\n-line 19\n+last',
  )
  expect(lineDiff('', 'new\n')).toBe('+new')
})

// Compared to the end, these would take minutes.
test('texts that have nothing in common are given whole, or the start of each', () => {
  const [old, current] = [numbered('old', 200_000), numbered('new', 200_000)]
  const lines = ['@@ line 1', ...old.map((line) => `-${line}`), ...current.map((line) => `+${line}`)]
  expect(lineDiff(old.join('\n'), current.join('\n'))).toBe(lines.join('\n'))
  expect(shortDiff(old.join('\n'), current.join('\n'), 4)).toMatch(/^-old 0\n-old 1\n.*\n.*\n@@ and [\d,]+ more lines$/)
})
