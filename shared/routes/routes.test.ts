import { expect, test } from 'vitest'
import { modelOf } from '../flow/canvas/model.ts'
import { checkWorkflow } from '../flow/check/check.ts'
import { EMPTY_WORKSPACE } from '../flow/check/workspace-info.ts'
import { documentOf } from '../flow/edit/document.ts'
import { applyEdits } from '../flow/edit/edits.ts'
import { parseWorkflowFile } from '../flow/file/parse.ts'
import { RouteEdits } from './editing.ts'
import { routesOf } from './routes.ts'

/** Three steps with these links, and routes added after the first. */
function routed(edges) {
  const nodes = ['a', 'b', 'c'].map((id, at) => ({ id, type: 'set', value: id, position: { x: at * 280, y: 0 } }))
  let document = documentOf(JSON.stringify({ nodes, edges }))
  function change(make) {
    const model = modelOf(document.data)
    const gathered = new RouteEdits(model)
    make(gathered, model.byKey.has('routes') ? routesOf(model, model.byKey.get('routes')) : model)
    document = applyEdits(document, gathered.edits)
    return document.data
  }
  const problems = async () => (await checkWorkflow('f', parseWorkflowFile(document.text), EMPTY_WORKSPACE)).problems
  return { change, problems, data: change((edits, model) => edits.addGateway(model.byKey.get('a'))) }
}

test('a step’s several links go on from Continue, and its error link stays', async () => {
  const { data, problems } = routed([
    { from: 'a', to: 'b' },
    { from: 'a', to: 'c', when: 'input == ""' },
    { from: 'a', to: 'c', error: true },
  ])
  expect(data.edges.map(({ from, to }) => `${from}>${to}`)).toEqual([
    'next>b',
    'next>c',
    'a>c',
    'routes>next',
    'a>routes',
  ])
  expect(await problems()).toEqual([])
})

test('rows are added, moved, aimed and removed, and leave no stop behind', async () => {
  const { change, problems } = routed([
    { from: 'a', to: 'b' },
    { from: 'b', to: 'c' },
  ])
  const rowsOf = ({ edges }) => edges.filter(({ from }) => from === 'routes').map(({ from: _, ...row }) => row)
  for (const _ of [1, 2]) change((edits, routes) => edits.addRow(routes))
  change((edits, routes) => edits.setAction(routes, routes.rows[0], 'abort'))
  change((edits, routes) => edits.setAction(routes, routes.rows[1], 'go'))
  change((edits, { rows }) => edits.setTest(rows[1], { kind: 'condition', value: 'output.text.matches("a++")' }))
  expect(rowsOf(change((edits, { rows }) => edits.swapRows(rows[0], rows[1])))).toEqual([
    { to: 'a', when: 'output.text.matches("a++")', loop: 3 },
    { to: 'abort', when: 'false' },
    { to: 'b', default: true },
  ])
  expect(await problems()).toMatchObject([{ severity: 'error', path: ['edges', 0, 'when'] }])

  change((edits, { rows }) => edits.setTarget(rows[0], 'c'))
  const data = change((edits, { rows }) => edits.removeRow(rows[1]))
  expect(rowsOf(data)[0]).toEqual({ to: 'c', when: 'output.text.matches("a++")' })
  expect(data.nodes.map(({ id }) => id)).toEqual(['a', 'b', 'c', 'routes'])
})
