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

test('a step that was laid out earlier stays, and is not covered', () => {
  expect(placeTheRest(chain(['a', 'b']), { a: { x: 280, y: 10 } })).toEqual({ b: { x: 280, y: 114 } })
})

test('a long chain with one handler for all its errors stands in plain columns', () => {
  const ids = Array.from({ length: 200 }, (_, index) => `s${index}`)
  const edges = ids.flatMap((from, index) => [
    { from, to: ids[index + 1] ?? 'end' },
    { from, to: 'mend', error: true },
  ])
  const places = placeTheRest(modelOf({ nodes: [...ids, 'end', 'mend'].map((id) => ({ id, type: 'set' })), edges }))
  expect(ids.map((id) => places[id])).toEqual(ids.map((_, index) => ({ x: index * 280, y: 0 })))
  expect(places.mend).toEqual({ x: 200 * 280, y: 140 })
})

test('a frame is laid out around its members, with the links level', () => {
  const model = chain(['a', 'g', 'z'], { g: { type: 'group' } })
  const members = ['b', 'c'].map((id) => ({ id, type: 'set', parent: 'g' }))
  const nodes = [...model.steps.map(({ entry }) => entry), ...members]
  const edges = [...model.links.map(({ entry }) => entry), { from: 'b', to: 'c' }]
  expect(placeTheRest(modelOf({ nodes, edges }))).toEqual({
    a: { x: 0, y: 72 },
    g: { x: 280, y: 0 },
    b: { x: 24, y: 72 },
    c: { x: 304, y: 72 },
    z: { x: 888, y: 72 },
  })
})
