import { expect, test } from 'vitest'
import { documentOf } from '../edit/document.ts'
import { applyEdits } from '../edit/edits.ts'
import { parseWorkflowFile } from './parse.ts'

test.each([
  ['type: script, args: [--version, 1.10, 007]', { args: ['--version', '1.10', '007'] }],
  ['type: api_call, query: {zip: 01234}', { query: { zip: '01234' } }],
  ['type: api_call, headers: [{name: Version, value: 2.0}]', { headers: [{ name: 'Version', value: '2.0' }] }],
  ['type: api_call, auth: {type: basic, password: 0x1F}', { auth: { password: '0x1F' } }],
  ['type: extract, fields: [{name: a, options: [01, 02]}]', { fields: [{ options: ['01', '02'] }] }],
  [
    'type: set, value: {path: 1.50, list: [1.50]}, concurrency: 04',
    { value: { path: 1.5, list: [1.5] }, concurrency: 4 },
  ],
  [
    'type: set, value: {zip: 01234, phone: +31612345678, numbers: [0, 0.50, +1, -0.5]}, input: 007',
    { value: { zip: '01234', phone: '+31612345678', numbers: [0, 0.5, 1, -0.5] }, input: '007' },
  ],
  ['type: api_call, json: [{zip: 01234}], retry: {attempts: 03}', { json: [{ zip: '01234' }], retry: { attempts: 3 } }],
])('in {%s}, digits stay as they are typed only where text is meant', (keys, step) => {
  expect(parseWorkflowFile(`nodes: [{id: a, ${keys}}]`).data.nodes[0]).toMatchObject(step)
})

test('an input’s default and options are text if the input is', () => {
  const { data } = parseWorkflowFile(`
inputs:
  - {name: zip, default: 01234}
  - {name: versions, type: list, default: [1.10], options: [1.9, 1.10]}
  - &price {name: price, type: number, default: 1.50, label: 2.0}
  - {<<: *price, name: tax, default: 0.20}`)
  expect(data.inputs).toMatchObject([
    { default: '01234' },
    { default: ['1.10'], options: [1.9, '1.10'] },
    { default: 1.5, label: '2.0' },
    { default: 0.2, label: '2.0' },
  ])
})

test('an input whose default has such digits can be given another type', () => {
  const document = documentOf('inputs:\n  - {name: a, default: 1.50}\n  - {name: b, type: number, default: 1.50}\n')
  const edits = ['number', 'string'].map((value, at) => ({ type: 'set', path: ['inputs', at, 'type'], value }))
  expect(documentOf(applyEdits(document, edits).text).data.inputs).toMatchObject([
    { type: 'number' },
    { type: 'string' },
  ])
})
