import { expect, test } from 'vitest'
import { openingView } from './opening.ts'

const ROOM = { width: 930, height: 720 }
const card = (x, y) => ({ x, y, width: 224, height: 72 })

function isShown(box, { x, y, zoom }) {
  const [left, top] = [x + box.x * zoom, y + box.y * zoom]
  return left >= 0 && top >= 0 && left + box.width * zoom <= ROOM.width && top + box.height * zoom <= ROOM.height
}

test('a small workflow opens whole, in the middle and no larger than life', () => {
  expect(openingView([card(280, 0)], card(0, 0), ROOM)).toEqual({ x: 213, y: 324, zoom: 1 })
})

test('one that can just be read whole opens whole', () => {
  const steps = [280, 560, 840].map((x) => card(x, 100))
  const view = openingView(steps, card(0, 100), ROOM)
  expect(view.zoom).toBeGreaterThan(0.75)
  expect(steps.every((step) => isShown(step, view))).toBe(true)
})

test.each([-4000, 0, 4000])('a large one opens on its start at the height %i, and can be read', (y) => {
  const start = card(-280, y)
  const view = openingView([card(0, y), card(9000, -4000), card(-2000, 4000)], start, ROOM)
  expect(view.zoom).toBe(0.75)
  expect([isShown(start, view), isShown(card(0, y), view)]).toEqual([true, true])
})
