import { expect, test } from 'vitest'
import { align, nextBox } from './geometry.ts'

const card = (x, y) => ({ x, y, width: 224, height: 72 })

test('a gateway is pulled level with the middle of the nearest card, and flush with the one above', () => {
  const { by, guides } = align({ x: 284, y: 8, width: 168, height: 48 }, [card(-600, -8), card(0, 0), card(280, -200)])
  expect(by).toEqual({ x: -4, y: 4 })
  expect(guides).toHaveLength(2)
})

test('a card far from any line stays where it is dragged', () => {
  expect(align(card(300, 12), [card(0, 0)])).toEqual({ by: { x: 0, y: 0 }, guides: [] })
})

test('the arrows prefer a card straight ahead, and stop at the edge', () => {
  const [start, offSide, ahead, under] = [card(0, 0), card(280, 200), card(560, 0), card(20, 120)]
  const cards = [start, offSide, ahead, under]
  expect(nextBox(start, { x: 1, y: 0 }, cards)).toBe(ahead)
  expect(nextBox(start, { x: 0, y: 1 }, cards)).toBe(under)
  expect(nextBox(start, { x: -1, y: 0 }, cards)).toBeUndefined()
})
