import { expect, test } from 'vitest'
import { matching } from './Finder.tsx'

const ENTRIES = [
  { label: 'Wait', detail: 'Until a set time' },
  { label: 'Undo', words: 'reset' },
  { label: 'Stop', words: 'SET end' },
  { label: 'Agent' },
  { label: 'Offset' },
  { label: 'Settings' },
  { label: 'Set' },
]

test.each([
  [' sEt ', ['Set', 'Settings', 'Offset', 'Stop', 'Undo', 'Wait']],
  ['time wait', ['Wait']],
  ['', ['Wait', 'Undo', 'Stop', 'Agent', 'Offset', 'Settings', 'Set']],
])('%j finds %j', (typed, labels) => {
  expect(matching(ENTRIES, typed).map(({ label }) => label)).toEqual(labels)
})
