import { expect, test } from 'vitest'
import { bodyOf, withBody, withFrontValue } from './editing.ts'

const FILE = '\uFEFF---\r\n# Ours\r\ncolor: red # theirs\r\naction: warn\r\n---\r\n\r\nCite sources.\r\n'

test('an edit keeps comments, unknown keys, line ends and the byte-order mark', () => {
  expect(withFrontValue(FILE, ['action'], 'block')).toBe(FILE.replace('warn', 'block'))
  expect(withBody(FILE, 'One.\nTwo.')).toBe(FILE.replace('Cite sources.', 'One.\r\nTwo.'))
  expect(withBody(FILE, bodyOf(FILE))).toBe(FILE)
})

test('front matter is made for the first key, and outlives the last', () => {
  const made = withFrontValue('Be brief.\n', ['action'], 'block')
  expect(made).toBe('---\naction: block\n---\nBe brief.\n')
  expect(withFrontValue(made, ['action'], undefined)).toBe('---\n---\nBe brief.\n')
})

test.each(['', '\n', 'a\n', '\n\na ', '---\na: 1\n---'])('the body %j comes back as it was typed', (typed) => {
  for (const source of [FILE, '', '---\na: 1\n---']) expect(bodyOf(withBody(source, typed))).toBe(typed)
})
