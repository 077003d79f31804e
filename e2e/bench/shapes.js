// The benchmark's workflows. Every step or item adds 1 to a number, so each run's result shows that all of them ran.

/** @typedef {{ nodes: object[], edges: object[], result?: string }} Shape */

/** @param {number} size */
const ids = (size) => Array.from({ length: size }, (_, index) => `s${index}`)

/** @param {string[]} steps */
const inLine = (steps) => steps.slice(1).map((to, index) => ({ from: steps[index], to }))

/** @type {Record<'chain' | 'fan' | 'each' | 'group' | 'large', (size: number) => Shape>} */
export const SHAPES = {
  chain: (size) => ({
    nodes: ids(size).map((id, index) => ({ id, type: 'set', value: `{{ ${index ? 'incoming.data' : 0} + 1 }}` })),
    edges: inLine(ids(size)),
  }),
  fan: (size) => ({
    nodes: [
      { id: 'first', type: 'set', value: 0 },
      ...ids(size).map((id) => ({ id, type: 'set', value: '{{ incoming.data + 1 }}' })),
      { id: 'join', type: 'accumulate' },
    ],
    edges: ids(size).flatMap((id) => [
      { from: 'first', to: id },
      { from: id, to: 'join' },
    ]),
  }),
  each: (size) => ({
    nodes: [
      { id: 'list', type: 'read_file', path: `zeros-${size}.json` },
      { id: 'add', type: 'set', for_each: 'incoming.data', value: '{{ item + 1 }}' },
    ],
    edges: inLine(['list', 'add']),
  }),
  group: (size) => ({
    nodes: [
      { id: 'list', type: 'read_file', path: `zeros-${size}.json` },
      { id: 'each', type: 'group', for_each: 'incoming.data' },
      ...ids(3).map((id) => ({ id, parent: 'each', type: 'set', value: '{{ incoming.data + 1 }}' })),
    ],
    edges: [...inLine(['list', 'each']), ...inLine(ids(3))],
  }),
  large: (size) => ({
    nodes: [
      { id: 'file', type: 'read_file', path: 'large.txt' },
      ...ids(size).map((id) => ({ id, type: 'set', value: '{{ incoming.text }}' })),
    ],
    edges: inLine(['file', ...ids(size)]),
  }),
}

/** @type {Record<keyof SHAPES, (output: string, size: number) => boolean>} */
export const IS_RIGHT = {
  chain: (output, size) => Number(output) === size,
  fan: (output, size) => output.match(/^1$/gm)?.length === size,
  each: (output, size) => output.match(/^1$/gm)?.length === size,
  group: (output, size) => output.match(/^3$/gm)?.length === size,
  large: (output) => output.length === 1_000_000,
}

/**
 * The same steps a hundred times over, so that the run is sure to be under way when it is stopped.
 * @param {Shape} shape
 * @returns {Shape}
 */
export function looped({ nodes, edges }) {
  return { nodes, edges: [...edges, { from: nodes.at(-1).id, to: nodes[0].id, loop: 100 }] }
}
