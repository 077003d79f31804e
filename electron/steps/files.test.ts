import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { TestWorkspace } from '../testing/workspace.ts'

describe('read_file', () => {
  function read(file, content, encoding) {
    const space = new TestWorkspace({ read: { nodes: [{ id: 'a', type: 'read_file', path: file, encoding }] } })
    if (content !== undefined) space.write(file, content)
    return space.run('read')
  }

  test.each([
    ['a.txt', '\uFEFFcafé\r\n', undefined, { output: 'café\r\n', data: null }],
    ['latin.txt', Buffer.from('café', 'latin1'), 'windows-1252', { output: 'café' }],
    ['wide.txt', Buffer.from('\uFEFFcafé', 'utf16le'), 'utf-16le', { output: 'café' }],
    ['marked.txt', Buffer.from('\uFEFFcafé', 'utf16le'), undefined, { output: 'café' }],
    ['big-endian.txt', Buffer.from('\uFEFFcafé', 'utf16le').swap16(), undefined, { output: 'café' }],
    ['resaved.txt', '\uFEFFcafé', 'windows-1252', { output: 'café' }],
    ['a.JSON', '\uFEFF{"id": 12345678901234567890}', undefined, { data: { id: '12345678901234567890' } }],
  ])('reads %s', async (file, content, encoding, result) => {
    expect(await read(file, content, encoding)).toMatchObject({ status: 'done', ...result })
  })

  test('names a row that it leaves out on the receipt', async () => {
    const { data, events } = await read('a.csv', 'a,b\nx,1.5\ny,2\nTotal,3.5\n', undefined)
    expect(data).toHaveLength(2)
    expect(events.filter(({ type }) => type === 'warning')).toMatchObject([
      { message: 'a.csv, row 4 is left out, as a row of totals: Total, 3.5' },
    ])
  })

  test.each([
    ['gone.txt', 'there is no such file', undefined],
    ['.agents', 'it is a folder', undefined],
    ['../a.txt', 'outside the workspace', undefined],
    ['latin.txt', 'Set the step’s "encoding"', Buffer.from('café', 'latin1')],
    ['empty.json', 'it is empty', ''],
    ['comma.json', 'line 2', '{"a": 1,\n}'],
    ['deep.json', '500 levels', `${'['.repeat(100_000)}${']'.repeat(100_000)}`],
    ['large.txt', '50 MB', Buffer.alloc(50 * 1024 * 1024 + 1)],
  ])('fails on %s: %s', async (file, words, content) => {
    expect(await read(file, content)).toMatchObject({ status: 'failed', error: expect.stringContaining(words) })
  })
})

describe('save_file', () => {
  const saving = (file, mode = 'accept-edits') =>
    new TestWorkspace({ save: { mode, nodes: [{ id: 'a', type: 'save_file', path: file }] } })

  test('makes folders, writes the text as it is and passes it on', async () => {
    const space = saving('new/deep/a.txt')
    expect((await space.run('save', { input: 'é\r\n' })).output).toBe('é\r\n')
    expect(space.read('new/deep/a.txt')).toBe('é\r\n')
  })

  test('replaces a file whole, keeps its permissions and leaves nothing beside it', async () => {
    const space = saving('out/a.txt')
    const file = path.join(space.folder, 'out/a.txt')
    space.write('out/a.txt', 'old')
    fs.chmodSync(file, 0o600)
    await using reader = await fs.promises.open(file)
    await space.run('save', { input: 'new' })
    expect([await reader.readFile('utf8'), space.read('out/a.txt')]).toEqual(['old', 'new'])
    expect(fs.statSync(file).mode & 0o777).toBe(0o600)
    expect(fs.readdirSync(path.dirname(file))).toEqual(['a.txt'])
  })

  test('says why it cannot write', async () => {
    const space = saving('out')
    space.write('out/a.txt', '')
    expect((await space.run('save')).error).toContain('out cannot be written: it is a folder.')
    expect(fs.readdirSync(space.folder)).toEqual(['.agents', 'out'])
  })

  test('shows the change before it is approved', async () => {
    const space = saving('a.txt', 'ask')
    space.write('a.txt', 'same\nold\n')
    const { tasks } = await space.run('save', { input: 'same\nnew\n' })
    expect(space.service.tasks.get(tasks[0].id).details[0].text).toBe('@@ line 1\n same\n-old\n+new')
    expect(space.read('a.txt')).toBe('same\nold\n')
  })

  test('does not follow a link out of the workspace that appeared while it waited', async () => {
    const space = saving('out/a.txt', 'ask')
    const { tasks } = await space.run('save')
    fs.symlinkSync('..', path.join(space.folder, 'out'))
    expect((await space.answer(tasks[0], 'approve')).error).toContain('outside the workspace')
    expect(space.read('../a.txt')).toBeUndefined()
  })
})
