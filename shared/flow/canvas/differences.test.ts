import { expect, test } from 'vitest'
import { compareVersions } from './differences.ts'
import { modelOf } from './model.ts'

const step = (id: string, value: unknown, x = 0): object => ({ id, type: 'set', value, position: { x, y: 0 } })
const told = (before: object, after: object): unknown[] =>
  compareVersions(before, after).differences.map(({ kind, key, settings }) =>
    kind === 'changed' ? [kind, key, ...settings.map(Object.values)] : [kind, key],
  )

test('steps and links that were added, removed and changed are told, with the settings that differ', () => {
  const before = {
    nodes: [step('a', 1), step('b', 2, 300), step('c', 3, 600)],
    edges: [
      { from: 'a', to: 'b' },
      { from: 'a', to: 'c', when: 'true' },
    ],
  }
  const after = {
    mode: 'plan',
    nodes: [step('a', 5), { id: 'd', type: 'timer', position: { x: 300, y: 0 } }, step('c', 3, 900)],
    edges: [
      { from: 'a', to: 'c', when: 'false' },
      { from: 'a', to: 'd' },
    ],
  }
  expect(told(before, after)).toEqual([
    ['changed', '', ['Permission mode', undefined, 'plan']],
    ['changed', 'a', ['Value', 1, 5]],
    ['added', 'd'],
    ['removed', 'b'],
    ['changed', 'a→c', [expect.any(String), 'true', 'false']],
    ['added', 'a→d'],
    ['removed', 'a→b'],
  ])
  const { byKey, links } = modelOf(compareVersions(before, after).drawing)
  expect(links.map(({ key }) => key)).toEqual(['a→c', 'a→d', 'a→b'])
  expect(byKey.get('b').position.y).toBeGreaterThan(byKey.get('d').height)
})

test('a new id is one change, though links and expressions follow it', () => {
  const version = (id: string): object => ({
    nodes: [step(id, 1), step('z', `{{ steps.${id}.text }}`, 300)],
    edges: [{ from: id, to: 'z' }],
  })
  expect(told(version('a'), version('b'))).toEqual([['changed', 'b', ['Id', 'a', 'b']]])
})

test('of two links between the same steps, the one that went is the one removed', () => {
  const version = (...whens: string[]): object => ({
    nodes: [step('a', 1), step('b', 2, 300)],
    edges: whens.map((when) => ({ from: 'a', to: 'b', when })),
  })
  expect(compareVersions(version('x', 'y'), version('y')).differences).toMatchObject([
    { kind: 'removed', key: 'a→b 2', settings: [{ before: 'x' }] },
  ])
})
