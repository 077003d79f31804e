import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { type Json, toValue } from '#shared/value.ts'
import { NEVER, workspaceWith } from '../processes/testing/workspace.ts'
import { listFiles } from './list-files.ts'
import { readDocument } from './read-document.ts'
import { saveDocument } from './save-document.ts'
import { LOCKED, pdfOf } from './testing/pdf.ts'

/** The text of a file after each value has been appended to it, all at once. */
async function appended(before: string | Buffer | undefined, values: Json[], name = 'out/a.csv'): Promise<string> {
  const file = path.join(workspaceWith(before === undefined ? {} : { [name]: before }), name)
  await Promise.all(values.map((value) => saveDocument({ file, name, value: toValue(value), append: true }, NEVER)))
  return fs.readFileSync(file, 'utf8')
}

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

test('rows have one header, and text that looks like a formula stays text', async () => {
  const values: Json[] = [{ '=a': '=1+1', b: -5 }, [], [{ b: 'x,"y"', '=a': [1] }, { '=a': '@me' }]]
  expect(await appended(undefined, values)).toBe('\'=a,b\n\'=1+1,-5\n[1],"x,""y"""\n\'@me,\n')
  expect(await appended('', [{ a: 1, b: true }], 'a.tsv')).toBe('a\tb\n1\ttrue\n')
  expect(await appended('one', ['two', { a: 1 }], 'a.txt')).toBe('onetwo{"a":1}')
})

test('appended rows follow the ways of the file', async () => {
  const before = '\uFEFFOrders\r\n\r\nTotal;Note;Code\r\n1,5;;007'
  expect(await appended(before, [{ code: '008', total: 2.5 }])).toBe(`${before}\r\n2,5;;008\r\n`)
  await expect(appended(before, [{ cost: 1 }])).rejects.toThrow('has no column "cost"')
  await expect(appended(Buffer.from('é\n', 'latin1'), [{ a: 1 }])).rejects.toThrow('not UTF-8')
})

test('a large file is saved, added to and read again', async () => {
  const rows = Array.from({ length: 9000 }, (_, n) => ({ code: `0é${n}`, total: n / 8 }))
  const save = { file: path.join(workspaceWith({ 'a.csv': 'old' }), 'a.csv'), name: 'a.csv', value: toValue(rows) }
  await saveDocument(save, NEVER)
  await saveDocument({ ...save, append: true }, NEVER)
  const fields = [{ name: 'total', type: 'number' }]
  const { data } = await readDocument({ name: 'a.csv', bytes: fs.readFileSync(save.file), fields }, NEVER)
  expect(data).toEqual([...rows, ...rows])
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
