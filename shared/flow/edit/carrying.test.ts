import { expect, test } from 'vitest'
import { modelOf } from '../canvas/model.ts'
import { carryingEdits } from './carrying.ts'
import { dataAfter } from './edits.ts'
import { linkThrough } from './insertion.ts'
import { removalOf } from './removal.ts'

const TYPES = { draft: 'agent', ask: 'human_task', way: 'exclusive', wait: 'timer', mail: 'email', next: 'agent' }
const SHOWN = { carries: 'shown' }
const link = (from, to, more = {}) => ({ from, to, ...more })
const fileOf = (edges, more = {}) => ({
  nodes: Object.entries(TYPES).map(([id, type]) => ({ id, type, ...more[id] })),
  edges,
})

function linksAfter(file, edits) {
  const after = dataAfter(file, edits)
  return dataAfter(after, carryingEdits(file, after)).edges
}
const linking = (file, from, to) => linksAfter(file, [{ type: 'add', list: 'edges', entry: link(from, to) }]).at(-1)

test.each(['save_file', 'email', 'api_call', 'a2a_call'])(
  'a link from a task to a %s carries what was shown',
  (type) => {
    expect(linking(fileOf([], { mail: { type } }), 'ask', 'mail')).toEqual(link('ask', 'mail', SHOWN))
  },
)

test.each([
  ['a step that works on the answer', 'next', {}],
  ['a gateway, which may test it', 'way', {}],
  ['a step with an input of its own', 'mail', { mail: { input: 'Hi' } }],
  ['a step after a repeated task', 'mail', { ask: { for_each: '[1]' } }],
])('the answer still goes to %s', (_, to, more) => {
  expect(linking(fileOf([], more), 'ask', to)).toEqual(link('ask', to))
})

test('gateways and waits between them make no difference, whichever link is made last', () => {
  const [first, middle, last] = [link('ask', 'way'), link('way', 'wait'), link('wait', 'mail')]
  expect(linking(fileOf([first, middle]), 'wait', 'mail')).toEqual({ ...last, ...SHOWN })
  const edits = [{ type: 'add', list: 'edges', entry: first }]
  expect(linksAfter(fileOf([middle, last]), edits)).toEqual([middle, { ...last, ...SHOWN }, first])
})

test('a task put into a link passes on what came by it, and deleting the task gives the link back', () => {
  const file = fileOf([link('draft', 'mail')])
  const edges = linksAfter(file, linkThrough(modelOf(file).links[0], 'ask'))
  expect(edges).toEqual([link('draft', 'ask'), link('ask', 'mail', SHOWN)])
  const asking = fileOf(edges)
  expect(linksAfter(asking, removalOf(modelOf(asking), new Set(['ask'])).edits)).toEqual(file.edges)
})

test('a gateway put after a task can test the answer, and a step that got the answer keeps it', () => {
  const through = (more) => {
    const file = fileOf([link('ask', 'mail', more)])
    return linksAfter(file, linkThrough(modelOf(file).links[0], 'way', true))
  }
  expect(through(SHOWN)).toEqual([link('ask', 'way'), link('way', 'mail', SHOWN)])
  expect(through({})).toEqual([link('ask', 'way'), link('way', 'mail')])
})
