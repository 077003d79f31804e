import fs from 'node:fs'
import { expect, test, vi } from 'vitest'
import { likenessOf } from '#shared/debug/pins.ts'
import { readWorkflow } from '#shared/flow/file/workflow.ts'
import { workbookOf } from '../../connectors/documents/testing/workbook.ts'
import { inLine } from '../../testing/flows.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

const READ = { id: 'rows', type: 'read_file', path: 'rows.csv' }
const fieldsOf = (sample) => sample && Object.keys(sample.item.fields)

test('a sample is a pin, else the file, else the last run of the step as it is', async () => {
  const query = { id: 'query', type: 'data', sql: 'select sku as code from input' }
  const file = inLine(READ, query)
  const space = new TestWorkspace({ f: file })
  const samples = async (of = file) => space.service.samples.of(space.folder, 'f', of)
  expect(await samples()).toEqual({})

  space.write('rows.csv', 'sku\n007\n')
  expect(await samples()).toMatchObject({ rows: { item: { fields: { sku: { kind: 'string', example: '007' } } } } })
  const { run } = await space.run('f')
  space.write('rows.csv', 'sku,qty\n007,1\n')
  expect(Object.values(await samples()).map(fieldsOf)).toEqual([['sku', 'qty'], ['code']])
  expect(fieldsOf((await samples(inLine(READ, { ...query, id: 'renamed' }))).renamed)).toEqual(['code'])
  expect((await samples(inLine(READ, { ...query, sql: 'select 1' }))).query).toBeUndefined()

  space.service.debugging.pin(run, 'rows', likenessOf('rows', readWorkflow(file, () => undefined).workflow))
  expect(fieldsOf((await samples()).rows)).toEqual(['sku'])
})

test('a file that a rule holds back, or that lies outside, is no sample, and a long one is read by its start', async () => {
  const space = new TestWorkspace()
  const sample = async (path) => (await space.service.samples.of(space.folder, 'f', inLine({ ...READ, path }))).rows
  space.write('../outside.csv', 'a\n1\n')
  space.write('rows.csv', `a,b\n${'1,2\n'.repeat(100_000)}"never closed`)
  expect([fieldsOf(await sample('rows.csv')), await sample('../outside.csv')]).toEqual([['a', 'b'], undefined])
  space.settings({ permissions: { deny: ['read(rows.csv)'] } })
  expect(await sample('rows.csv')).toBeUndefined()
})

test.each([
  ['item.net + item.tax', ['net', 'tax']],
  ['item.gross > 100', ['gross']],
  ['item.net > 100 && item.net * item.tax > 1', []],
  ['item.code + item.net', []],
])('the check says which columns to type for %s', async (source, columns) => {
  const each = { id: 'each', type: 'set', for_each: 'incoming.data', value: `{{ ${source} }}` }
  const space = new TestWorkspace({ f: inLine(READ, each) })
  space.write('rows.csv', 'code,net,tax,gross\n007,10.50,2,"1,200.50"\n12,,3,950.00\n')
  const warnings = async () => JSON.parse((await space.command('check', '--json')).stdout)[0].problems
  expect(await warnings()).toMatchObject(
    columns.map((column) => ({
      severity: 'warning',
      message: expect.stringContaining(`The column "${column}" is text`),
    })),
  )
  space.workflow('f', inLine({ ...READ, fields: columns.map((name) => ({ name, type: 'number' })) }, each))
  expect(await warnings()).toEqual([])
})

test('a file that took too long to read is tried again', async () => {
  const space = new TestWorkspace()
  fs.writeFileSync(`${space.folder}/rows.xlsx`, workbookOf({ Rows: [['sku'], ['a']] }))
  const file = inLine({ ...READ, path: 'rows.xlsx' })
  const sample = async () => (await space.service.samples.of(space.folder, 'f', file)).rows
  const timeout = vi.spyOn(AbortSignal, 'timeout').mockReturnValue(AbortSignal.abort())
  expect(await sample()).toBeUndefined()
  timeout.mockReturnValue(new AbortController().signal)
  expect(fieldsOf(await sample())).toEqual(['sku'])
  timeout.mockRestore()
})
