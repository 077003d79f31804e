import { expect, test } from 'vitest'
import { matching } from './Finder.tsx'

const ENTRIES = [
  { label: 'Wait', detail: 'Until a set time' },
  { label: 'Stop', words: 'SET end' },
  { label: 'Agent' },
  { label: 'Offset' },
  { label: 'Settings' },
  { label: 'Set' },
]

test.each([
  [' sEt ', ['Set', 'Settings', 'Offset', 'Stop', 'Wait']],
  ['time wait', ['Wait']],
  ['', ['Wait', 'Stop', 'Agent', 'Offset', 'Settings', 'Set']],
])('%j finds %j', (typed, labels) => {
  expect(matching(ENTRIES, typed).map(({ label }) => label)).toEqual(labels)
})
