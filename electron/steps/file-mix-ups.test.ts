import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { pdfOf } from '../connectors/documents/testing/pdf.ts'
import { ledger } from '../connectors/documents/testing/workbook.ts'
import { WorkspaceCheck } from '../service/workflows/checking.ts'
import { chain } from './testing/spaces.ts'

// A path, an address, a file and its text are easily taken for one another.

const file = { type: 'read_file', path: 'a.pdf', as: 'file' }

test.each([
  ['a path to Parse', [{ type: 'parse', as: 'text', input: 'a.pdf' }], 'Use Read a file'],
  ['an address to Parse', [{ type: 'parse', as: 'html', input: 'https://shop.test/a' }], 'Put Call an API'],
  ['only a url to Parse', [{ type: 'parse', as: 'article', url: 'https://shop.test/a' }], 'Put Call an API'],
  ['a file as the path to read', [file, { type: 'read_file', path: '{{ incoming.data }}' }], 'to a Parse step'],
  ['a file as the path to save', [file, { type: 'save_file', path: 'out/{{ incoming.data }}' }], 'add .name'],
  ['a login page as a PDF', [{ type: 'read_file', path: 'login.pdf' }], 'is not a PDF, but a web page'],
])('giving %s fails with the cure', async (_what, steps, cure) => {
  const space = chain(steps)
  space.write('a.pdf', pdfOf(['One']))
  space.write('login.pdf', '<!DOCTYPE html><title>Log in</title>')
  expect((await space.run('flow')).error).toContain(cure)
})

test.each([
  ['a.xlsx', ledger()],
  ['a.csv', Buffer.from('shop,total\nBakery,3\n')],
])('the lines of a scan do not become rows of %s', async (name, bytes) => {
  const space = chain([{ type: 'save_file', path: name, append: true, input: 'CORNER CAFE\nTotal 10,20' }])
  space.write(name, bytes)
  expect((await space.run('flow')).error).toContain('the text "CORNER CAFE" is no row of them')
  expect(fs.readFileSync(path.join(space.folder, name)).equals(bytes)).toBe(true)
})

test('a first step that would work on no file, while none gets the one that was given, does not start', async () => {
  const space = chain([{ type: 'parse' }])
  const check = async (step: object) => {
    space.workflow('flow', { inputs: [{ name: 'scan', type: 'file' }], nodes: [{ id: 'a', ...step }] })
    return (await new WorkspaceCheck(space.folder).named('flow')).problems.map(({ message }) => message).join()
  }
  const extract = { type: 'extract', fields: [{ name: 'total', type: 'number' }] }
  expect(await check({ type: 'parse', as: 'text' })).toContain('set its input to {{ inputs.scan }}')
  expect(await check(extract)).toContain('No step gets the file "scan"')
  expect(await check({ type: 'parse', input: '{{ inputs.scan }}' })).toBe('')
  expect(await check({ ...extract, instructions: 'Read {{ inputs.scan }}' })).not.toContain('No step gets')
})

test('Extract takes a path only if it is told to', async () => {
  const extract = { type: 'extract', input: 'Acme 2026.pdf', fields: [{ name: 'year', type: 'number' }] }
  const space = chain([extract])
  await space.model(() => '{"year": 2026}')
  space.write('Acme 2026.pdf', pdfOf(['One']))
  expect((await space.run('flow')).error).toContain('Put Read a file before this step')
  space.workflow('flow', { nodes: [{ id: 'a', ...extract, instructions: 'The year is in the name.' }] })
  expect((await space.run('flow')).data).toEqual({ year: 2026 })
})
