import { expect, test } from 'vitest'
import { placeTheRest } from './layout.ts'
import { modelOf } from './model.ts'

function chain(ids, rest = {}) {
  const nodes = ids.map((id) => ({ id, type: 'accumulate', ...rest[id] }))
  return modelOf({ nodes, edges: ids.slice(1).map((to, index) => ({ from: ids[index], to })) })
}

test('steps with no position stand in columns, whatever they are called', () => {
  const places = placeTheRest(chain(['constructor', 'b', '__proto__']))
  expect(Object.values(places)).toEqual([0, 280, 560].map((x) => ({ x, y: 0 })))
})

test('a step that has a position is neither moved nor covered', () => {
  const places = placeTheRest(chain(['a', 'b'], { a: { position: { x: 280, y: 10 } } }))
  expect(places).toEqual({ b: { x: 280, y: 114 } })
})

test('a chain of 5,000 gets a place for each step', () => {
  const places = placeTheRest(chain(Array.from({ length: 5000 }, (_, index) => `s${index}`)))
  expect(new Set(Object.values(places).map(({ x, y }) => `${x} ${y}`)).size).toBe(5000)
})
