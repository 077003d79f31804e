import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyChanges, difference, evened } from './changes.ts'

const at = (startLineNumber, startColumn, endLineNumber, endColumn, text) => ({
  range: { startLineNumber, startColumn, endLineNumber, endColumn },
  text,
})

test('typing keeps the byte-order mark and every line end, and new lines end as the first does', () => {
  const changes = [at(1, 1, 1, 2, 'A'), at(3, 2, 3, 2, '\nd')]
  expect(applyChanges('\uFEFFa\r\nb\nc\r\n', changes)).toBe('\uFEFFA\r\nb\nc\r\nd\r\n')
})

test('joining two lines takes the whole line end', () => {
  expect(applyChanges('a\r\nb', [at(1, 2, 2, 1, '')])).toBe('ab')
})

test('the difference of two texts turns one into the other, and splits no character', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\n', '😀', '😁', '🨀'), maxLength: 6 })
  await fc.assert(
    fc.property(text, text, (before, after) => {
      const { start, end, text: replacement } = difference(before, after)
      expect(before.slice(0, start) + replacement + before.slice(end)).toBe(after)
      expect(replacement.isWellFormed()).toBe(true)
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('Monaco gets plain line ends and no mark', () => {
  expect(evened('\uFEFFa\r\nb\rc\n')).toBe('a\nb\nc\n')
})
