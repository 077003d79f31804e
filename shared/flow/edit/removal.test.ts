import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { modelOf } from '../canvas/model.ts'
import { checkWorkflow, isError } from '../check/check.ts'
import { EMPTY_WORKSPACE } from '../check/workspace-info.ts'
import { parseWorkflowFile } from '../file/parse.ts'
import { documentOf } from './document.ts'
import { applyEdits, dataAfter } from './edits.ts'
import { removalOf } from './removal.ts'

const TYPES = { x: 'exclusive', s: 'inclusive', p: 'parallel', h: 'human_task' }
const step = (id) => (TYPES[id[0]] ? { id, type: TYPES[id[0]] } : { id, type: 'set', value: id })
const link = (ends, more = {}) => ({ from: ends.split('>')[0], to: ends.split('>')[1], ...more })
const fileOf = (edges) => ({ nodes: [...new Set(edges.flatMap(({ from, to }) => [from, to]))].map(step), edges })

/** `links` are their ends, each followed by its other keys if it has any. */
function linksOf(...links) {
  return links.flatMap((each, at) =>
    typeof each === 'string' ? link(each, typeof links[at + 1] === 'object' ? links[at + 1] : {}) : [],
  )
}

function without(keys, edges) {
  const file = fileOf(edges)
  const { edits, ...told } = removalOf(modelOf(file), new Set(keys.split(',')))
  return { edges: dataAfter(file, edits).edges, ...told }
}

const [BIG, RUSH] = [{ when: 'output.text == "big"' }, { when: 'input == "rush"' }]
const [OTHERWISE, ERROR, APPROVED] = [{ default: true }, { error: true }, { when: 'output.data.action == "approve"' }]

test.each([
  ['one step', 'g', ['a>g', 'g>b'], ['a>b']],
  ['several in a row, with their links chosen too', 'g,g2,a→g,g→g2,g2→b', ['a>g', 'g>g2', 'g2>b'], ['a>b']],
  ['a fork and its join', 'p,g,g2', ['a>p', 'p>g', 'p>g2', 'g>b', 'g2>b'], ['a>b']],
  ['each before to each after', 'g', ['a>g', 'a2>g', 'g>b', 'g>c'], ['a>b', 'a2>b', 'a>c', 'a2>c']],
  ['the first step', 'g', ['g>b', 'b>c'], ['b>c']],
  ['a link alone', 'a→g', ['a>g', 'g>b'], ['g>b']],
  ['a link that is there already', 'g', ['a>g', ERROR, 'g>b', 'a>b'], ['a>b']],
  ['a condition before', 'g', ['a>g', { ...BIG, label: 'Big' }, 'g>b'], ['a>b', { ...BIG, label: 'Big' }]],
  ['an error link before', 'g', ['a>g', ERROR, 'g>b'], ['a>b', ERROR]],
  ['a turn at One way', 'g', ['x>g', BIG, 'x>c', RUSH, 'g>b'], ['x>b', BIG, 'x>c', RUSH]],
  ['a condition after, on what is still there', 'g', ['a>g', 'g>b', RUSH], ['a>b', RUSH]],
  ['both conditions', 'g', ['a>g', BIG, 'g>b', RUSH], ['a>b', { when: `(${BIG.when}) && (${RUSH.when})` }]],
  ['a gateway’s conditions', 'x', ['a>x', 'x>b', BIG, 'x>c'], ['a>b', BIG, 'a>c', OTHERWISE]],
  ['a loop’s last step', 'g', ['a>b', 'b>g', BIG, 'g>a', { loop: 2 }], ['a>b', 'b>a', { ...BIG, loop: 2 }]],
  ['a loop’s first step', 'g', ['g>a', 'a>b', 'b>g', { ...BIG, loop: 2 }], ['a>b', 'b>a', { ...BIG, loop: 2 }]],
  ['what went on whatever the answer', 'h2', ['h>h2', 'h2>b', { when: 'true' }], ['h>b']],
])('a deletion joins %s', (_, keys, before, after) => {
  expect(without(keys, linksOf(...before))).toEqual({ edges: linksOf(...after), unasked: [], unjoined: [] })
})

test.each([
  ['reads the deleted step', 'g', ['a>g', 'g>b', BIG, 'g>c', OTHERWISE], [], ['b', 'c']],
  ['lies between two deleted steps', 'g,g2', ['a>g', 'g>g2', BIG, 'g2>b'], [], ['b']],
  ['asks about the deleted step', 'g', ['a>g', 'g>b', { if: 'Is it rude?' }], [], ['b']],
  ['is its failure', 'g', ['a>g', 'g>b', 'g>c', ERROR], ['a>b'], ['c']],
  ['has nothing before it', 'g', ['g>b', RUSH], [], ['b']],
  ['needs the first match alone', 'x', ['a>x', 'x>b', BIG, 'x>c', RUSH], [], ['b', 'c']],
  ['would stand on All ways', 'g', ['p>g', 'g>b', RUSH], [], ['b']],
  ['would fork One way', 'g', ['x>g', BIG, 'g>b', 'g>c'], [], ['b', 'c']],
  ['would shut out an Otherwise link', 'g', ['a>g', 'a>c', OTHERWISE, 'g>b', RUSH], ['a>c', OTHERWISE], ['b']],
])('a condition that %s never becomes "always", and is told of', (_, keys, before, after, unjoined) => {
  expect(without(keys, linksOf(...before))).toEqual({ edges: linksOf(...after), unasked: [], unjoined })
})

test('without its approval, the approved way is the way on, which is told of', () => {
  const edges = linksOf('a>h', 'h>b', APPROVED, 'h>c', OTHERWISE)
  expect(without('h', edges)).toEqual({ edges: linksOf('a>b'), unasked: ['b'], unjoined: ['c'] })
})

test('only the lines that it concerns change', () => {
  const lines = (middle, edges) =>
    [
      'nodes:',
      '  - {id: a, type: set, value: 1} # First',
      ...middle,
      '  - {id: b, type: set, value: 3}',
      'edges:',
      ...edges,
      '',
    ].join('\r\n')
  const text = lines(
    ['  - {id: g, type: set, value: 2}'],
    ['  - {from: a, to: g, when: \'input != ""\'} # Why', '  - {from: g, to: b}'],
  )
  const document = documentOf(text, parseWorkflowFile(text))
  expect(applyEdits(document, removalOf(modelOf(document.data), new Set(['g'])).edits).text).toBe(
    lines([], ['  - {from: a, to: b, when: \'input != ""\'} # Why']),
  )
})

test('no deletion makes a link that the check refuses', async () => {
  const errorsOf = async (file) =>
    (await checkWorkflow('main', parseWorkflowFile(stringify(file)), EMPTY_WORKSPACE)).problems.filter(isError)
  const ids = ['a', 'x', 'h', 'b', 'p', 'x2', 's', 'c']
  const kinds = [{}, {}, {}, BIG, RUSH, APPROVED, OTHERWISE, ERROR, { if: 'Yes?' }, { loop: 2 }, { ...RUSH, loop: 2 }]
  const anyLink = fc.tuple(fc.nat(6), fc.nat(1), fc.constantFrom(...kinds)).map(([at, skip, more]) => {
    const ends = [ids[at], ids[Math.min(at + 1 + skip, 7)]]
    return link(('loop' in more ? ends.toReversed() : ends).join('>'), { ...more })
  })
  const cases = fc.tuple(
    fc.array(anyLink, { minLength: 4, maxLength: 9 }),
    fc.subarray(ids, { minLength: 1, maxLength: 3 }),
  )
  let checked = 0
  const property = fc.asyncProperty(cases, async ([edges, keys]) => {
    const file = { nodes: ids.map(step), edges }
    if ((await errorsOf(file)).length > 0) return
    checked += 1
    const after = dataAfter(file, removalOf(modelOf(file), new Set(keys)).edits)
    // A loop link that stays is in error, rightly, once its way round is cut.
    const isCutLoop = (entry) => edges.includes(entry) && entry.loop
    expect((await errorsOf(after)).filter(({ path }) => !isCutLoop(after.edges[path[1]]))).toEqual([])
  })
  await fc.assert(property, { seed: 16, numRuns: 500 })
  expect(checked).toBeGreaterThan(100)
})
