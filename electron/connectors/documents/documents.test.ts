import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import type { Json } from '#shared/value.ts'
import { NEVER, workspaceWith } from '../processes/testing/workspace.ts'
import { listFiles } from './list-files.ts'
import { readDocument } from './read-document.ts'
import { LOCKED, pdfOf } from './testing/pdf.ts'

test.each<[string, string, Json]>([
  ['a.JSON', '\uFEFF{"id": 9007199254740993}', { id: '9007199254740993' }],
  ['a.jsonl', '{"a":1}\r\n\r\n2\n', [{ a: 1 }, 2]],
  ['a.yml', 'a: [1, b]', { a: [1, 'b'] }],
  ['a.tsv', '\uFEFFa\tb\n1,5\t2\n', [{ a: '1,5', b: '2' }]],
  ['a.txt', '{}', null],
])('%s is read', async (name, text, data) => {
  expect(await readDocument({ name, bytes: Buffer.from(text) }, NEVER)).toEqual({
    text: text.replace('\uFEFF', ''),
    data,
  })
})

test('a PDF gives its text, and a declared encoding is used', async () => {
  expect((await readDocument({ name: 'a.pdf', bytes: pdfOf(['One', 'Two']) }, NEVER)).text).toBe('One\n\nTwo')
  const bytes = Buffer.from('a\né', 'latin1')
  expect((await readDocument({ name: 'a.csv', bytes, encoding: 'windows-1252' }, NEVER)).data).toEqual([{ a: 'é' }])
})

test.each([
  ['a.json', 'it is empty', Buffer.from('')],
  ['a.jsonl', 'Line 3 of a.jsonl is not valid JSON', Buffer.from('1\n\n{')],
  ['a.yaml', 'a.yaml, line 2', Buffer.from('a: 1\na: 2')],
  ['a.csv', '"encoding"', Buffer.from('é', 'latin1')],
  ['a.csv', 'utf-16le', Buffer.from('a,b', 'utf16le')],
  ['a.pdf', 'is damaged', pdfOf(['One']).subarray(0, 60)],
  ['a.pdf', 'password', pdfOf(['One'], LOCKED)],
  ['a.pdf', 'has no text', pdfOf([''])],
])('a bad %s fails with: %s', async (name, message, bytes) => {
  await expect(readDocument({ name, bytes }, NEVER)).rejects.toThrow(message)
})

test('files are listed in order, and only inside the workspace', async () => {
  const workspace = workspaceWith({
    'in/b.txt': '',
    'in/a.txt': '',
    'in/.c.txt': '',
    'in/d/e.md': '',
    '../out/x.txt': '',
  })
  const links = { away: '../out', 'in/x.txt': '../../out/x.txt', 'in/near.txt': 'a.txt', 'in/gone.txt': 'none' }
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, path.join(workspace, link))
  const list = (pattern: string): Promise<string[]> => listFiles(workspace, pattern, NEVER)

  for (const pattern of ['**/*.txt', 'in/', '.\\in\\*.txt', `${workspace}/in/*`]) {
    expect(await list(pattern)).toEqual(['in/a.txt', 'in/b.txt', 'in/near.txt'])
  }
  expect(await list('none/*')).toEqual([])
  expect(await list('{away,none}/*')).toEqual([])
  for (const pattern of ['../out/*', 'away/*', `${workspace}/../out/x.txt`, '*/../../out/*', '{../out,in}/*']) {
    await expect(list(pattern)).rejects.toThrow(/outside the workspace|cannot have "\.\."/)
  }
})
