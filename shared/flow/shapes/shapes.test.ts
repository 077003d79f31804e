import { expect, test } from 'vitest'
import { shapeOfSample } from '../../schema/sample.ts'
import { mapValues } from '../../value.ts'
import { checkWorkflow } from '../check/check.ts'
import { EMPTY_WORKSPACE } from '../check/workspace-info.ts'
import { parseWorkflowFile } from '../file/parse.ts'
import { readWorkflow } from '../file/workflow.ts'
import { graphOf } from '../graph/graph.ts'
import { shapeReaching } from './shapes.ts'

function spelt(shape) {
  if (shape.kind === 'list') return `[${spelt(shape.item)}]`
  if (shape.kind === 'union') return shape.options.map(spelt).join('|')
  if (shape.kind === 'literal') return `${shape.value}`
  if (shape.kind !== 'record') return shape.kind
  return `{${Object.entries(shape.fields).map(([key, field]) => `${key}:${spelt(field)}`)}}`
}

function line(...steps) {
  const nodes = steps.map((step, index) => ({ id: `s${index}`, ...step }))
  return { nodes, edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id })) }
}

const infoWith = (samples) => ({ ...EMPTY_WORKSPACE, samples: mapValues(samples, shapeOfSample) })

function reaching(file, path, { id = file.nodes.at(-1).id, samples = {} } = {}) {
  const graph = graphOf(readWorkflow(file, (_, message) => expect.unreachable(message)).workflow)
  const node = graph.byId.get(id)
  const place = { graph, info: infoWith(samples), node, inItem: node.step.for_each !== undefined }
  return spelt(shapeReaching(place, path.split('.')))
}

const set = (value, rest) => ({ type: 'set', value, ...rest })
const ROWS = set([{ sku: 'a', qty: 1 }])
const END = set(0)
const API = { type: 'api_call', url: 'https://shop.example' }

test.each([
  ['a written value', [ROWS], '[{sku:string,qty:number}]'],
  [
    'through steps that pass it on',
    [ROWS, { type: 'exclusive' }, { type: 'timer', wait: '1s' }],
    '[{sku:string,qty:number}]',
  ],
  ['a text has no data', [set('Hello')], 'null'],
  [
    'a filter and a map',
    [ROWS, set('{{ incoming.data.filter(r, r.qty > 0).map(r, {"n": r.qty * 2, "s": r.sku}) }}')],
    '[{n:number,s:string}]',
  ],
  ['a repeated step', [ROWS, set({ twice: '{{ item.qty }}' }, { for_each: 'incoming.data' })], '[{twice:number}]'],
  ['a repeated text', [ROWS, set('No. {{ index }}', { for_each: 'incoming.data' })], '[string]'],
  ['a step that may be skipped', [ROWS, set(1, { skip_if: 'input == ""' })], 'number|[{sku:string,qty:number}]'],
  ['a declaration', [{ type: 'extract', fields: [{ name: 'total', type: 'number' }] }], '{total:number|null}'],
  ['nothing', [{ type: 'read_file', path: '{{ input }}' }], 'unknown'],
])('what comes in: %s', (_, steps, shape) => {
  expect(reaching(line(...steps, END), 'incoming.data')).toBe(shape)
})

test('a sample fills in only what is not declared', () => {
  const samples = { s0: { status: 'old', headers: {}, body: { items: [{ id: 1 }, { id: 2, note: 'x' }] }, gone: 1 } }
  expect(reaching(line(API, END), 'steps.s0.data', { samples })).toBe(
    '{status:number,headers:{},body:{items:[{id:number,note:string|null}]}}',
  )
})

test('an error link brings the error', () => {
  const file = { ...line(API, END), edges: [{ from: 's0', to: 's1', error: true }] }
  expect(reaching(file, 'incoming.data')).toBe('{error:string}')
})

test('members get their group’s item, and the group gives what its last members do', () => {
  const file = line(set([{ name: 'a', lines: [{ qty: 1 }] }]), { type: 'group', for_each: 'incoming.data' }, END)
  file.nodes.unshift(
    { id: 'inner', parent: 's1', type: 'group', for_each: 'item.lines' },
    set({ of: '{{ parent_item.name }}', qty: '{{ incoming.data.qty }}' }, { id: 'row', parent: 'inner' }),
  )
  expect(reaching(file, 'item', { id: 'row' })).toBe('{qty:number}')
  expect(reaching(file, 'incoming.data')).toBe('[[{of:string,qty:number}]]')
})

test('a loop, and a chain of any length, come to an end', () => {
  const loop = line(ROWS, set('{{ incoming.data }}'), END)
  loop.edges.push({ from: 's1', to: 's1', loop: 2 })
  expect(reaching(loop, 'incoming.data')).toBe('unknown')
  expect(reaching(line(ROWS, ...Array(3000).fill({ type: 'parallel' })), 'incoming.data')).toBe('unknown')
})

test.each([
  ['incoming.data[0].skew', 'incoming.data[0] seems to have no "skew". Did you mean "sku"?'],
  ['incoming.data.map(row, row.qyt)', 'row seems to have no "qyt". Did you mean "qty"?'],
  ['incoming.data.map(row, has(row.note) ? row.note : row.sku)'],
  ['has(incoming.data[0].note) ? incoming.data[0].note : ""'],
])('what is only inferred gives a warning at most: %s', async (source, message) => {
  const file = line({ type: 'read_file', path: 'rows.json' }, set(`{{ ${source} }}`))
  const info = infoWith({ s0: [{ sku: 'a', qty: 1 }] })
  const { problems } = await checkWorkflow('f', parseWorkflowFile(JSON.stringify(file)), info)
  expect(problems).toMatchObject(message ? [{ severity: 'warning', message }] : [])
})

test('what a person saw has the fields of their input, and those that the form adds', () => {
  const form = { components: [{ id: 'paid', component: 'CheckBox', value: { path: '/paid' } }] }
  const file = line(set({ total: 1 }), { type: 'human_task', form }, END)
  file.edges[1].carries = 'shown'
  expect(reaching(file, 'incoming.data')).toBe('{paid:boolean,total:number}')
})
