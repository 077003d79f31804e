import { expect, test } from 'vitest'
import { placeOf } from './EventsTab.tsx'

test.each([
  ['call/', 'call'],
  ['each[0]/draft@1', 'each item 1/draft round 2'],
])('the path %s reads as %s', (path, place) => {
  expect(placeOf(path)).toBe(place)
})
