import { expect, test } from 'vitest'
import { modelOf } from '#shared/flow/canvas/model.ts'
import { DIRECT, linkPathsOf } from './routing.ts'

function courses(places, edges) {
  const nodes = Object.entries(places).map(([id, [x, y]]) => ({ id, type: 'set', position: { x, y } }))
  const { steps, links } = modelOf({ nodes, edges })
  const boxes = new Map(steps.map(({ key, position, width, height }) => [key, { ...position, width, height }]))
  return Object.fromEntries(linkPathsOf(boxes, links))
}
const ROW = { a: [0, 0], b: [280, 0], c: [560, 0] }

test('a link goes round a card that is in its way, and a twin under its neighbours', () => {
  const found = courses(ROW, [
    { from: 'a', to: 'b' },
    { from: 'a', to: 'c' },
    { from: 'a', to: 'b', error: true },
  ])
  expect(found['a→b']).toEqual(DIRECT)
  expect(found['a→c']).toMatchObject({ way: 'round', lane: 100 })
  expect(found['a→b 2']).toMatchObject({ way: 'under', lane: 100 })
})

test.each([36, -36])('a link does not run along the edge of a card %i from its line', (y) => {
  expect(courses({ ...ROW, b: [280, y] }, [{ from: 'a', to: 'c' }])['a→c'].way).toBe('round')
})

test('a link back to the next row runs clear of a tall frame, and of a card in between', () => {
  const boxes = new Map([
    ['frame', { x: 0, y: 0, width: 600, height: 300, port: 150 }],
    ['next', { x: 0, y: 400, width: 224, height: 72 }],
  ])
  const link = { key: 'back', from: 'frame', to: 'next', twin: 0, entry: {} }
  expect(linkPathsOf(boxes, [link]).get('back')).toMatchObject({ way: 'round', lane: 350 })
  const past = courses({ a: [560, 0], b: [0, 100], c: [0, 240] }, [{ from: 'a', to: 'c' }])
  expect(past['a→c'].lane).toBe(206)
})

test('a pill with no room between its cards stands clear of them, and of other pills', () => {
  const level = { from: 'a', to: 'b', when: 'size(output.data) > 2' }
  expect(courses(ROW, [level])['a→b'].lift).toBe(-60)
  expect(courses({ ...ROW, b: [480, 0], c: [800, 0] }, [level])['a→b'].lift).toBe(0)
  const fan = courses({ ...ROW, c: [280, -120] }, [level, { ...level, to: 'c' }])
  expect([fan['a→c'].lift, fan['a→b'].lift]).toEqual([0, 52])
})
