import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { buffer } from 'node:stream/consumers'
import { describe, expect, test } from 'vitest'
import { listen, startServer } from '../connectors/http/testing/servers.ts'
import { addScript, addServer, chain } from './testing/spaces.ts'

const BYTES = Buffer.from([0x89, 0x50, 0, 255, 13, 10, 0])
const RECORD = { $file: hash('sha256', BYTES), name: 'a.png', type: 'image/png', size: BYTES.length }
const read = { type: 'read_file', path: 'a.png' }

function withPicture(steps: object[], ...rest) {
  const space = chain(steps, ...rest)
  space.write('a.png', BYTES)
  return space
}

const bytesIn = ({ folder }, name: string) => fs.readFileSync(path.join(folder, name))

async function download(headers: object, body: Buffer | string = BYTES, place = '/x/a%20b.png', method = 'GET') {
  const site = await startServer((_, response) => response.writeHead(200, headers).end(body))
  return chain([{ type: 'api_call', method, url: site.url + place }]).run('flow')
}

describe('a download', () => {
  test.each([
    [{ 'content-type': 'image/png' }, '/x/a%20b.png', 'a b.png', 'image/png'],
    [{ 'content-type': 'application/octet-stream' }, '/a.zip', 'a.zip', 'application/zip'],
    [{ 'content-type': 'application/pdf' }, '/get.php', 'get.pdf', 'application/pdf'],
    [{}, '/', 'download', 'application/octet-stream'],
    [{ 'content-disposition': 'attachment; filename="../../b.png"' }, '/', 'b.png', 'image/png'],
    [{ 'content-disposition': `attachment; filename=e.png; filename*=UTF-8''%C3%A9.png` }, '/', 'é.png', 'image/png'],
  ])('with %j from %s is the file %s', async (headers, place, name, type) => {
    expect((await download(headers, BYTES, place)).data.body).toEqual({ ...RECORD, name, type })
  })

  test('is a file by its type too, and text where that is all it is', async () => {
    expect((await download({ 'content-type': 'application/pdf' }, '%PDF-1.4', '/a')).data.body.name).toBe('a.pdf')
    expect((await download({ 'content-type': 'application/octet-stream' }, 'a,b')).data.body).toBe('a,b')
    expect((await download({ 'content-type': 'image/svg+xml' }, '<svg/>')).data.body).toBe('<svg/>')
    expect((await download({}, Buffer.from('\uFEFFé', 'utf16le'))).data.body).toBe('é')
    expect((await download({ 'content-type': 'image/png', 'content-length': 6e8 }, '', '/', 'HEAD')).data.body).toBe(
      null,
    )
  })

  test('past 500 MB is refused at its first bytes, and leaves nothing', async () => {
    const site = await startServer((_, response) => response.writeHead(200, { 'content-length': 6e8 }).write(BYTES))
    const space = chain([{ type: 'api_call', url: site.url }])
    expect((await space.run('flow')).error).toContain('larger than the 500 MB')
    expect(fs.existsSync(path.join(space.home, 'files'))).toBe(false)
  })

  test('that breaks off is not saved', async () => {
    const site = await startServer((_, response) => response.write(BYTES, () => response.destroy()))
    const space = chain([
      { type: 'api_call', url: site.url },
      { type: 'save_file', path: 'b.png' },
    ])
    expect((await space.run('flow')).error).toContain('broke off')
    expect([space.read('b.png'), fs.readdirSync(path.join(space.home, 'files'))]).toEqual([undefined, []])
  })
})

describe('read_file and save_file', () => {
  test('copy a picture byte for byte, with the permissions of any new file', async () => {
    const space = withPicture([read, { type: 'save_file', path: 'out/{{ incoming.data.name }}' }])
    expect((await space.run('flow')).data).toEqual(RECORD)
    expect([bytesIn(space, 'out/a.png'), fs.readdirSync(path.join(space.folder, 'out'))]).toEqual([BYTES, ['a.png']])
    const modeOf = (name: string) => fs.statSync(path.join(space.folder, name)).mode
    expect(modeOf('out/a.png')).toBe(modeOf('a.png'))
  })

  test('"as: file" gives any file as it is', async () => {
    const space = chain([
      { type: 'read_file', path: 'a.csv', as: 'file' },
      { type: 'save_file', path: 'b.csv' },
    ])
    space.write('a.csv', Buffer.from('é;1\r\n', 'latin1'))
    expect((await space.run('flow')).data).toMatchObject({ name: 'a.csv', type: 'text/csv' })
    expect(bytesIn(space, 'b.csv')).toEqual(bytesIn(space, 'a.csv'))
  })

  test('a file past 500 MB is refused unread', async () => {
    const space = withPicture([read])
    fs.truncateSync(path.join(space.folder, 'a.png'), 501 * 1024 * 1024)
    expect((await space.run('flow')).error).toContain('a.png is larger than the 500 MB')
  })

  test.each([
    [{ path: 'ledger.csv' }, 'would hold the bytes of a.png'],
    [{ path: 'ledger.csv', append: true }, 'cannot be added to the end'],
    [{ path: 'b.png', input: '{{ [incoming.data] }}' }, 'repeat the step for each'],
  ])('a save with %j is refused', async (save, words) => {
    const space = withPicture([read, { type: 'save_file', ...save }])
    expect([(await space.run('flow')).error, space.read(save.path)]).toEqual([
      expect.stringContaining(words),
      undefined,
    ])
  })

  test('a file is not saved over a change that the run has not seen', async () => {
    const ask = { type: 'human_task' }
    const space = withPicture([read, ask, { type: 'save_file', path: 'a.png', input: '{{ steps.a.data }}' }])
    const [task] = (await space.run('flow')).tasks
    space.write('a.png', 'newer')
    expect((await space.answer(task, 'approve')).error).toContain('has changed since')
    expect(space.read('a.png')).toBe('newer')
  })

  test('a record in outside JSON opens no file of another run', async () => {
    const space = withPicture([read])
    await space.run('flow')
    space.workflow('other', { mode: 'bypass', nodes: [{ id: 'a', type: 'save_file', path: 'b.png' }] })
    expect((await space.run('other', { input: JSON.stringify(RECORD) })).error).toContain('was not given that file')
    expect(space.read('b.png')).toBeUndefined()
  })
})

describe('an upload', () => {
  async function sent(settings: object) {
    const got = []
    const site = await listen(async (request, response) => {
      got.push(new Response(await buffer(request), { headers: request.headers }))
      response.writeHead(request.url === '/' ? 307 : 200, { location: '/here' }).end()
    })
    const { error } = await withPicture([read, { type: 'api_call', method: 'POST', url: site.url, ...settings }]).run(
      'flow',
    )
    return got.at(-1) ?? error
  }

  test.each([{}, { body: '{{ incoming.data }}\n' }])(
    'with %j is the file’s bytes, after a redirect too',
    async (settings) => {
      const request = await sent(settings)
      expect([request.headers.get('content-type'), request.headers.get('content-length')]).toEqual(['image/png', '7'])
      expect(Buffer.from(await request.arrayBuffer())).toEqual(BYTES)
    },
  )

  test('in a form is multipart, even under a Content-Type that lacks its boundary', async () => {
    const form = { note: 'R&D', scan: '{{ [incoming.data] }}', none: '{{ null }}' }
    const fields = await (await sent({ form, headers: { 'Content-Type': 'multipart/form-data' } })).formData()
    expect([...fields.keys(), fields.get('note'), fields.get('scan').name]).toEqual(['note', 'scan', 'R&D', 'a.png'])
    expect(Buffer.from(await fields.get('scan').arrayBuffer())).toEqual(BYTES)
  })

  test('a form with no file is URL-encoded', async () => {
    expect(await (await sent({ form: { a: 'R&D é', n: [1, 2] } })).text()).toBe('a=R%26D+%C3%A9&n=1&n=2')
  })

  test.each([{ json: { scan: '{{ incoming.data }}' } }, { body: 'See {{ incoming.data }}' }])(
    '%j sends nothing',
    async (settings) => {
      expect(await sent(settings)).toContain('cannot be sent inside text or JSON')
    },
  )
})

describe('a script', () => {
  test('gets a copy of a file as a path, and may print one', async () => {
    const space = withPicture([read, { type: 'script', skill: 'kit', script: 'go', args: ['{{ [incoming.data] }}'] }])
    addScript(space, 'go.sh', 'cat "$2"; printf x >> "$2"; printf %s "$1" > args.json')
    expect((await space.run('flow')).data).toMatchObject({ $file: RECORD.$file })
    const [copy] = JSON.parse(space.read('args.json'))
    expect([path.basename(copy), fs.existsSync(copy)]).toEqual(['a.png', false])
    expect(fs.readFileSync(path.join(space.home, 'files', RECORD.$file))).toEqual(BYTES)
  })

  test('is approved with all the text of a record that is no file of the run’s', async () => {
    const space = chain([{ type: 'script', skill: 'kit', script: 'go', args: ['{{ input }}'] }], 'ask')
    addScript(space, 'go.sh', 'true')
    const { tasks } = await space.run('flow', { input: JSON.stringify({ ...RECORD, type: 'out of sight' }) })
    expect(space.service.tasks.get(tasks[0].id).details[0].text).toContain('out of sight')
  })
})

test.each([
  [
    { type: 'mcp_call', server: 'kit', tool: 'echo', arguments: { a: '{{ incoming.data }}' } },
    'an MCP tool’s argument',
  ],
  [{ type: 'api_call', method: 'POST', url: '{{ input }}', json: { a: 'See {{ incoming.data }}' } }, 'cannot be sent'],
  [{ type: 'a2a_call', url: '{{ input }}' }, 'cannot be sent to a remote agent'],
])('%j takes no file’s record for the file', async (step, words) => {
  const site = await startServer((_, response) => response.end())
  const space = withPicture([read, step])
  addServer(space, { url: site.url })
  expect([(await space.run('flow', { input: site.url })).error, site.requests]).toEqual([
    expect.stringContaining(words),
    [],
  ])
})
